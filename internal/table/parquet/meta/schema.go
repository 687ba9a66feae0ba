package meta

import "fmt"

// Type is a physical type.
type Type int

// The physical types.
const (
	Boolean Type = iota
	Int32
	Int64
	Int96
	Float
	Double
	ByteArray
	FixedByteArray
)

func (t Type) String() string {
	names := [...]string{"BOOLEAN", "INT32", "INT64", "INT96", "FLOAT", "DOUBLE", "BINARY", "FIXED_LEN_BYTE_ARRAY"}
	if t < 0 || int(t) >= len(names) {
		return fmt.Sprintf("type %d", int(t))
	}
	return names[t]
}

// Repetition says how often a field occurs in its parent.
type Repetition int

// The repetitions.
const (
	Required Repetition = iota
	Optional
	Repeated
)

// Meaning is the kind of a logical type.
type Meaning int

// The meanings, numbered as the members of the LogicalType union. Interval and KeyValue exist only as converted types.
const (
	Unannotated Meaning = iota
	String
	Map
	List
	Enum
	Decimal
	Date
	Time
	Timestamp
	Interval
	Integer
	AlwaysNull
	JSON
	BSON
	UUID
	Float16
	Variant
	KeyValue Meaning = -1
)

// Unit is the unit of a time or a timestamp.
type Unit int

// The units.
const (
	Millis Unit = iota + 1
	Micros
	Nanos
)

// Annotation is a logical type, or the converted type that old writers give instead.
type Annotation struct {
	Meaning          Meaning
	Precision, Scale int
	Bits             int
	Unsigned         bool
	Unit             Unit
	// Local says that a timestamp is a wall-clock reading and not an instant.
	Local bool
}

// Element is a node of the schema: a group, or a leaf that has a Type.
type Element struct {
	Name       string
	IsLeaf     bool
	Type       Type
	Length     int // of a FixedByteArray
	Repetition Repetition
	Children   int
	FieldID    int32
	HasFieldID bool
	Annotation
}

// convertedTypes is indexed by the ConvertedType enum.
var convertedTypes = [...]Annotation{
	{Meaning: String}, {Meaning: Map}, {Meaning: KeyValue}, {Meaning: List}, {Meaning: Enum}, {Meaning: Decimal},
	{Meaning: Date}, {Meaning: Time}, {Meaning: Time}, {Meaning: Timestamp, Unit: Millis}, {Meaning: Timestamp, Unit: Micros},
	{Meaning: Integer, Bits: 8, Unsigned: true}, {Meaning: Integer, Bits: 16, Unsigned: true},
	{Meaning: Integer, Bits: 32, Unsigned: true}, {Meaning: Integer, Bits: 64, Unsigned: true},
	{Meaning: Integer, Bits: 8}, {Meaning: Integer, Bits: 16}, {Meaning: Integer, Bits: 32}, {Meaning: Integer, Bits: 64},
	{Meaning: JSON}, {Meaning: BSON}, {Meaning: Interval},
}

func (d *decoder) element() (e Element) {
	var converted Annotation
	var precision, scale int
	for f := (field{}); d.next(&f); {
		switch f.id {
		case 1:
			e.Type, e.IsLeaf = Type(d.int(f.kind)), true
		case 2:
			e.Length = d.int(f.kind)
		case 3:
			e.Repetition = Repetition(d.int(f.kind))
		case 4:
			e.Name = string(d.bytes(f.kind))
		case 5:
			e.Children = d.int(f.kind)
		case 6:
			if number := d.int(f.kind); number >= 0 && number < len(convertedTypes) {
				converted = convertedTypes[number]
			}
		case 7:
			scale = d.int(f.kind)
		case 8:
			precision = d.int(f.kind)
		case 9:
			e.FieldID, e.HasFieldID = int32(d.int(f.kind)), true
		case 10:
			e.Annotation = d.logicalType(f.kind)
		default:
			d.skip(f.kind)
		}
	}
	if e.Meaning == Unannotated {
		e.Annotation = converted
		e.Precision, e.Scale = precision, scale
	}
	e.IsLeaf = e.IsLeaf && e.Children == 0
	return e
}

// logicalType leaves a type that is newer than this reader unannotated, as the format asks.
func (d *decoder) logicalType(k kind) (a Annotation) {
	if !d.enter(k) {
		return a
	}
	for member := (field{}); d.next(&member); {
		if member.id > 0 && Meaning(member.id) <= Variant {
			a.Meaning = Meaning(member.id)
		}
		if d.enter(member.kind) {
			d.parameters(&a)
		}
	}
	return a
}

func (d *decoder) parameters(a *Annotation) {
	for f := (field{}); d.next(&f); {
		switch {
		case a.Meaning == Decimal && f.id == 1:
			a.Scale = d.int(f.kind)
		case a.Meaning == Decimal && f.id == 2:
			a.Precision = d.int(f.kind)
		case a.Meaning == Integer && f.id == 1:
			a.Bits = d.int(f.kind)
		case a.Meaning == Integer && f.id == 2:
			a.Unsigned = !d.bool(f.kind)
		case (a.Meaning == Timestamp || a.Meaning == Time) && f.id == 1:
			a.Local = !d.bool(f.kind)
		case (a.Meaning == Timestamp || a.Meaning == Time) && f.id == 2 && f.kind == kindStruct:
			for unit := (field{}); d.next(&unit); d.skip(unit.kind) {
				a.Unit = Unit(unit.id)
			}
		default:
			d.skip(f.kind)
		}
	}
}
