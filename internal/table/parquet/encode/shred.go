package encode

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// stepBytes bounds the strings and lists that are added between two looks at a page's size.
const stepBytes = pageBytes / 4

// writeColumn adds the rows of a top-level column to its leaves. A page ends only between rows.
func (f *File) writeColumn(n *node, v *vector.Vector) error {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	leaves := f.columns[n.firstLeaf:n.endLeaf]
	for from, to := 0, 0; from < v.Len; from = to {
		to = min(v.Len, from+vector.BatchRows, from+pageRows-leaves[0].open.rows)
		if v.Type.Layout() > types.LayoutFloat && v.Payload(from, to) > stepBytes {
			to = from + vector.Fit([]*vector.Vector{v}, from, to, stepBytes)
		}
		if n.children == nil {
			leaves[0].addFlat(v, from, to, s)
		} else {
			for row := from; row < to; row++ {
				f.shred(n, v, row, 0, 0)
			}
		}
		for i := range leaves {
			if err := leaves[i].endStep(to-from, f.schema, s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *column) endStep(rows int, schema *Schema, s *scratch) error {
	if len(c.picked) > 0 {
		c.addRows(c.source, c.picked, s)
		c.picked = c.picked[:0]
	}
	if c.open.rows += rows; !c.pageIsFull() {
		return nil
	}
	return c.endPage(schema.options.Codec, s)
}

// shred spreads one value over the leaves below a node, as levels and picked rows.
func (f *File) shred(n *node, v *vector.Vector, row int, repetition, definition int32) {
	if n.optional {
		if isNull(v, row) {
			f.addSlots(n, repetition, definition)
			return
		}
		definition++
	}
	switch {
	case n.children == nil:
		c := &f.columns[n.firstLeaf]
		c.picked, c.source = append(c.picked, int32(row)), v
		f.addSlots(n, repetition, definition)
	case v.Type.Kind == types.KindVariant:
		for _, child := range n.children {
			f.shred(child, v, row, repetition, definition)
		}
	case v.Type.Kind == types.KindStruct:
		for i, child := range n.children {
			f.shred(child, v.Children[i], row, repetition, definition)
		}
	case v.Offsets[row] == v.Offsets[row+1]:
		f.addSlots(n, repetition, definition)
	default:
		for item := v.Offsets[row]; item < v.Offsets[row+1]; item++ {
			for i, child := range n.children {
				f.shred(child, v.Children[i], int(item), repetition, definition+1)
			}
			repetition = n.depth + 1
		}
	}
}

func (f *File) addSlots(n *node, repetition, definition int32) {
	for i := n.firstLeaf; i < n.endLeaf; i++ {
		c := &f.columns[i]
		if c.open.slots, c.open.definitions = c.open.slots+1, append(c.open.definitions, definition); c.repetition > 0 {
			c.open.repetitions = append(c.open.repetitions, repetition)
		}
	}
}

func isNull(v *vector.Vector, row int) bool { return v.IsNull(row) || v.Type.Kind == types.KindNull }

func hasNulls(v *vector.Vector, from, to int) bool {
	return v.Type.Kind == types.KindNull || v.Nulls != nil && slices.Contains(v.Nulls[from:to], true)
}
