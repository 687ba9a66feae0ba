// Package encode writes Parquet files straight from vectors. It ends pages and gives up dictionaries where Spark's
// writer does, so that a file has about the size that Spark's would have.
package encode

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/parquet/codec"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// Options say how a Schema's files are written.
type Options struct {
	Codec codec.Codec
	// Properties go into the footer, as keys and values.
	Properties [][2]string
	// MarksVoid says in the file that a column is of NULL's type. Otherwise it is one of integers, which every reader takes.
	MarksVoid bool
	// FieldIDs writes the IDs that the fields have, and Summarise has Close tell of each leaf.
	FieldIDs, Summarise bool
}

// Schema is what files of the same columns share. Goroutines may use it at the same time.
type Schema struct {
	options Options
	columns []*node
	leaves  []leaf
	// elements are the footer's nodes, encoded, and count is their number.
	elements thrift
	count    int
	// idle has closed files, for their buffers.
	idle sync.Pool
}

// node is a field at any depth.
type node struct {
	optional bool
	depth    int32 // how many lists it is in
	children []*node
	// The leaves below it are those from firstLeaf up to endLeaf.
	firstLeaf, endLeaf int
}

// place is where a node is in the file's schema, with the greatest levels that its values have.
type place struct {
	path                   []string
	repetition, definition int32
}

// leaf is a field that has values of its own.
type leaf struct {
	place
	stored meta.Type
	// width is the bytes of a plain value, unless it is a string or a boolean.
	width          int
	isText, isTime bool
	// variantPart names the part that it has of its vector's values, if those are variants.
	variantPart string
}

// NewSchema returns an error if Parquet cannot hold the fields.
func NewSchema(fields []types.Field, o Options) (*Schema, error) {
	s := &Schema{options: o}
	s.addGroup(types.Field{Name: "spark_schema"}, noRepetition, len(fields), meta.Unannotated)
	var err error
	s.columns, err = s.addFields(fields, place{})
	return s, err
}

func (s *Schema) addFields(fields []types.Field, at place) (nodes []*node, err error) {
	if len(fields) == 0 {
		return nil, errors.New("a struct or result without columns is not supported in Parquet")
	}
	for _, f := range fields {
		n, err := s.add(f, meta.Optional, at)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

func (s *Schema) add(f types.Field, repetition meta.Repetition, at place) (n *node, err error) {
	t := f.Type
	n = &node{optional: repetition == meta.Optional, depth: at.repetition, firstLeaf: len(s.leaves)}
	if at.path = append(slices.Clip(at.path), f.Name); n.optional {
		at.definition++
	}
	switch t.Kind {
	case types.KindCalendar:
		err = fmt.Errorf("the type %s is not supported in Parquet", t)
	case types.KindStruct:
		s.addGroup(f, repetition, len(t.Fields), meta.Unannotated)
		n.children, err = s.addFields(t.Fields, at)
	case types.KindVariant:
		n.children, err = s.addVariant(f, repetition, at)
	case types.KindArray, types.KindMap:
		n.children, err = s.addList(f, repetition, at)
	default:
		stored, width := storageOf(t)
		s.leaves = append(s.leaves, leaf{place: at, stored: stored, width: width, isTime: t.Kind == types.KindTime, isText: t.Kind == types.KindString})
		s.addLeaf(f, repetition)
	}
	n.endLeaf = len(s.leaves)
	return n, err
}

// addList adds the three levels that Parquet has for an array or a map.
func (s *Schema) addList(f types.Field, repetition meta.Repetition, at place) (nodes []*node, err error) {
	meaning, middle, names := meta.List, "list", []string{"element"}
	if f.Type.Kind == types.KindMap {
		meaning, middle, names = meta.Map, "key_value", []string{"key", "value"}
	}
	s.addGroup(f, repetition, 1, meaning)
	s.addGroup(types.Field{Name: middle}, meta.Repeated, len(names), meta.Unannotated)
	at = place{append(slices.Clip(at.path), middle), at.repetition + 1, at.definition + 1}
	for i, name := range names {
		if repetition = meta.Optional; name == "key" {
			repetition = meta.Required
		}
		n, err := s.add(types.Field{Name: name, Type: f.Type.Fields[i].Type}, repetition, at)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

func storageOf(t types.Type) (stored meta.Type, width int) {
	const int32Digits = 9
	switch t.Kind {
	case types.KindBool:
		return meta.Boolean, 0
	case types.KindInt64, types.KindTime, types.KindDayTime, types.KindTimestamp, types.KindTimestampNTZ:
		return meta.Int64, 8
	case types.KindFloat32:
		return meta.Float, 4
	case types.KindFloat64:
		return meta.Double, 8
	case types.KindString, types.KindBinary:
		return meta.ByteArray, 0
	case types.KindDecimal:
		if t.IsWide() {
			return meta.FixedByteArray, int(math.Ceil((float64(t.Precision)*math.Log2(10) + 1) / 8))
		}
		if t.Precision > int32Digits {
			return meta.Int64, 8
		}
	}
	return meta.Int32, 4
}
