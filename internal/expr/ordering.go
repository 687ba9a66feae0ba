package expr

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Ordering compares values of one type under its collations, in one goroutine. It is nil for a type that has none.
type Ordering struct {
	keyer  *collation.Keyer // of a string
	fields []*Ordering
}

// OrderingOf returns the ordering of t.
func OrderingOf(t types.Type) *Ordering {
	if !t.HasCollation() {
		return nil
	}
	if t.Kind == types.KindString {
		return &Ordering{keyer: collation.NewKeyer(t.Collation)}
	}
	o := &Ordering{}
	for _, field := range t.Fields {
		o.fields = append(o.fields, OrderingOf(field.Type))
	}
	return o
}

// Compare is vector.Compare under the collations.
func (o *Ordering) Compare(a *vector.Vector, i int, b *vector.Vector, j int) int {
	if o == nil || a.IsNull(i) || b.IsNull(j) {
		return vector.Compare(a, i, b, j)
	}
	if o.keyer != nil {
		return o.keyer.Compare(a.StringAt(i), b.StringAt(j))
	}
	aEnd, bEnd := i+1, j+1
	if a.Type.Layout() == types.LayoutList {
		x, y := a.Span(i), b.Span(j)
		i, aEnd, j, bEnd = int(x.From), int(x.To), int(y.From), int(y.To)
	}
	for ; i < aEnd && j < bEnd; i, j = i+1, j+1 {
		for c, field := range o.fields {
			if order := field.Compare(a.Children[c], i, b.Children[c], j); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(aEnd-i, bEnd-j)
}

// elementOrdering returns that of the elements or the keys of t, or nil if t has neither.
func elementOrdering(t types.Type) *Ordering {
	if t.Layout() != types.LayoutList {
		return nil
	}
	return OrderingOf(t.Fields[0].Type)
}

// ForElementsOf returns a copy of the site whose ElementOrder is for another array or map than the first argument.
func (s *Site) ForElementsOf(t types.Type) *Site {
	other := *s
	other.ElementOrder = elementOrdering(t)
	return &other
}
