// Package collections holds the functions of structs, arrays and maps, with those that take a lambda.
package collections

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// AccessFunctions lists the functions that make a struct or pick a member.
func AccessFunctions() []expr.Scalar {
	elementAt := expr.Checked(resolveElement, param.Collection, param.Any)
	return []expr.Scalar{
		{Op: logical.Subscript, Name: "[]", Usage: "a[i]", Summary: "An array's element, counted from 0, a map's value, or a struct's field; also a.name.",
			Resolve: expr.Checked(resolveSubscript, param.Any, param.Any), Kernel: elementKernel(fromZero), Traits: logical.ReadsShared, Nulls: elementNulls(positionFromZero, false)},
		{Op: logical.Get, Usage: "get(array, i)", Summary: "The element at i, counted from 0, or NULL if there is none.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.Call(elementType(r, 0)) }, param.Array, param.Int),
			Kernel:  elementKernel(fromZero), Traits: logical.Trying | logical.ReadsShared, Nulls: elementNulls(positionFromZero, false)},
		{Usage: "element_at(a, i)", Summary: "An array's element, counted from 1 or back from -1, or a map's value.",
			Resolve: elementAt, Kernel: elementKernel(fromOne), Traits: logical.ReadsShared, Nulls: elementNulls(positionFromOne, true)},
		{Usage: "try_element_at(a, i)", Summary: "element_at, or NULL if i is beyond the array.",
			Resolve: elementAt, Kernel: expr.Lax(elementKernel(fromOne)), Traits: logical.ReadsShared, Nulls: elementNulls(positionFromOne, false)},
		{Usage: "struct(a, ...)", Summary: "A struct whose fields are named after columns, or col1, col2 and so on.", Resolve: resolveStruct},
		{Op: logical.MakeStruct, Usage: "named_struct(name, a, ...)", Summary: "A struct with the given names and values.",
			Resolve: resolveNamedStruct, Kernel: expr.Always(makeStruct), Traits: logical.TakesNulls | logical.Safe, Nulls: structNulls},
	}
}

func resolveSubscript(r *expr.Request) logical.Expr {
	t := r.TypeOf(0)
	name, literal := r.Args[1].(*logical.Literal)
	named := literal && name.Type.Kind == types.KindString && !name.Value.Null
	switch {
	case t.Kind == types.KindStruct && named:
		return resolveField(r, t, name.Value.Str)
	case t.Kind == types.KindArray && named && t.Fields[0].Type.Kind == types.KindStruct:
		return resolveField(r, t.Fields[0].Type, name.Value.Str)
	case t.Kind == types.KindArray:
		r.Pass(1, param.Integral)
		return r.Call(elementType(r, 0))
	case t.Kind == types.KindMap:
		key := t.Fields[0].Type
		if !coerce.CanPass(r.TypeOf(1), key) {
			return r.WrongType(1, key.String())
		}
		r.CastArg(1, key)
		return r.Call(t.Fields[1].Type)
	case t.Kind == types.KindStruct:
		return r.Fail(diag.InvalidExtractFieldType.With(expr.Excerpt(r.Args[1])), "a field is named by a string literal, not by %s", expr.Excerpt(r.Args[1]))
	}
	return r.Fail(diag.InvalidExtractBaseFieldType.With(expr.Excerpt(r.Args[0]), t), "%s is %s, not a struct, an array or a map", expr.Excerpt(r.Args[0]), t)
}

func resolveField(r *expr.Request, t types.Type, name string) logical.Expr {
	matches := func(f types.Field) bool {
		return f.Name == name || !r.Settings.CaseSensitive && strings.EqualFold(f.Name, name)
	}
	ordinal := slices.IndexFunc(t.Fields, matches)
	switch {
	case ordinal < 0:
		return r.Fail(diag.FieldNotFound.With(name, types.Names(t.Fields)), "there is no field %s in %s", name, t)
	case slices.ContainsFunc(t.Fields[ordinal+1:], matches):
		others := slices.DeleteFunc(slices.Clone(t.Fields), matches)
		return r.Fail(diag.AmbiguousReferenceToFields.With(name, len(t.Fields)-len(others)), "more than one field of %s is named %s", t, name)
	}
	result := t.Fields[ordinal].Type
	if r.TypeOf(0).Kind == types.KindArray {
		result = types.Array(result)
	}
	return r.CallOf(logical.GetField.Function(), result, r.Args[0], expr.IntLiteral(ordinal))
}

// resolveElement is for element_at, where a map's keys may be widened to meet the one that is sought.
func resolveElement(r *expr.Request) logical.Expr {
	t := r.TypeOf(0)
	if t.Kind == types.KindArray {
		passPosition(r, 1)
		return r.Call(elementType(r, 0))
	}
	key, ok := r.Rules().Tightest(t.Fields[0].Type, r.TypeOf(1))
	if !ok {
		return r.Mismatch(diag.MapFunctionDiffTypes.With(r.ShownCall(), r.Written, "MAP", t, r.TypeOf(1)), "the map's keys are %s, but this one is %s", t.Fields[0].Type, r.TypeOf(1))
	}
	r.CastArg(0, types.Map(key, t.Fields[1].Type))
	r.CastArg(1, key)
	return r.Call(t.Fields[1].Type)
}

// passPosition takes an integer no wider than an INT, and nothing else.
func passPosition(r *expr.Request, i int) {
	if t := r.TypeOf(i); !t.IsIntegral() || t.Kind == types.KindInt64 {
		r.WrongType(i, "int")
	}
}

func fromZero(r *expr.Row, length int64) (int64, error) {
	if i := r.Int(1); i >= 0 && i < length {
		return i, nil
	}
	size := any(length) // boxed once, since this may happen for every row
	return 0, r.Invalid(diag.InvalidArrayIndex.With(r.Shown(1), size), "there is no index %s in an array of %d; get gives NULL instead", r.Shown(1), size)
}

func fromOne(r *expr.Row, length int64) (int64, error) {
	switch i := r.Int(1); {
	case i == 0:
		return 0, r.Fail(diag.InvalidIndexOfZero.With(), "the first element has index 1, not 0")
	case i > length || i < -length:
		size := any(length)
		return 0, r.Invalid(diag.InvalidArrayIndexInElementAt.With(r.Shown(1), size), "there is no index %s in an array of %d; try_element_at gives NULL instead", r.Shown(1), size)
	case i < 0:
		return length + i, nil
	default:
		return i - 1, nil
	}
}

// elementKernel picks a map's value by its key, or the element of an array that index names.
func elementKernel(index func(r *expr.Row, length int64) (int64, error)) expr.Builder {
	return picks(func(r *expr.Row) (int64, error) {
		if r.Vectors[0].Type.Kind == types.KindArray {
			from, to := r.Bounds(0)
			i, err := index(r, int64(to-from))
			return int64(from) + i, err
		}
		if at := r.Find(); at >= 0 {
			return int64(at), nil
		}
		return 0, expr.ErrNull
	})
}

// picks is for a function whose result is a row of the last child of its first argument.
func picks(f func(*expr.Row) (int64, error)) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		locate, located := expr.Ints(f)(s), vector.New(types.Int64)
		var rows []int32
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if err := locate(located, args, n); err != nil {
				return err
			}
			elements := args[0].Children[len(args[0].Children)-1]
			if elements.Len == 0 {
				out.ResetNull(n)
				return nil
			}
			rows = memory.Resize(rows, n)
			for i, at := range located.Ints {
				if rows[i] = int32(at); located.IsNull(i) {
					rows[i] = 0
				}
			}
			out.Share(elements, rows)
			out.Const = false
			expr.InheritNulls(out, []*vector.Vector{located})
			return nil
		}
	}
}

func resolveStruct(r *expr.Request) logical.Expr {
	fields := make([]types.Field, len(r.Args))
	for i, arg := range r.Args {
		fields[i] = types.Field{Name: nameOf(arg, "col", i+1), Type: arg.DataType()}
	}
	return r.CallOf(r.Builtin("named_struct"), types.Struct(fields...), r.Args...)
}

// nameOf returns the name of a column or field, and otherwise the prefix and the number.
func nameOf(e logical.Expr, prefix string, number int) string {
	switch e := e.(type) {
	case *logical.Column:
		return e.Name
	case *logical.Outer:
		return e.Column.Name
	case *logical.Call:
		if e.Op == logical.GetField {
			return expr.FieldName(e)
		}
	}
	return prefix + strconv.Itoa(number)
}

// resolveNamedStruct leaves the names in the type alone.
func resolveNamedStruct(r *expr.Request) logical.Expr {
	if len(r.Args)%2 != 0 {
		return r.WrongCount("2n (n > 0)")
	}
	var fields []types.Field
	var members []logical.Expr
	for i := 0; i < len(r.Args); i += 2 {
		name := r.Constant(i)
		if name.Null || r.TypeOf(i).Kind != types.KindString {
			return r.WrongType(i, "a string that is not NULL")
		}
		fields, members = append(fields, types.Field{Name: name.Str, Type: r.TypeOf(i + 1)}), append(members, r.Args[i+1])
	}
	return r.CallOf(r.Function, types.Struct(fields...), members...)
}

func makeStruct(out *vector.Vector, args []*vector.Vector, n int) error {
	out.Reset(0)
	out.Len = n
	copy(out.Children, args)
	return nil
}
