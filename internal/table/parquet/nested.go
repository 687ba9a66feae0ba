package parquet

import (
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

var errLevels = errors.New("its levels contradict each other")

var errNotNull = errors.New("it has values, though its type is Null")

// nestedColumn reads a struct, an array, a map, or a column of the Null type, which fits any other.
// It assembles a whole window when a row of it is first asked for.
type nestedColumn struct {
	root   *assembler
	leaves []*leafReader
	window window
	// values holds the window if assembled is set.
	values    *vector.Vector
	assembled bool
}

// assembler builds the vector of one field from the levels of a leaf below it.
type assembler struct {
	*node
	// within is the levels of the nearest element of an array or a map around the field. It has a row for each of those.
	within levels
	source *leafReader
	// children has nil for a struct's field that the file lacks.
	children []*assembler
	indexes  []int32
	nulls    []bool
	// variant is set for a variant, and does all the work.
	variant *variantAssembler
}

type nestedOpener struct {
	column   *nestedColumn
	calendar calendar
	settings *conf.Settings
	scratch  *scratch
	// byPosition pairs a struct's fields in their order.
	byPosition bool
}

func openNested(field *node, target types.Type, stored *format.Stored, c calendar, settings *conf.Settings, scratch *scratch) (column, error) {
	o := nestedOpener{column: &nestedColumn{values: vector.New(target)}, calendar: c, settings: settings, scratch: scratch}
	var err error
	o.column.root, err = o.open(field, target, stored, levels{})
	return o.column, err
}

func (o *nestedOpener) open(field *node, target types.Type, stored *format.Stored, within levels) (*assembler, error) {
	a := &assembler{node: field, within: within}
	switch {
	case field.unsupported != nil:
		return nil, field.unsupported
	case len(field.children) == 0:
		if field.Type.Kind == types.KindNull {
			// It is read as it is stored, only to see that it has no values.
			typed := *field
			typed.Type, _ = storedType(&field.leaf.Element)
			field, target = &typed, typed.Type
		}
		conv, err := newConversion(field, target, stored, o.calendar)
		a.source = newLeafReader(conv, target, o.scratch)
		o.column.leaves = append(o.column.leaves, a.source)
		return a, err
	case target.Kind == types.KindVariant && field.Type.Layout() != types.LayoutList:
		return o.openVariant(field, within)
	case field.Type.Kind != target.Kind:
		return nil, mismatch(field, target)
	}
	finder := newFieldFinder(field.children, o.settings)
	for i, wanted := range target.Fields {
		child, err := o.openChild(a, finder, i, wanted, partOf(stored, i))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", wanted.Name, err)
		}
		if a.children = append(a.children, child); a.source == nil && child != nil {
			a.source = child.source
		}
	}
	if a.source == nil {
		// The file has none of the struct's fields, so another is read to learn where the struct is NULL.
		other, err := o.open(field.children[0], field.children[0].Type, nil, within)
		if err != nil {
			return nil, err
		}
		a.source = other.source
	}
	return a, nil
}

func (o *nestedOpener) openChild(parent *assembler, finder fieldFinder, position int, wanted types.Field, stored *format.Stored) (*assembler, error) {
	if parent.Type.Kind != types.KindStruct {
		return o.open(parent.node.children[position], wanted.Type, stored, parent.element)
	}
	if o.byPosition {
		return o.open(parent.node.children[position], wanted.Type, nil, parent.within)
	}
	field, err := finder.locate(wanted, stored)
	if field == nil {
		return nil, err
	}
	return o.open(field, wanted.Type, stored, parent.within)
}

func (c *nestedColumn) start(group *rowGroup) error {
	for _, l := range c.leaves {
		if err := l.start(group); err != nil {
			return err
		}
	}
	return nil
}

func (c *nestedColumn) moveTo(w window) { c.window, c.assembled = w, false }

func (c *nestedColumn) chunks() (all []*chunk) {
	for _, l := range c.leaves {
		all = append(all, &l.chunk)
	}
	return all
}

func (c *nestedColumn) close() {
	for _, l := range c.leaves {
		l.close()
	}
}

func (c *nestedColumn) read(out *vector.Vector, rows []int32) error {
	if !c.assembled {
		for _, l := range c.leaves {
			if err := l.readWindow(c.window); err != nil {
				return err
			}
		}
		if err := c.root.assemble(c.values, c.window.to-c.window.from); err != nil {
			return err
		}
		c.assembled = true
	}
	if len(rows) == c.values.Len {
		out.Slice(c.values, 0, len(rows))
	} else {
		out.Gather(c.values, rows)
	}
	return nil
}

// assemble makes out the field's values, of which there must be n.
func (a *assembler) assemble(out *vector.Vector, n int) error {
	if a == nil {
		out.ResetNull(n)
		return nil
	} else if a.variant != nil {
		return a.variant.assemble(out, n)
	}
	count, anyNull := a.findRows()
	if len(a.nulls) != n {
		return errLevels
	}
	switch layout := out.Type.Layout(); {
	case a.Type.Kind == types.KindNull && count > 0:
		return errNotNull
	case a.Type.Kind == types.KindNull:
		out.ResetNull(n)
	case layout == types.LayoutList || layout == types.LayoutStruct:
		if err := a.assembleChildren(out, n, count); err != nil {
			return err
		}
	case count != a.source.values.Len:
		return errLevels
	case count == 0:
		out.ResetNull(n)
	default:
		for i, index := range a.indexes {
			a.indexes[i] = min(index, int32(count-1))
		}
		out.Gather(a.source.values, a.indexes)
	}
	if anyNull {
		copy(out.EnsureNulls(), a.nulls)
	}
	return nil
}

// findRows sets nulls for each row of the field, and indexes to how many values or elements come before it.
// It returns how many there are in all.
func (a *assembler) findRows() (count int, anyNull bool) {
	counted := levels{a.present, a.within.repetition}
	if a.Type.Layout() == types.LayoutList {
		counted = a.element
	}
	a.nulls, a.indexes = a.nulls[:0], a.indexes[:0]
	for i, definition := range a.source.definitions {
		repetition := a.source.repetitions[i]
		if repetition <= a.within.repetition && definition >= a.within.definition {
			null := definition < a.present
			a.nulls, a.indexes, anyNull = append(a.nulls, null), append(a.indexes, int32(count)), anyNull || null
		}
		if repetition <= counted.repetition && definition >= counted.definition {
			count++
		}
	}
	return count, anyNull
}

func (a *assembler) assembleChildren(out *vector.Vector, n, elements int) error {
	out.Reset(n)
	if out.Type.Layout() == types.LayoutList {
		copy(out.Offsets, a.indexes)
		out.Offsets[n], n = int32(elements), elements
		if out.Offsets[0] != 0 {
			return errLevels
		}
	}
	for i, child := range a.children {
		if err := child.assemble(out.Children[i], n); err != nil {
			return err
		}
	}
	return nil
}
