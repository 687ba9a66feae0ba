// Package declared holds values to what a table declares of a column: its length, NOT NULL and the order of its fields.
package declared

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The calls that hold a value to its declared type.
const (
	atLeast       = "pad_char"        // a string, padded with spaces to a length
	atMost        = "check_length"    // a string within a length, which only spaces may pass
	assertNotNull = "assert_not_null" // a value, and the name of its column
	// These two raise Delta's errors.
	atMostInDelta  = "check_delta_length"
	notNullInDelta = "assert_delta_not_null"
)

// Functions lists the hidden functions that this package's expressions call.
func Functions() []expr.Scalar {
	return []expr.Scalar{
		{Name: atLeast, Traits: logical.Safe, Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) {
			missing := max(0, r.Int(1)-int64(chars.Count(r.Str(0))))
			return r.AppendRepeated(append(r.Room, r.Str(0)...), " ", missing, 0)
		})},
		{Name: atMost, Kernel: limitLength(func(r *expr.Row) diag.Condition { return diag.ExceedLimitLength.With(r.Int(1)) })},
		{Name: assertNotNull, Traits: logical.TakesNulls, Kernel: requireValues(func(column string) diag.Condition { return diag.NotNullAssertViolation.With(column) })},
		{Name: atMostInDelta, Kernel: limitLength(tooLongInDelta)},
		{Name: notNullInDelta, Traits: logical.TakesNulls, Kernel: requireValues(nullInDelta)},
	}
}

func limitLength(tooLong func(*expr.Row) diag.Condition) expr.Builder {
	return expr.Strs(func(r *expr.Row) (string, error) {
		end := chars.Skip(r.Str(0), r.Int(1))
		if strings.TrimLeft(r.Str(0)[end:], " ") != "" {
			return "", r.Fail(tooLong(r), "%s is longer than the %d characters that %s holds", r.Shown(0), r.Int(1), r.Str(2))
		}
		return r.Str(0)[:end], nil
	})
}

// Stored returns e, which has the plain type of a table's column, as that column holds it.
// It fails on a string that is too long, and on a NULL that the column forbids.
func Stored(r *expr.Request, e logical.Expr, column types.Field) (logical.Expr, error) {
	return stored(r, e, column, assertNotNull, atMost)
}

// stored takes the names of the functions that check for NULL and for length.
func stored(r *expr.Request, e logical.Expr, column types.Field, notNull, fits string) (logical.Expr, error) {
	return r.Finish(mapParts(r, e, column, func(part logical.Expr, field types.Field) logical.Expr {
		name, length := expr.StringLiteral(field.Name), expr.IntLiteral(field.Type.Precision)
		if field.NotNull {
			part = r.CallOf(r.Builtin(notNull), part.DataType(), part, name)
		}
		if field.Type.Fit != types.AnyLength {
			part = r.CallOf(r.Builtin(fits), types.String, part, length, name)
		}
		return padded(r, part, field)
	}))
}

// Padded returns e with each string that is declared as CHAR(n) padded to n characters.
func Padded(r *expr.Request, e logical.Expr, declared types.Type) (logical.Expr, error) {
	return r.Finish(mapParts(r, e, types.Field{Type: declared}, func(part logical.Expr, field types.Field) logical.Expr {
		return padded(r, part, field)
	}))
}

func padded(r *expr.Request, e logical.Expr, field types.Field) logical.Expr {
	if field.Type.Fit != types.Padded {
		return e
	}
	return r.CallOf(r.Builtin(atLeast), types.String, e, expr.IntLiteral(field.Type.Precision))
}

// mapParts applies change to each part of e and then to e. The fields that it passes are named by their paths.
func mapParts(r *expr.Request, e logical.Expr, field types.Field, change func(logical.Expr, types.Field) logical.Expr) logical.Expr {
	if field.Type.IsPlain() {
		return change(e, field)
	}
	return change(rebuild(r, e, func(i int, part logical.Expr) logical.Expr {
		inner := field.Type.Fields[i]
		inner.Name = field.Name + "." + inner.Name
		return mapParts(r, part, inner, change)
	}), field)
}

// rebuild returns a struct, an array or a map with its parts changed, each known by its place in the type's fields.
// It returns e itself if none changes.
func rebuild(r *expr.Request, e logical.Expr, change func(i int, part logical.Expr) logical.Expr) logical.Expr {
	t := e.DataType()
	before := make([]logical.Expr, len(t.Fields))
	after := slices.Clone(before)
	for i, field := range t.Fields {
		if before[i] = logical.NewColumn(field.Name, field.Type); t.Kind == types.KindStruct {
			before[i] = r.CallOf(logical.GetField.Function(), field.Type, e, expr.IntLiteral(i))
		}
		after[i] = change(i, before[i])
	}
	if slices.Equal(before, after) {
		return e
	}
	each := func(list logical.Expr, i int) logical.Expr {
		return r.Apply("transform", list, &logical.Lambda{Params: []*logical.Column{before[i].(*logical.Column)}, Body: after[i]})
	}
	switch t.Kind {
	case types.KindArray:
		return each(e, 0)
	case types.KindMap:
		return r.Apply("map_from_arrays", each(r.Apply("map_keys", e), 0), each(r.Apply("map_values", e), 1))
	}
	return structUnlessNull(r, e, t.Fields, after)
}

func structUnlessNull(r *expr.Request, source logical.Expr, fields []types.Field, parts []logical.Expr) logical.Expr {
	var args []logical.Expr
	for i, field := range fields {
		args = append(args, expr.StringLiteral(field.Name), parts[i])
	}
	return r.Apply("case", r.Apply("isnotnull", source), r.Apply("named_struct", args...))
}

// MatchedByName returns e with the fields of its structs, at any depth, in the order that a column has them in.
func MatchedByName(r *expr.Request, e logical.Expr, column types.Field) (logical.Expr, error) {
	return r.Finish(matchByName(r, e, column.Type, column.Name))
}

func matchByName(r *expr.Request, e logical.Expr, to types.Type, path string) logical.Expr {
	from := e.DataType()
	if from.Kind != to.Kind || from.Equal(to) || from.Kind == types.KindCalendar {
		return e
	}
	if from.Kind != types.KindStruct {
		return rebuild(r, e, func(i int, part logical.Expr) logical.Expr { return matchByName(r, part, to.Fields[i].Type, path) })
	}
	parts := make([]logical.Expr, len(to.Fields))
	for i, field := range to.Fields {
		at := slices.IndexFunc(from.Fields, func(f types.Field) bool {
			return f.Name == field.Name || !r.Settings.CaseSensitive && strings.EqualFold(f.Name, field.Name)
		})
		if at < 0 {
			return r.Fail(diag.CannotFindData.With("", path+"."+field.Name), "the query has no value for %s.%s", path, field.Name)
		}
		parts[i] = matchByName(r, r.CallOf(logical.GetField.Function(), from.Fields[at].Type, e, expr.IntLiteral(at)), field.Type, path+"."+field.Name)
	}
	if len(from.Fields) > len(to.Fields) {
		return r.Fail(diag.ExtraStructFields.With("", "", path), "%s is %s and has no place for some fields of %s", path, to, from)
	}
	return structUnlessNull(r, e, to.Fields, parts)
}

func requireValues(isNull func(column string) diag.Condition) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if slices.Contains(args[0].Nulls, true) {
				return s.Fail(isNull(args[1].StringAt(0)), "%s is NOT NULL and cannot take a NULL", args[1].StringAt(0))
			}
			return expr.Relabel(out, args, n)
		}
	}
}

// PadForComparison returns the operands of a comparison, or of IN, padded to one length as Spark pads them:
// a CHAR column beside constant strings, or columns that all have a length. Any others are left as they are.
func PadForComparison(r *expr.Request, operands []logical.Expr) ([]logical.Expr, error) {
	if !slices.ContainsFunc(operands, func(e logical.Expr) bool { return logical.DeclaredType(e) != nil }) {
		return operands, nil
	}
	declared, constants := make([]types.Type, len(operands)), 0
	for i, e := range operands {
		if t := logical.DeclaredType(e); t != nil {
			declared[i] = *t
			continue
		}
		if e.DataType().Kind != types.KindString || !expr.Foldable(e) || i == 0 && len(operands) > 2 {
			return operands, nil
		}
		value, err := expr.Fold(e, r.Settings)
		if err != nil {
			return nil, err
		}
		declared[i] = types.Text(types.Padded, chars.Count(value.Str))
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
		return types.Text(types.Padded, max(a.Precision, b.Precision))
	case len(a.Fields) == 0 || !a.SameShape(b):
		return a.Plain()
	}
	a.Fields = slices.Clone(a.Fields)
	for i, field := range b.Fields {
		a.Fields[i].Type = wider(a.Fields[i].Type, field.Type)
	}
	return a
}
