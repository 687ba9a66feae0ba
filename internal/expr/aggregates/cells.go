package aggregates

import (
	"slices"
	"unsafe"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// cells is the storage of a state that has a fixed size for each group. C consists of 64-bit words without pointers.
type cells[C any] struct {
	cells []C
	empty C
}

func (s *cells[C]) Grow(n int) {
	had := len(s.cells)
	if n <= had {
		return
	}
	s.cells = memory.Extend(s.cells, n)
	added, empty := s.cells[had:], s.empty
	for i := range added {
		added[i] = empty
	}
}

func (s *cells[C]) Clear() { s.cells = s.cells[:0] }

func (s *cells[C]) width() int { return int(unsafe.Sizeof(s.empty) / 8) }

func (s *cells[C]) words() []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(s.cells))), len(s.cells)*s.width())
}

func (s *cells[C]) Columns() []types.Type { return slices.Repeat([]types.Type{types.Int64}, s.width()) }

func (s *cells[C]) Save(groups []int32, out []*vector.Vector) {
	words, width := s.words(), s.width()
	for w, col := range out[:width] {
		col.Reset(len(groups))
		for i, group := range groups {
			col.Ints[i] = words[int(group)*width+w]
		}
	}
}

func (s *cells[C]) Load(saved []*vector.Vector) {
	s.cells = memory.Resize(s.cells, saved[0].Len)
	words, width := s.words(), s.width()
	for w, col := range saved[:width] {
		for i, word := range col.Ints {
			words[i*width+w] = word
		}
	}
}

func (s *cells[C]) Bytes() int64 { return int64(8 * cap(s.cells) * s.width()) }

// nullFilter drops the NULLs of a batch, so that the loops over it need not look for them.
type nullFilter[T int64 | float64] struct {
	groups []int32
	values []T
}

// apply returns the rows that are not NULL. They last until the next call.
func (f *nullFilter[T]) apply(groups []int32, values []T, nulls []bool) ([]int32, []T) {
	values = values[:len(groups)]
	if nulls == nil {
		return groups, values
	}
	f.groups, f.values = memory.Resize(f.groups, len(groups)), memory.Resize(f.values, len(groups))
	kept, keptGroups, keptValues := int64(0), f.groups, f.values
	for i, isNull := range nulls[:len(groups)] {
		keptGroups[kept], keptValues[kept] = groups[i], values[i]
		kept += bit(!isNull)
	}
	return keptGroups[:kept], keptValues[:kept]
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
