package aggregates

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
)

const (
	rankBits = 8
	rankMask = 1<<rankBits - 1
)

// sketches is HyperLogLog++ with Spark's hash and number of registers. An entry is a register's number above its rank.
// A group lists the entries that it is given until it has as many as there are registers; then entry i is register i.
type sketches struct {
	precision int
	groups    [][]uint32
	entries   int64
	hashes    []int64
}

func reduceSketch(call Call) *Reducer {
	precision := int(math.Ceil(2 * math.Log(1.106/option(call.Args[1]).Float) / math.Ln2))
	return &Reducer{
		family: fmt.Sprint("sketch", precision), idempotent: true, Args: expr.CollationKeys(call.Args[:1]),
		New: func() State { return &sketches{precision: precision} }, Finish: finishSketch,
	}
}

func (s *sketches) Grow(n int) {
	s.groups = append(s.groups, make([][]uint32, max(0, n-len(s.groups)))...)
}

func (s *sketches) Clear() { s.groups, s.entries = nil, 0 }

func (s *sketches) Update(groups []int32, args []*vector.Vector) {
	s.hashes = memory.Resize(s.hashes, len(groups))
	sparkhash.SketchHash.Rows(args, s.hashes)
	for i, group := range groups {
		if hash := uint64(s.hashes[i]); !args[0].IsNull(i) {
			rank := bits.LeadingZeros64(hash<<s.precision|1<<(s.precision-1)) + 1
			s.add(group, uint32(hash>>(64-s.precision))<<rankBits|uint32(rank))
		}
	}
}

func (s *sketches) add(group int32, entry uint32) {
	entries, registers := s.groups[group], 1<<s.precision
	if len(entries) == registers {
		entries[entry>>rankBits] = max(entries[entry>>rankBits], entry)
		return
	}
	s.entries++
	if entries = append(entries, entry); len(entries) == registers {
		listed := entries
		entries = make([]uint32, registers)
		for _, entry := range listed {
			entries[entry>>rankBits] = max(entries[entry>>rankBits], entry)
		}
	}
	s.groups[group] = entries
}

func (s *sketches) Combine(groups []int32, src State, from []int32) {
	for i, group := range groups {
		for _, entry := range src.(*sketches).groups[from[i]] {
			s.add(group, entry)
		}
	}
}

func (s *sketches) Columns() []types.Type { return []types.Type{types.Array(types.Int64)} }

func (s *sketches) Save(groups []int32, out []*vector.Vector) {
	list := out[0]
	list.Reset(len(groups))
	for i, group := range groups {
		list.Offsets[i+1] = list.Offsets[i] + int32(len(s.groups[group]))
	}
	list.Children[0].Reset(int(list.Offsets[len(groups)]))
	for i, group := range groups {
		for j, entry := range s.groups[group] {
			list.Children[0].Ints[int(list.Offsets[i])+j] = int64(entry)
		}
	}
}

func (s *sketches) Load(saved []*vector.Vector) {
	list := saved[0]
	s.Clear()
	s.Grow(list.Len)
	for group := range int32(list.Len) {
		for _, entry := range list.Children[0].Ints[list.Offsets[group]:list.Offsets[group+1]] {
			s.add(group, uint32(entry))
		}
	}
}

func (s *sketches) Bytes() int64 { return 24*int64(cap(s.groups)) + 6*s.entries }

func finishSketch(state State, groups []int32, out *vector.Vector) error {
	s := state.(*sketches)
	out.Reset(len(groups))
	var entries []uint32
	for i, group := range groups {
		entries = append(entries[:0], s.groups[group]...)
		slices.Sort(entries)
		out.Ints[i] = int64(math.Round(estimate(entries, s.precision)))
	}
	return nil
}
