package types

import "slices"

// Field is a column of a schema, a member of a struct, an array's element, or a map's key or value.
type Field struct {
	Name string
	Type Type
	// NotNull says that the field has a value wherever its parent has one. A map's key has one whatever this says.
	// The types in a plan claim nothing: a table declares it, and package derive infers it for a result.
	NotNull  bool
	ID       FieldID
	Metadata Metadata
}

// FieldID is the number by which a file knows a field, whatever its name.
type FieldID struct {
	Number int32
	Valid  bool
}

// Of returns the types of fields.
func Of(fields []Field) []Type {
	list := make([]Type, len(fields))
	for i, f := range fields {
		list[i] = f.Type
	}
	return list
}

// Nullable returns t without NOT NULL at any depth.
func (t Type) Nullable() Type {
	if t.Holds(hasNotNull) {
		t.Fields = Nullable(t.Fields)
	}
	return t
}

func hasNotNull(t Type) bool {
	return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.NotNull })
}

// Nullable returns the fields without NOT NULL at any depth.
func Nullable(fields []Field) []Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		fields[i].Type, fields[i].NotNull = f.Type.Nullable(), false
	}
	return fields
}

// Bare returns the type and nullability of f's values, without what describes the field itself.
func (f Field) Bare() Field { return Field{Type: f.Type, NotNull: f.NotNull} }

// Or returns f, nullable also wherever other is. Other has f's shape, or is void and so has no parts.
func (f Field) Or(other Field) Field {
	f.NotNull = f.NotNull && other.NotNull
	if len(other.Type.Fields) == len(f.Type.Fields) {
		f.Type.Fields = slices.Clone(f.Type.Fields)
		for i, part := range other.Type.Fields {
			f.Type.Fields[i] = f.Type.Fields[i].Or(part)
		}
	}
	return f
}

// Either returns a field of type t that is nullable only where one of the sources is, and with none, nowhere.
// Its parts are its own, so the caller may change them.
func Either(t Type, sources ...Field) Field {
	if t.Kind != KindCalendar {
		t.Fields = slices.Clone(t.Fields)
		for i, part := range t.Fields {
			t.Fields[i].Type, t.Fields[i].NotNull = Either(part.Type).Type, true
		}
	}
	either := Field{Type: t, NotNull: true}
	for _, source := range sources {
		either = either.Or(source)
	}
	return either
}

// Admit makes f, which came from Either, nullable wherever a value of its type is NULL.
func (f *Field) Admit(v Value) {
	if v.Null {
		f.NotNull = false
	} else if parts := f.Type.Fields; f.Type.Kind != KindCalendar {
		for i, item := range v.Items {
			parts[i%len(parts)].Admit(item)
		}
	}
}

// Part returns the type and nullability of an array's elements, or of a map's keys or values.
func (t Type) Part(i int) Field {
	part := t.Fields[i].Bare()
	part.NotNull = part.NotNull || t.Kind == KindMap && i == 0
	return part
}

// Covers reports whether f is nullable wherever other, which has its shape, is.
func (f Field) Covers(other Field) bool {
	return (!f.NotNull || other.NotNull) && slices.EqualFunc(f.Type.Fields, other.Type.Fields, Field.Covers)
}
