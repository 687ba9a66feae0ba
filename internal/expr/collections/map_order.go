package collections

import (
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

var sortMaps = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "sort_maps", Traits: logical.Safe, Nulls: logical.PartsOfFirst,
		Kernel: func(s *expr.Site) expr.Kernel { return mapSorter(s, s.Type) }}.Function()
})

// WithSortedMaps returns e with every map in its value in the order of its keys, so that maps with the same
// entries are equal. It returns e itself if its type holds no map.
func WithSortedMaps(e logical.Expr) logical.Expr {
	if !expr.HasMap(e.DataType()) {
		return e
	}
	return &logical.Call{Function: sortMaps(), Args: []logical.Expr{e}, Type: e.DataType()}
}

// mapSorter returns the kernel for a type that holds a map.
func mapSorter(s *expr.Site, t types.Type) expr.Kernel {
	arrange := expr.Kernel(expr.Relabel)
	if t.Kind == types.KindMap {
		arrange = expr.Lists(entriesByKey)(s.ForElementsOf(t))
	}
	arranged := vector.New(t)
	inner, sorted := make([]expr.Kernel, len(t.Fields)), make([]*vector.Vector, len(t.Fields))
	for i, field := range t.Fields {
		if expr.HasMap(field.Type) {
			inner[i], sorted[i] = mapSorter(s, field.Type), vector.New(field.Type)
		}
	}
	var children []*vector.Vector
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		if err := arrange(arranged, args, n); err != nil {
			return err
		}
		children = append(children[:0], arranged.Children...)
		for i, child := range children {
			if inner[i] == nil || child.Len == 0 {
				continue
			}
			if err := inner[i](sorted[i], children[i:i+1], child.Len); err != nil {
				return err
			}
			children[i] = sorted[i]
		}
		out.Slice(arranged, 0, n)
		out.Children = children
		return nil
	}
}

func entriesByKey(r *expr.Row, l *expr.ListBuilder) error {
	keys := &l.Sets[0]
	keys.Fill(r, 0)
	for child, part := range r.Vectors[0].Children {
		for _, at := range keys.Rows {
			l.Add(child, part, int(at))
		}
	}
	return nil
}
