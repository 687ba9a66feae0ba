package variant

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// The names of the fields in which Parquet and Arrow keep a variant.
const (
	MetadataField = "metadata"
	ValueField    = "value"
	typedField    = "typed_value"
)

// StoredUUID stands for a column of UUIDs in the type that NewJoiner takes. Its vector is one of binaries.
var StoredUUID = types.Type{Kind: types.KindBinary, Precision: 16}

// Joiner makes variants of the structs that Parquet and Arrow keep them in, where some parts may be shredded into columns of their own.
type Joiner struct {
	metadata int
	root     *shredding
	builder  Builder
	checker  Checker
	room     []byte
}

// shredding is a struct that holds a value in either of two fields, or an object in both.
type shredding struct {
	// value and typed are the positions of those fields, or -1.
	value, typed int
	isUUID       bool
	// parts are for the elements or the fields, if the typed value is an array or an object.
	parts []*shredding
}

// NewJoiner fails unless t is the type of such structs.
func NewJoiner(t types.Type) (*Joiner, error) {
	j := &Joiner{metadata: slices.Index(types.Names(t.Fields), MetadataField), root: shreddingOf(t, true)}
	if j.metadata < 0 || j.root == nil {
		return nil, diag.InvalidVariantShreddingSchema.With(t).Errorf("%s is not a form in which a variant is stored", t)
	}
	return j, nil
}

// shreddingOf returns nil if t is no such struct.
func shreddingOf(t types.Type, isRoot bool) *shredding {
	s := &shredding{value: -1, typed: -1}
	for i, f := range t.Fields {
		isBytes := f.Type.Kind == types.KindBinary || f.Type.Kind == types.KindString
		switch {
		case f.Name == MetadataField && isRoot && isBytes:
		case f.Name == ValueField && s.value < 0 && isBytes:
			s.value = i
		case f.Name == typedField && s.typed < 0 && s.takeTyped(f.Type):
			s.typed = i
		default:
			return nil
		}
	}
	if t.Kind != types.KindStruct || s.value < 0 && s.typed < 0 {
		return nil
	}
	return s
}

func (s *shredding) takeTyped(t types.Type) bool {
	if t.Kind != types.KindStruct && t.Kind != types.KindArray {
		s.isUUID = t.Equal(StoredUUID)
		return t.Kind == types.KindNull || t.Kind != types.KindMap && Holds(t)
	}
	for _, f := range t.Fields {
		s.parts = append(s.parts, shreddingOf(f.Type, false))
	}
	return !slices.Contains(s.parts, nil)
}

// Join makes out the variants for a vector of the structs.
func (j *Joiner) Join(out, stored *vector.Vector) error {
	out.Reset(stored.Len)
	results := out.Strings()
	for row := range results {
		if results[row] = ""; stored.IsNull(row) {
			out.SetNull(row)
		} else if err := j.joinRow(stored, row); err != nil {
			return err
		} else {
			results[row] = out.Keep(vector.View(j.room))
		}
	}
	return nil
}

func has(v *vector.Vector, field, row int) bool { return field >= 0 && !v.Children[field].IsNull(row) }

func (j *Joiner) joinRow(v *vector.Vector, row int) (err error) {
	if !has(v, j.metadata, row) {
		return Malformed("it has no metadata")
	}
	metadata := v.Children[j.metadata].StringAt(row)
	if j.builder.Reset(); !has(v, j.root.typed, row) && has(v, j.root.value, row) {
		j.room, err = j.builder.Import(j.room[:0], metadata, v.Children[j.root.value].StringAt(row))
		return err
	}
	if j.checker, err = NewChecker(metadata); err == nil {
		err = j.add(j.root, v, row)
	}
	if err == nil {
		j.room, err = j.builder.Finish(j.room[:0])
	}
	return err
}

// add gives the builder one value. The format asks for the variant null where one is needed and there is none.
func (j *Joiner) add(s *shredding, v *vector.Vector, row int) (err error) {
	var rest Value
	if !v.IsNull(row) && has(v, s.value, row) {
		if rest, err = j.checker.Check(v.Children[s.value].StringAt(row)); err != nil {
			return err
		}
	}
	b := &j.builder
	if v.IsNull(row) || !has(v, s.typed, row) {
		if rest.IsMissing() {
			rest = Open(StoredNull)
		}
		b.Copy(rest)
		return nil
	}
	switch typed := v.Children[s.typed]; {
	case typed.Type.Kind == types.KindStruct && (rest.IsMissing() || rest.Kind() == Object):
		return j.addObject(s, typed, row, rest)
	case !rest.IsMissing():
		return Malformed("a value is both shredded and not")
	case typed.Type.Kind == types.KindArray:
		b.Begin()
		for span := typed.Span(row); span.From < span.To && err == nil; span.From++ {
			b.Element()
			err = j.add(s.parts[0], typed.Children[0], int(span.From))
		}
		if err == nil {
			b.EndArray()
		}
	case s.isUUID:
		b.UUID(typed.StringAt(row))
	case typed.Type.Kind == types.KindDecimal && !fitsDecimal(typed.Decimal(row), typed.Type.Scale):
		return errLongDecimal()
	default:
		b.Row(typed, row)
	}
	return err
}

func (j *Joiner) addObject(s *shredding, typed *vector.Vector, row int, rest Value) error {
	b := &j.builder
	b.Begin()
	for i, part := range s.parts {
		if field := typed.Children[i]; !field.IsNull(row) && (has(field, part.value, row) || has(field, part.typed, row)) {
			b.Key(typed.Type.Fields[i].Name)
			if err := j.add(part, field, row); err != nil {
				return err
			}
		}
	}
	if !rest.IsMissing() {
		others := rest.Members()
		for i := range others.Len {
			b.Key(others.Key(i))
			b.Copy(others.At(i))
		}
	}
	b.EndObject()
	return nil
}
