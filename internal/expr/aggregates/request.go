package aggregates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Request is a call that is being checked, whose arguments are rewritten in place.
// It keeps the first error, and its methods stay safe after one.
type Request struct {
	Written
	name string
	fold Folder
	err  error
}

func (r *Request) fail(c diag.Condition, format string, args ...any) {
	if r.err == nil {
		r.err = c.Errorf("%s: %s", r.name, fmt.Sprintf(format, args...))
	}
}

func (r *Request) shownCall() string { return expr.ExcerptCall(r.name, r.Args) }

// TypeOf returns the type of argument i.
func (r *Request) TypeOf(i int) types.Type { return r.Args[i].DataType() }

// Require fails unless ok, saying what argument i should have been.
func (r *Request) Require(i int, ok bool, wanted string) {
	if !ok {
		r.fail(diag.UnexpectedInputType.With(r.shownCall(), i+1, wanted, expr.Excerpt(r.Args[i]), r.TypeOf(i)), "argument %d must be %s, not %s",
			i+1, wanted, strings.ToUpper(r.TypeOf(i).String()))
	}
}

func (r *Request) cast(i int, to types.Type) {
	if !r.TypeOf(i).SameShape(to) {
		r.Args[i] = &logical.Call{Function: logical.Cast.Function(), Args: []logical.Expr{r.Args[i]}, Type: to, Mode: r.Mode}
	}
}

// isUntyped reports whether Spark casts a value of t to whatever type is wanted.
func isUntyped(t types.Type) bool { return t.Kind == types.KindNull || t.Kind == types.KindString }

// quantity makes argument i a number or an interval, and returns its type.
func (r *Request) quantity(i int) types.Type {
	if isUntyped(r.TypeOf(i)) {
		r.cast(i, types.Float64)
	}
	t := r.TypeOf(i)
	r.Require(i, t.IsNumeric() || coerce.IsInterval(t), "a number or an interval")
	return t
}

// Number casts argument i to a numeric type.
func (r *Request) Number(i int, to types.Type) {
	r.Require(i, r.TypeOf(i).IsNumeric() || isUntyped(r.TypeOf(i)), "a number")
	r.cast(i, to)
}

// integer is Number for an argument that Spark does not cast from fractions or strings.
func (r *Request) integer(i int, to types.Type) {
	r.Require(i, r.TypeOf(i).IsIntegral() || r.TypeOf(i).Kind == types.KindNull, "an integer")
	r.cast(i, to)
}

func (r *Request) exactInt(i int) { r.Require(i, r.TypeOf(i).Kind == types.KindInt32, "an INT") }

// nullsFlag moves argument i, if it is given, into IgnoreNulls.
func (r *Request) nullsFlag(i int) {
	if len(r.Args) > i {
		r.Require(i, r.TypeOf(i).Kind == types.KindBool, "a BOOLEAN")
		r.IgnoreNulls = r.option(i).Int != 0 || r.IgnoreNulls
		r.Args = r.Args[:i]
	}
}

func (r *Request) boolean(i int) {
	kind := r.TypeOf(i).Kind
	r.Require(i, kind == types.KindBool || kind == types.KindNull || kind == types.KindString && r.Mode.ANSI, "a BOOLEAN")
	r.cast(i, types.Bool)
}

func (r *Request) orderable(i int) {
	if !r.TypeOf(i).Orderable() {
		r.fail(diag.InvalidOrderingType.With(r.shownCall(), r.name, r.TypeOf(i)), "values of %s cannot be ordered", r.TypeOf(i))
	}
}

// fallback supplies argument i if the call stops just before it.
func (r *Request) fallback(i int, value logical.Expr) {
	if len(r.Args) == i {
		r.Args = append(r.Args, value)
	}
}

// constant folds argument i to a literal and returns its value.
func (r *Request) constant(i int) types.Value {
	if r.err != nil {
		return types.NullValue
	}
	literal, err := r.fold(r.Args[i])
	if r.err = err; literal == nil {
		r.fail(diag.NonFoldableInput.With(r.shownCall(), "", r.TypeOf(i), expr.Excerpt(r.Args[i])), "argument %d must be a constant", i+1)
		return types.NullValue
	}
	r.Args[i] = literal
	return literal.Value
}

// option is constant for an argument that must not be NULL.
func (r *Request) option(i int) types.Value {
	value := r.constant(i)
	if value.Null {
		r.fail(diag.UnexpectedNull.With(r.shownCall(), ""), "argument %d must not be NULL", i+1)
	}
	return value
}

// positive folds argument i to an INT above zero.
func (r *Request) positive(i int) {
	r.Number(i, types.Int32)
	if n := r.option(i).Int; n <= 0 {
		r.fail(diag.ValueOutOfRange.With(r.shownCall(), "", "(0, 2147483647]", n), "argument %d must be positive, not %d", i+1, n)
	}
}

// fractions folds argument i to a DOUBLE from 0 to 1 or an array of them, and returns result in the same shape.
func (r *Request) fractions(i int, result types.Type) types.Type {
	var values []types.Value
	if t := r.TypeOf(i); t.Kind == types.KindArray {
		r.Require(i, t.Fields[0].Type.IsNumeric() || t.Fields[0].Type.Kind == types.KindNull, "an array of numbers")
		r.cast(i, types.Array(types.Float64))
		values, result = r.option(i).Items, types.Array(result)
	} else {
		r.Number(i, types.Float64)
		values = []types.Value{r.option(i)}
	}
	for _, value := range values {
		if inRange := value.Float >= 0 && value.Float <= 1; value.Null || !inRange {
			r.fail(diag.ValueOutOfRange.With(r.shownCall(), "percentage", "[0.0, 1.0]", value.Float), "a fraction must be between 0 and 1")
		}
	}
	return result
}

// orderedBy puts the one key of WITHIN GROUP before the arguments, and whether it descends after them.
func (r *Request) orderedBy() bool {
	switch {
	case len(r.WithinGroup) == 0:
		r.fail(diag.WithinGroupMissing.With(r.name), "WITHIN GROUP (ORDER BY ...) is required")
	case len(r.WithinGroup) > 1:
		r.fail(diag.WithinGroupWrongCount.With(r.name, 1, len(r.WithinGroup)), "WITHIN GROUP takes one key")
	case r.Distinct:
		r.fail(diag.WithinGroupDistinct.With(r.name), "DISTINCT cannot be used with WITHIN GROUP")
	default:
		key := r.WithinGroup[0]
		r.Args = slices.Concat([]logical.Expr{key.Expr}, r.Args, []logical.Expr{logical.Bool(key.Descending)})
	}
	return r.err == nil
}
