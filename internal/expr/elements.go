package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Bounds returns the rows of a list's children that belong to this row.
func (r *Row) Bounds(i int) (from, to int) {
	span := r.Vectors[i].Span(r.At)
	return int(span.From), int(span.To)
}

// Elements returns the vector that holds an array's elements, or a map's keys.
func (r *Row) Elements(i int) *vector.Vector { return r.Vectors[i].Children[0] }

// Size returns the number of an argument's elements or entries.
func (r *Row) Size(i int) int {
	from, to := r.Bounds(i)
	return to - from
}

// HasNullElement reports whether an array argument holds a NULL.
func (r *Row) HasNullElement(i int) bool {
	from, to := r.Bounds(i)
	return r.Elements(i).Nulls != nil && slices.Contains(r.Elements(i).Nulls[from:to], true)
}

// AffordElements fails if the call may not make n more elements of the given size.
func (r *Row) AffordElements(n uint64, bytes int64) error {
	return r.Afford(int64(min(n, mostValue)) * bytes)
}

// PresentRange returns the rows of a list's children that belong to one of its rows. A NULL has none.
func PresentRange(list *vector.Vector, row int) (from, to int) {
	if list.IsNull(row) {
		return 0, 0
	}
	span := list.Span(row)
	return int(span.From), int(span.To)
}

// AppendElements appends the rows of a list's children that belong to one of its rows. A NULL has none.
func AppendElements(elements []int32, list *vector.Vector, row int) []int32 {
	from, to := PresentRange(list, row)
	elements = slices.Grow(elements, to-from)
	for i := from; i < to; i++ {
		elements = append(elements, int32(i))
	}
	return elements
}

// HasMap reports whether t is a map or holds one.
func HasMap(t types.Type) bool {
	return t.Kind == types.KindMap || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return HasMap(f.Type) })
}
