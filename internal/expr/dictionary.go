package expr

import (
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// largestDictionary bounds the memory that the results for one dictionary take.
const largestDictionary = 1 << 17

// dictionaryColumn returns the string column that a call depends on, if it depends on nothing else.
func (s *scope) dictionaryColumn(call *logical.Call) *logical.Column {
	f := s.factsOf(call)
	if s.perRow || f.varies || f.column == nil || f.column.Type.Layout() != types.LayoutBytes || len(call.Type.Fields) > 0 {
		return nil
	}
	if (call.Op == logical.IsNull || call.Op == logical.IsNotNull) && call.Args[0] == f.column {
		return nil
	}
	return f.column
}

// dictionaryCache computes a call once for each entry of its column's dictionary.
type dictionaryCache struct {
	*compiler
	call   *logical.Call
	column *logical.Column
	list   *List

	dict *vector.Vector
	// served counts the rows that have come with dict, or is negative once it has been computed or given up.
	served int
	// results has a row for each entry, and a last one for NULL. It is nil if they are not known.
	results *vector.Vector
	// addsNulls says that the result for some entry is NULL.
	addsNulls bool
}

// serve reports whether the results for v's dictionary are known, and whether they are new.
// A dictionary is computed once half as many rows as it has entries have been asked for,
// so one that is little used costs nothing.
func (d *dictionaryCache) serve(v *vector.Vector, rows int) (known, fresh bool) {
	if v.Dict == nil || v.Dict.Len > largestDictionary {
		return false, false
	}
	if v.Dict != d.dict {
		d.dict, d.served, d.results = v.Dict, 0, nil
	}
	if d.served < 0 {
		return d.results != nil, false
	}
	if d.served += rows; 2*d.served < d.dict.Len {
		return false, false
	}
	d.served = -1
	// An entry that fails may be one that no row uses, so the rows decide.
	if results, err := d.compute(); err == nil {
		d.results, d.addsNulls = results, results.Nulls != nil && slices.Contains(results.Nulls[:d.dict.Len], true)
	}
	return d.results != nil, true
}

func (d *dictionaryCache) compute() (results *vector.Vector, err error) {
	if d.list == nil {
		root := newRoot([]*logical.Column{d.column}, d.Settings)
		root.perRow = true
		if d.list, err = root.list(d.call); err != nil {
			return nil, err
		}
	}
	results = vector.New(d.call.Type)
	var bytes int64
	add := func(b *vector.Batch) error {
		return d.list.Each(b, func(part *vector.Batch, _ int) error {
			if bytes += part.Bytes(); bytes > d.Limits.batch {
				return errors.New("the results are too large to keep")
			}
			results.Append(part.Cols[0])
			return nil
		})
	}
	entries := vector.Batch{Cols: []*vector.Vector{vector.New(d.column.Type)}, Len: d.dict.Len}
	entries.Cols[0].Slice(d.dict, 0, d.dict.Len)
	entries.Cols[0].Nulls = nil
	if err := entries.Each(vector.BatchRows, add); err != nil {
		return nil, err
	}
	return results, add(&vector.Batch{Cols: []*vector.Vector{vector.Of(d.column.Type, types.NullValue)}, Len: 1})
}

func (s *scope) dictionaryValue(call *logical.Call, column *logical.Column) *cell {
	cache := dictionaryCache{compiler: s.compiler, call: call, column: column}
	in, direct := s.value(column), s.branch()
	direct.perRow = true
	computed, looked, out := direct.value(call), vector.New(call.Type), &cell{}
	var codes []int32
	s.add(costHigh, func() error {
		if known, _ := cache.serve(in.v, s.rows); !known {
			err := direct.runAll()
			out.v = computed.v
			return err
		}
		picks := in.v.Codes
		if in.v.Nulls != nil {
			codes = memory.Resize(codes, s.rows)
			for i, code := range picks {
				if codes[i] = code; in.v.Nulls[i] {
					codes[i] = int32(in.v.Dict.Len)
				}
			}
			picks = codes
		}
		if out.v = looked; call.Type.Layout() == types.LayoutBytes {
			looked.GatherCoded(cache.results, picks)
		} else {
			looked.Gather(cache.results, picks)
		}
		if in.v.Nulls == nil && !cache.addsNulls {
			looked.Nulls = nil
		}
		return nil
	})
	return out
}

func (s *scope) dictionaryTest(call *logical.Call, column *logical.Column, at place) test {
	cache := dictionaryCache{compiler: s.compiler, call: call, column: column}
	in := s.value(column)
	s.perRow, at.everyRow = true, false
	direct := s.test(call, at)
	s.perRow = false
	var entries, result truth
	var nulls mask.Mask
	return func(active mask.Mask) (*truth, error) {
		known, fresh := cache.serve(in.v, active.Count())
		if !known {
			return direct(active)
		}
		last := in.v.Dict.Len
		if fresh {
			entries.from(cache.results)
		}
		result.reset(s.rows)
		lanes.Lookup(result.yes, in.v.Codes, entries.yes)
		if cache.addsNulls {
			lanes.Lookup(result.unknown, in.v.Codes, entries.unknown)
		}
		if in.v.Nulls != nil {
			nulls.Reset(s.rows)
			lanes.Pack(nulls, in.v.Nulls)
			assignRows(result.yes, nulls, entries.yes.Has(last))
			assignRows(result.unknown, nulls, entries.unknown.Has(last))
		}
		result.yes.Keep(active)
		result.unknown.Keep(active)
		return &result, nil
	}
}

func assignRows(m, rows mask.Mask, present bool) {
	if present {
		m.Add(rows)
	} else {
		m.Drop(rows)
	}
}
