package sink

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/parquet-go/parquet-go"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// shredder spreads the values of one node of the schema over the leaf columns below it.
type shredder struct {
	optional bool
	field    int // its position in its parent
	depth    int // how many lists the node is in
	children []*shredder
	leaves   []*leafColumn
}

type leafColumn struct {
	// index is its position in the schema, and column that in the file which the library writes.
	index, column int
	valueType     types.Type
	place
	values   []parquet.Value
	decimals []byte // what the values of wide decimals point into
	unpaged  int    // the bytes of its strings since write last ended a page
}

// place is where a node is in the file's schema, with the greatest levels that its values have.
type place struct {
	path                   []string
	repetition, definition int
}

// newShredder returns the root of a schema, which has a child for each column.
func newShredder(schema []types.Field) *shredder {
	var leaves []*leafColumn
	return shredderAt(types.Struct(schema...), false, place{}, &leaves)
}

func shredderAt(t types.Type, optional bool, at place, leaves *[]*leafColumn) *shredder {
	s, first := &shredder{optional: optional, depth: at.repetition}, len(*leaves)
	if optional {
		at.definition++
	}
	if len(t.Fields) == 0 {
		*leaves = append(*leaves, &leafColumn{index: first, column: first, valueType: t, place: at})
	}
	if t.Layout() == types.LayoutList {
		at.repetition, at.definition = at.repetition+1, at.definition+1
	}
	for i, f := range t.Fields {
		below := place{slices.Concat(at.path, stepsTo(t, i)), at.repetition, at.definition}
		isKey := t.Kind == types.KindMap && i == 0
		s.children = append(s.children, shredderAt(f.Type, !isKey, below, leaves))
		s.children[i].field = i
	}
	s.leaves = (*leaves)[first:]
	return s
}

// stepsTo returns the names that Parquet has between a nested type and one of its fields.
func stepsTo(t types.Type, field int) []string {
	switch t.Kind {
	case types.KindArray:
		return []string{"list", "element"}
	case types.KindMap:
		return []string{"key_value", [...]string{"key", "value"}[field]}
	}
	return []string{t.Fields[field].Name}
}

// toLeaf returns the part of s that leads to one of its leaves.
func (s *shredder) toLeaf(index int) *shredder {
	part := &shredder{optional: s.optional, field: s.field, depth: s.depth, leaves: s.leaves[index-s.leaves[0].index:][:1]}
	if s.children != nil {
		after := sort.Search(len(s.children), func(i int) bool { return s.children[i].leaves[0].index > index })
		part.children = []*shredder{s.children[after-1].toLeaf(index)}
	}
	return part
}

// write adds a column's values to a file.
func (s *shredder) write(v *vector.Vector, file *parquetFile) error {
	for row := range v.Len {
		s.shred(v, row, 0, 0)
	}
	for _, leaf := range s.leaves {
		column := file.ColumnWriters()[leaf.column]
		_, err := column.WriteRowValues(leaf.values)
		// The library weighs a dictionary only at a page's end, and a page of codes for long strings would end far too late.
		if err == nil && leaf.unpaged >= 2*dictionaryBytes {
			leaf.unpaged, err = 0, column.Flush()
		}
		if err != nil {
			return err
		}
		leaf.values, leaf.decimals = leaf.values[:0], leaf.decimals[:0]
	}
	return nil
}

func (s *shredder) shred(v *vector.Vector, row, repetition, definition int) {
	if s.optional {
		if v.IsNull(row) || v.Type.Kind == types.KindNull {
			s.absent(repetition, definition)
			return
		}
		definition++
	}
	switch {
	case s.children == nil:
		leaf := s.leaves[0]
		leaf.values = append(leaf.values, leaf.value(v, row).Level(repetition, definition, leaf.column))
	case v.Type.Kind == types.KindStruct:
		for _, child := range s.children {
			child.shred(v.Children[child.field], row, repetition, definition)
		}
	case v.Offsets[row] == v.Offsets[row+1]:
		s.absent(repetition, definition)
	default:
		for item := v.Offsets[row]; item < v.Offsets[row+1]; item++ {
			for _, child := range s.children {
				child.shred(v.Children[child.field], int(item), repetition, definition+1)
			}
			repetition = s.depth + 1
		}
	}
}

func (s *shredder) absent(repetition, definition int) {
	for _, leaf := range s.leaves {
		leaf.values = append(leaf.values, parquet.NullValue().Level(repetition, definition, leaf.column))
	}
}

func (c *leafColumn) value(v *vector.Vector, row int) parquet.Value {
	switch v.Type.Kind {
	case types.KindBool:
		return parquet.BooleanValue(v.Ints[row] != 0)
	case types.KindInt64, types.KindTimestamp, types.KindTimestampNTZ, types.KindDayTime:
		return parquet.Int64Value(v.Ints[row])
	case types.KindFloat32:
		return parquet.FloatValue(float32(v.Floats()[row]))
	case types.KindFloat64:
		return parquet.DoubleValue(v.Floats()[row])
	case types.KindString, types.KindBinary:
		text := v.StringAt(row)
		c.unpaged += len(text)
		return parquet.ByteArrayValue(vector.ViewBytes(text))
	case types.KindDecimal:
		if v.Type.Precision > types.MaxNarrowPrecision {
			n := v.Decimal(row)
			c.decimals = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(c.decimals, uint64(n.Hi)), n.Lo)
			return parquet.FixedLenByteArrayValue(c.decimals[len(c.decimals)-wideDecimalBytes:])
		}
		if v.Type.Precision > int32Digits {
			return parquet.Int64Value(v.Ints[row])
		}
	}
	return parquet.Int32Value(int32(v.Ints[row]))
}
