package encode

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// noRepetition is that of the root.
const noRepetition meta.Repetition = -1

// The converted types, which are the logical types of old readers.
const (
	convertedUTF8    = 0
	convertedMap     = 1
	convertedList    = 3
	convertedDecimal = 5
	convertedDate    = 6
	convertedMicros  = 10
	convertedInt8    = 15
	convertedInt16   = 16
)

// The fields of a SchemaElement that annotate it.
const convertedField, idField, logicalField = 6, 9, 10

func (s *Schema) addGroup(f types.Field, repetition meta.Repetition, children int, meaning meta.Meaning) {
	t := &s.elements
	if t.item(); repetition != noRepetition {
		t.i32(3, int(repetition))
	}
	t.binary(4, f.Name)
	t.i32(5, children)
	switch meaning {
	case meta.List:
		t.annotate(convertedList, meaning)
	case meta.Map:
		t.annotate(convertedMap, meaning)
	case meta.Variant:
		t.annotateVariant()
	}
	s.endElement(f.ID)
}

func (s *Schema) addLeaf(f types.Field, repetition meta.Repetition) {
	t, of := &s.elements, f.Type
	stored, width := storageOf(of)
	t.item()
	if t.i32(1, int(stored)); stored == meta.FixedByteArray {
		t.i32(2, width)
	}
	t.i32(3, int(repetition))
	t.binary(4, f.Name)
	if of.Kind == types.KindNull && s.options.MarksVoid && repetition == meta.Optional {
		t.beginLogical(meta.AlwaysNull)
		t.endLogical()
	} else {
		t.annotateLeaf(of)
	}
	s.endElement(f.ID)
}

func (s *Schema) endElement(id types.FieldID) {
	if id.Valid && s.options.FieldIDs {
		s.elements.i32(idField, int(id.Number))
	}
	s.elements.end()
	s.count++
}

func (t *thrift) annotateLeaf(of types.Type) {
	switch of.Kind {
	case types.KindString:
		t.annotate(convertedUTF8, meta.String)
	case types.KindDate:
		t.annotate(convertedDate, meta.Date)
	case types.KindInt8:
		t.annotateInteger(convertedInt8, 8)
	case types.KindInt16:
		t.annotateInteger(convertedInt16, 16)
	case types.KindDecimal:
		t.i32(convertedField, convertedDecimal)
		t.i32(7, of.Scale)
		t.i32(8, of.Precision)
		t.beginLogical(meta.Decimal)
		t.i32(1, of.Scale)
		t.i32(2, of.Precision)
		t.endLogical()
	case types.KindTimestamp, types.KindTimestampNTZ:
		t.i32(convertedField, convertedMicros)
		t.beginLogical(meta.Timestamp)
		t.endMicros(of.Kind == types.KindTimestamp)
	case types.KindTime:
		t.beginLogical(meta.Time)
		t.endMicros(false)
	}
}

// endMicros ends the logical type of a time or a timestamp.
func (t *thrift) endMicros(inUTC bool) {
	t.boolean(1, inUTC)
	t.begin(2)
	t.empty(byte(meta.Micros))
	t.end()
	t.endLogical()
}

func (t *thrift) annotateInteger(converted int, bits byte) {
	t.i32(convertedField, converted)
	t.beginLogical(meta.Integer)
	t.field(1, thriftByte)
	t.out = append(t.out, bits)
	t.boolean(2, true) // signed
	t.endLogical()
}

// annotate adds a logical type that has no parameters.
func (t *thrift) annotate(converted int, meaning meta.Meaning) {
	t.i32(convertedField, converted)
	t.beginLogical(meaning)
	t.endLogical()
}

func (t *thrift) beginLogical(meaning meta.Meaning) {
	t.begin(logicalField)
	t.begin(byte(meaning))
}

func (t *thrift) endLogical() {
	t.end()
	t.end()
}
