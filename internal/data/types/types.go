// Package types describes SQL types and single values.
package types

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a family of SQL types.
type Kind uint8

// The kinds, with the unit of those that are stored as an integer.
const (
	KindNull Kind = iota // the type of a bare NULL
	KindBool             // 0 or 1
	KindInt8
	KindInt16
	KindInt32
	KindInt64
	KindFloat32 // a float64 that a float32 holds exactly
	KindFloat64
	KindDecimal // the unscaled integer
	KindString
	KindBinary
	KindDate         // days since 1970-01-01
	KindTimestamp    // microseconds since the epoch
	KindTimestampNTZ // microseconds since the epoch, read as a wall clock in UTC
	KindYearMonth    // months
	KindDayTime      // microseconds
	KindTime         // nanoseconds since midnight
	KindVariant      // bytes: the metadata and then the value, in Parquet's encoding
	KindCalendar     // stored as a struct of months, days and microseconds
	KindArray
	KindMap
	KindStruct
)

// Unit is a field of an interval type.
type Unit uint8

// The interval fields, largest first.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

func (u Unit) String() string {
	return [...]string{"year", "month", "day", "hour", "minute", "second"}[u]
}

// The most digits of any decimal, and of one that always fits in 64 bits.
const (
	MaxPrecision       = 38
	MaxNarrowPrecision = 18
)

// Type is a SQL type. Only the declared type of a table's column has lengths: see Plain.
type Type struct {
	Kind      Kind
	From, To  Unit // the fields of an interval
	Fit       Fit  // makes a string CHAR(Precision) or VARCHAR(Precision)
	Collation Collation
	// Precision is a decimal's digits, a string's length or a time's digits after the second.
	// They share a word, as a Type is copied wherever it goes.
	Precision, Scale int
	// Fields holds a struct's fields, an array's element, or a map's key and value.
	Fields []Field
}

// The types without parameters.
var (
	Null         = Type{Kind: KindNull}
	Bool         = Type{Kind: KindBool}
	Int8         = Type{Kind: KindInt8}
	Int16        = Type{Kind: KindInt16}
	Int32        = Type{Kind: KindInt32}
	Int64        = Type{Kind: KindInt64}
	Float32      = Type{Kind: KindFloat32}
	Float64      = Type{Kind: KindFloat64}
	String       = Type{Kind: KindString}
	Binary       = Type{Kind: KindBinary}
	Date         = Type{Kind: KindDate}
	Timestamp    = Type{Kind: KindTimestamp}
	TimestampNTZ = Type{Kind: KindTimestampNTZ}
	Variant      = Type{Kind: KindVariant}
	Calendar     = Type{Kind: KindCalendar, Fields: []Field{{Name: "months", Type: Int32}, {Name: "days", Type: Int32}, {Name: "microseconds", Type: Int64}}}
)

// Unknown is the type of a value that comes from a function which Tenon does not know. It is cast as NULL is, so it fits anywhere.
var Unknown = Type{Kind: KindNull, Precision: 1}

// HasUnknown reports whether t or any part of it is Unknown.
func (t Type) HasUnknown() bool {
	return t.Kind == KindNull && t.Precision > 0 || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.HasUnknown() })
}

// Decimal returns decimal(precision, scale).
func Decimal(precision, scale int) Type {
	return Type{Kind: KindDecimal, Precision: precision, Scale: scale}
}

// MaxTimePrecision is the most digits that a time has after the second, and those of a plain TIME.
const MaxTimePrecision = 6

// Time returns time(precision).
func Time(precision int) Type { return Type{Kind: KindTime, Precision: precision} }

// HasTime reports whether t or any part of it is a time of day.
func (t Type) HasTime() bool { return t.Holds(func(part Type) bool { return part.Kind == KindTime }) }

// Interval returns the year-month or day-time interval type with the given fields.
func Interval(from, to Unit) Type {
	if from <= Month {
		return Type{Kind: KindYearMonth, From: from, To: to}
	}
	return Type{Kind: KindDayTime, From: from, To: to}
}

// TimestampOf returns TIMESTAMP_NTZ if zoneless is set, and otherwise TIMESTAMP.
func TimestampOf(zoneless bool) Type {
	if zoneless {
		return TimestampNTZ
	}
	return Timestamp
}

// Array returns array<element>.
func Array(element Type) Type { return ArrayOf(Field{Type: element}) }

// ArrayOf is Array for an element that is a whole field. Its name is not kept.
func ArrayOf(element Field) Type {
	element.Name = "element"
	return Type{Kind: KindArray, Fields: []Field{element}}
}

// Map returns map<key, value>.
func Map(key, value Type) Type { return MapOf(Field{Type: key}, Field{Type: value}) }

// MapOf is Map for a key and a value that are whole fields. Their names are not kept.
func MapOf(key, value Field) Type {
	key.Name, value.Name = "key", "value"
	return Type{Kind: KindMap, Fields: []Field{key, value}}
}

// Struct returns struct<fields>.
func Struct(fields ...Field) Type { return Type{Kind: KindStruct, Fields: fields} }

// Equal reports whether two types are the same, down to lengths and the names of struct fields.
// The nullability, metadata and IDs of fields do not count: they describe values, and change none.
func (t Type) Equal(o Type) bool {
	return t.sameKind(o) && t.Fit == o.Fit && t.Precision == o.Precision &&
		slices.EqualFunc(t.Fields, o.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// SameShape reports whether two types hold and compare values in the same way. It is Equal without names and lengths.
func (t Type) SameShape(o Type) bool {
	return t.sameKind(o) && slices.EqualFunc(t.Fields, o.Fields, func(a, b Field) bool { return a.Type.SameShape(b.Type) })
}

func (t Type) sameKind(o Type) bool {
	return t.Kind == o.Kind && (t.Precision == o.Precision || t.Kind == KindString) && t.Scale == o.Scale &&
		t.From == o.From && t.To == o.To && (t.Collation == o.Collation || t.Collation.IsBinary() && o.Collation.IsBinary())
}

// IsIntegral reports whether t is tinyint, smallint, int or bigint.
func (t Type) IsIntegral() bool { return t.Kind >= KindInt8 && t.Kind <= KindInt64 }

// IsFloating reports whether t is float or double.
func (t Type) IsFloating() bool { return t.Kind == KindFloat32 || t.Kind == KindFloat64 }

// IsNumeric reports whether t is integral, floating or decimal.
func (t Type) IsNumeric() bool { return t.Kind >= KindInt8 && t.Kind <= KindDecimal }

// IsWide reports whether a value of t may need more than 64 bits.
func (t Type) IsWide() bool { return t.Kind == KindDecimal && t.Precision > MaxNarrowPrecision }

// Orderable reports whether Spark can sort values of t.
func (t Type) Orderable() bool {
	return t.Kind != KindMap && t.Kind != KindCalendar && t.Kind != KindVariant &&
		!slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Type.Orderable() })
}

// Layout is how values are stored. Most code needs a case for each layout, not for each kind.
type Layout uint8

// The layouts.
const (
	LayoutInt    Layout = iota // int64; a wide decimal may add a high word
	LayoutFloat                // float64
	LayoutBytes                // string
	LayoutStruct               // one child for each field
	LayoutList                 // offsets into one child for an array, two for a map
)

// Layout returns how values of t are stored.
func (t Type) Layout() Layout {
	switch t.Kind {
	case KindFloat32, KindFloat64:
		return LayoutFloat
	case KindString, KindBinary, KindVariant:
		return LayoutBytes
	case KindStruct, KindCalendar:
		return LayoutStruct
	case KindArray, KindMap:
		return LayoutList
	}
	return LayoutInt
}

var kindNames = [...]string{
	KindNull: "void", KindBool: "boolean", KindInt8: "tinyint", KindInt16: "smallint", KindInt32: "int",
	KindInt64: "bigint", KindFloat32: "float", KindFloat64: "double", KindString: "string", KindBinary: "binary",
	KindDate: "date", KindTimestamp: "timestamp", KindTimestampNTZ: "timestamp_ntz", KindCalendar: "interval",
	KindTime: "time", KindVariant: "variant",
}

// String spells the type as Spark's DESCRIBE does.
func (t Type) String() string {
	switch t.Kind {
	case KindNull:
		if t.HasUnknown() {
			return "unknown"
		}
	case KindString:
		if t.Fit != AnyLength {
			return fmt.Sprintf("%s(%d)", t.Fit, t.Precision)
		} else if !t.Collation.IsBinary() {
			return "string collate " + t.Collation.String()
		}
	case KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case KindTime:
		return fmt.Sprintf("time(%d)", t.Precision)
	case KindYearMonth, KindDayTime:
		if t.From == t.To {
			return fmt.Sprintf("interval %s", t.From)
		}
		return fmt.Sprintf("interval %s to %s", t.From, t.To)
	case KindArray:
		return fmt.Sprintf("array<%s>", t.Fields[0].Type)
	case KindMap:
		return fmt.Sprintf("map<%s,%s>", t.Fields[0].Type, t.Fields[1].Type)
	case KindStruct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = f.Name + ":" + f.Type.String()
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	}
	return kindNames[t.Kind]
}
