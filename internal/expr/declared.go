package expr

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The calls that hold a value to its declared type.
const (
	atLeast       = "pad_char"        // a string, padded with spaces to a length
	atMost        = "check_length"    // a string within a length, which only spaces may pass
	assertNotNull = "assert_not_null" // a value, and the name of its column
)

func declaredFunctions() []Scalar {
	return []Scalar{
		{name: atLeast, traits: logical.Safe, kernel: texts(func(r *row) ([]byte, error) {
			missing := max(0, r.int(1)-int64(countChars(r.str(0))))
			return r.appendRepeated(append(r.room, r.str(0)...), " ", missing, 0)
		})},
		{name: atMost, kernel: strs(func(r *row) (string, error) {
			end := skipChars(r.str(0), r.int(1))
			if strings.TrimLeft(r.str(0)[end:], " ") != "" {
				return "", r.fail("EXCEED_LIMIT_LENGTH", "%s is longer than the %d characters that %s holds", r.shown(0), r.int(1), r.str(2))
			}
			return r.str(0)[:end], nil
		})},
		{name: assertNotNull, traits: logical.TakesNulls, kernel: requireValues},
	}
}

// Stored returns e, which has the plain type of a table's column, as that column holds it.
// It fails on a string that is too long, and on a NULL that the column forbids.
func Stored(r *Request, e logical.Expr, column types.Field) (logical.Expr, error) {
	return r.finish(r.mapParts(e, column, func(part logical.Expr, field types.Field) logical.Expr {
		name, length := stringLiteral(field.Name), intLiteral(int(field.Type.Length))
		if field.NotNull {
			part = r.callOf(r.builtin(assertNotNull), part.DataType(), part, name)
		}
		if field.Type.Fit != types.AnyLength {
			part = r.callOf(r.builtin(atMost), types.String, part, length, name)
		}
		return r.padded(part, field)
	}))
}

// Padded returns e with each string that is declared as CHAR(n) padded to n characters.
func Padded(r *Request, e logical.Expr, declared types.Type) (logical.Expr, error) {
	return r.finish(r.mapParts(e, types.Field{Type: declared}, r.padded))
}

func (r *Request) padded(e logical.Expr, field types.Field) logical.Expr {
	if field.Type.Fit != types.Padded {
		return e
	}
	return r.callOf(r.builtin(atLeast), types.String, e, intLiteral(int(field.Type.Length)))
}

// mapParts applies change to each part of e and then to e. The fields that it passes are named by their paths.
func (r *Request) mapParts(e logical.Expr, field types.Field, change func(logical.Expr, types.Field) logical.Expr) logical.Expr {
	if field.Type.IsPlain() {
		return change(e, field)
	}
	return change(r.rebuild(e, func(i int, part logical.Expr) logical.Expr {
		inner := field.Type.Fields[i]
		inner.Name = field.Name + "." + inner.Name
		return r.mapParts(part, inner, change)
	}), field)
}

// rebuild returns a struct, an array or a map with its parts changed, each known by its place in the type's fields.
// It returns e itself if none changes.
func (r *Request) rebuild(e logical.Expr, change func(i int, part logical.Expr) logical.Expr) logical.Expr {
	t := e.DataType()
	before := make([]logical.Expr, len(t.Fields))
	after := slices.Clone(before)
	for i, field := range t.Fields {
		if before[i] = logical.NewColumn(field.Name, field.Type); t.Kind == types.KindStruct {
			before[i] = r.callOf(logical.GetField.Function(), field.Type, e, intLiteral(i))
		}
		after[i] = change(i, before[i])
	}
	if slices.Equal(before, after) {
		return e
	}
	each := func(list logical.Expr, i int) logical.Expr {
		return r.apply("transform", list, &logical.Lambda{Params: []*logical.Column{before[i].(*logical.Column)}, Body: after[i]})
	}
	switch t.Kind {
	case types.KindArray:
		return each(e, 0)
	case types.KindMap:
		return r.apply("map_from_arrays", each(r.apply("map_keys", e), 0), each(r.apply("map_values", e), 1))
	}
	return r.structUnlessNull(e, t.Fields, after)
}

func (r *Request) structUnlessNull(source logical.Expr, fields []types.Field, parts []logical.Expr) logical.Expr {
	var args []logical.Expr
	for i, field := range fields {
		args = append(args, stringLiteral(field.Name), parts[i])
	}
	return r.apply("case", r.apply("isnotnull", source), r.apply("named_struct", args...))
}

// MatchedByName returns e with the fields of its structs, at any depth, in the order that a column has them in.
func MatchedByName(r *Request, e logical.Expr, column types.Field) (logical.Expr, error) {
	return r.finish(r.matchByName(e, column.Type, column.Name))
}

func (r *Request) matchByName(e logical.Expr, to types.Type, path string) logical.Expr {
	from := e.DataType()
	if from.Kind != to.Kind || from.Equal(to) || from.Kind == types.KindCalendar {
		return e
	}
	if from.Kind != types.KindStruct {
		return r.rebuild(e, func(i int, part logical.Expr) logical.Expr { return r.matchByName(part, to.Fields[i].Type, path) })
	}
	parts := make([]logical.Expr, len(to.Fields))
	for i, field := range to.Fields {
		at := slices.IndexFunc(from.Fields, func(f types.Field) bool {
			return f.Name == field.Name || !r.settings.CaseSensitive && strings.EqualFold(f.Name, field.Name)
		})
		if at < 0 {
			return r.fail("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA", "the query has no value for %s.%s", path, field.Name)
		}
		parts[i] = r.matchByName(r.callOf(logical.GetField.Function(), from.Fields[at].Type, e, intLiteral(at)), field.Type, path+"."+field.Name)
	}
	if len(from.Fields) > len(to.Fields) {
		return r.fail("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS", "%s is %s and has no place for some fields of %s", path, to, from)
	}
	return r.structUnlessNull(e, to.Fields, parts)
}

func requireValues(s *site) kernel {
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		if slices.Contains(args[0].Nulls, true) {
			return s.fail("NOT_NULL_ASSERT_VIOLATION", "%s is NOT NULL and cannot take a NULL", args[1].StringAt(0))
		}
		return relabel(out, args, n)
	}
}

// PadForComparison returns the operands of a comparison, or of IN, padded to one length as Spark pads them:
// a CHAR column beside constant strings, or columns that all have a length. Any others are left as they are.
func PadForComparison(r *Request, operands []logical.Expr) ([]logical.Expr, error) {
	if !slices.ContainsFunc(operands, func(e logical.Expr) bool { return logical.DeclaredType(e) != nil }) {
		return operands, nil
	}
	declared, constants := make([]types.Type, len(operands)), 0
	for i, e := range operands {
		if t := logical.DeclaredType(e); t != nil {
			declared[i] = *t
			continue
		}
		if e.DataType().Kind != types.KindString || !Foldable(e) || i == 0 && len(operands) > 2 {
			return operands, nil
		}
		value, err := Fold(e, r.settings)
		if err != nil {
			return nil, err
		}
		declared[i] = types.Text(types.Padded, int32(countChars(value.Str)))
		constants++
	}
	if constants > 0 && constants < len(operands)-1 {
		return operands, nil
	}
	widest := declared[0]
	for _, t := range declared[1:] {
		widest = wider(widest, t)
	}
	padded := slices.Clone(operands)
	for i, t := range declared {
		if !t.Holds(isChar) || !t.SameShape(widest) || t.Equal(widest) {
			continue
		}
		var err error
		if padded[i], err = Padded(r, operands[i], widest); err != nil {
			return nil, err
		}
	}
	return padded, nil
}

func isChar(t types.Type) bool { return t.Fit == types.Padded }

// wider returns a with the greater length wherever both types have a CHAR, and no length elsewhere.
func wider(a, b types.Type) types.Type {
	switch {
	case isChar(a) && isChar(b):
		return types.Text(types.Padded, max(a.Length, b.Length))
	case len(a.Fields) == 0 || !a.SameShape(b):
		return a.Plain()
	}
	a.Fields = slices.Clone(a.Fields)
	for i, field := range b.Fields {
		a.Fields[i].Type = wider(a.Fields[i].Type, field.Type)
	}
	return a
}
