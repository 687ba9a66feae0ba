package iceberg

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// metrics is what a manifest says of a file's columns. It is packed, since a table may have a million files.
type metrics struct {
	// columns ascend by ID.
	columns []columnMetrics
	bounds  string
}

type columnMetrics struct {
	id int32
	// The lower bound is bounds[start:middle] and the upper is bounds[middle:end].
	start, middle, end uint32
	facts              facts
}

type facts uint8

const (
	hasLower facts = 1 << iota
	hasUpper
	noNulls
	onlyNulls
	noNaNs
)

// metricsPacker has the buffers that the files of a manifest share.
type metricsPacker struct {
	items  []metricItem
	bounds []byte
	// columns is copied for each file.
	columns []columnMetrics
}

// metricItem is one fact about a field.
type metricItem struct {
	id    int32
	fact  facts
	bound []byte
}

func (p *metricsPacker) pack(r *fileRecord) metrics {
	p.gather(r)
	slices.SortFunc(p.items, func(a, b metricItem) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.fact, b.fact)) })
	p.columns, p.bounds = p.columns[:0], p.bounds[:0]
	for i, item := range p.items {
		if at := uint32(len(p.bounds)); i == 0 || item.id != p.items[i-1].id {
			p.columns = append(p.columns, columnMetrics{id: item.id, start: at, middle: at})
		} else if item.fact == p.items[i-1].fact {
			continue
		}
		c := &p.columns[len(p.columns)-1]
		p.bounds = append(p.bounds, item.bound...)
		if c.facts, c.end = c.facts|item.fact, uint32(len(p.bounds)); item.fact == hasLower {
			c.middle = c.end
		}
	}
	return metrics{slices.Clone(p.columns), string(p.bounds)}
}

func (p *metricsPacker) gather(r *fileRecord) {
	p.items = p.items[:0]
	for _, b := range r.Lower {
		p.items = append(p.items, metricItem{b.ID, hasLower, b.Value})
	}
	for _, b := range r.Upper {
		p.items = append(p.items, metricItem{b.ID, hasUpper, b.Value})
	}
	for _, c := range r.Nulls {
		if c.Count == 0 {
			p.items = append(p.items, metricItem{id: c.ID, fact: noNulls})
		} else if c.Count == r.Rows && c.Count > 0 {
			p.items = append(p.items, metricItem{id: c.ID, fact: onlyNulls})
		}
	}
	for _, c := range r.NaNs {
		if c.Count == 0 {
			p.items = append(p.items, metricItem{id: c.ID, fact: noNaNs})
		}
	}
}

// rangeOf returns what the metrics say of a column.
func (f *file) rangeOf(column *field) reading.Range {
	r, m := reading.UnknownRange, &f.metrics
	at, found := slices.BinarySearchFunc(m.columns, column.id, func(c columnMetrics, id int32) int { return cmp.Compare(c.id, id) })
	if !found || !column.isSkippable() {
		return r
	}
	c := m.columns[at]
	r.NoNulls, r.OnlyNulls = c.facts&noNulls != 0, c.facts&(onlyNulls|hasLower|hasUpper) == onlyNulls
	if column.isUUID {
		return r // writers disagree on whether its bytes have signs
	}
	if c.facts&hasLower != 0 {
		r.Min = parseBound(column.Type, m.bounds[c.start:c.middle])
	}
	if c.facts&hasUpper != 0 {
		r.Max = parseBound(column.Type, m.bounds[c.middle:c.end])
	}
	if column.Type.Kind == types.KindString && !r.Max.Null {
		r.Max.Str += aboveUTF8 // in case a writer cut it short and did not raise it
	}
	if math.IsNaN(r.Min.Float) || math.IsNaN(r.Max.Float) || !r.Max.Null && column.Type.Compare(r.Min, r.Max) > 0 {
		r.Min, r.Max = types.NullValue, types.NullValue
	} else if column.Type.IsFloating() && c.facts&noNaNs == 0 {
		r.Max = types.NullValue // bounds leave out NaN, which is above all else
	}
	return r
}

// aboveUTF8 is a byte that sorts after any character.
const aboveUTF8 = "\xff"

// isSkippable reports whether metrics and partition values can describe the column.
func (f *field) isSkippable() bool { return f.unreadable == nil && f.parts == nil }

// parseBound reads a value of a type, or of one that was since promoted to it. It returns NULL for anything else.
func parseBound(t types.Type, text string) types.Value {
	data := vector.ViewBytes(text)
	switch kind, size := t.Kind, len(data); {
	case t.Layout() == types.LayoutBytes:
		return types.Value{Str: text}
	case kind == types.KindDecimal:
		if value, ok := parseDecimal(data); ok && (t.IsWide() || value.Decimal().IsInt64()) {
			return value
		}
	case kind == types.KindBool && size == 1:
		return types.BoolValue(data[0] != 0)
	case t.IsFloating() && size == 4:
		return types.Value{Float: float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))}
	case kind == types.KindFloat64 && size == 8:
		return types.Value{Float: math.Float64frombits(binary.LittleEndian.Uint64(data))}
	case size == 4 && (t.IsIntegral() || kind == types.KindDate):
		return types.IntValue(int64(int32(binary.LittleEndian.Uint32(data))))
	case size == 8 && (t.IsIntegral() || kind == types.KindTimestamp || kind == types.KindTimestampNTZ):
		return types.IntValue(int64(binary.LittleEndian.Uint64(data)))
	}
	return types.NullValue
}

// parseDecimal reads an unscaled value in big-endian two's complement.
func parseDecimal(data []byte) (_ types.Value, ok bool) {
	if len(data) == 0 || len(data) > 16 {
		return types.NullValue, false
	}
	n := types.Widen(int64(int8(data[0])))
	for _, b := range data[1:] {
		n = types.Int128{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(b)}
	}
	return types.DecimalValue(n), true
}
