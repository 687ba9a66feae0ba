package expr

import (
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

var sortMaps = sync.OnceValue(func() *logical.Function {
	return Scalar{name: "sort_maps", traits: logical.Safe, kernel: func(s *site) kernel { return mapSorter(s, s.Type) }}.Function()
})

// WithSortedMaps returns e with every map in its value in the order of its keys, so that maps with the same
// entries are equal. It returns e itself if its type holds no map.
func WithSortedMaps(e logical.Expr) logical.Expr {
	if !hasMap(e.DataType()) {
		return e
	}
	return &logical.Call{Function: sortMaps(), Args: []logical.Expr{e}, Type: e.DataType()}
}

// mapSorter returns the kernel for a type that holds a map.
func mapSorter(s *site, t types.Type) kernel {
	arrange := kernel(relabel)
	if t.Kind == types.KindMap {
		arrange = lists(entriesByKey)(s)
	}
	arranged := vector.New(t)
	inner, sorted := make([]kernel, len(t.Fields)), make([]*vector.Vector, len(t.Fields))
	for i, field := range t.Fields {
		if hasMap(field.Type) {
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

func entriesByKey(r *row, l *listBuilder) error {
	keys := &l.sets[0]
	keys.fill(r, 0)
	for child, part := range r.args[0].Children {
		for _, at := range keys.rows {
			l.add(child, part, int(at))
		}
	}
	return nil
}
