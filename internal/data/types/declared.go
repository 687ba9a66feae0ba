package types

import "slices"

// Fit says what a string type's length means.
type Fit uint8

// The ways in which a string is fitted to a length, which counts characters.
const (
	AnyLength Fit = iota
	Padded        // CHAR
	Bounded       // VARCHAR
)

func (f Fit) String() string { return [...]string{"string", "char", "varchar"}[f] }

// Text returns CHAR(length) or VARCHAR(length).
func Text(fit Fit, length int) Type { return Type{Kind: KindString, Fit: fit, Precision: length} }

// Holds reports whether t, or a type inside it, passes the test.
func (t Type) Holds(test func(Type) bool) bool {
	return test(t) || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Holds(test) })
}

// IsPlain reports whether t has no length, no StatedBinary and no NOT NULL at any depth.
func (t Type) IsPlain() bool {
	return t.Fit == AnyLength && t.Collation != StatedBinary && !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.NotNull || !f.Type.IsPlain() })
}

// Plain returns the type that t's values have in a plan. Lengths and NOT NULL hold where rows enter and leave a table.
func (t Type) Plain() Type {
	if !t.IsPlain() {
		t.Fit, t.Precision, t.Fields = AnyLength, 0, Plain(t.Fields)
		if t.Collation == StatedBinary {
			t.Collation = UTF8Binary
		}
	}
	return t
}

// Plain returns the fields that declared ones have in a plan.
func Plain(declared []Field) []Field {
	fields := slices.Clone(declared)
	for i, f := range fields {
		fields[i].Type, fields[i].NotNull = f.Type.Plain(), false
	}
	return fields
}
