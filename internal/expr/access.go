package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func accessFunctions() []Scalar {
	elementAt := checked((*Request).resolveElement, aCollection, anything)
	return []Scalar{
		{op: logical.Subscript, name: "[]", usage: "a[i]", summary: "An array's element, counted from 0, a map's value, or a struct's field; also a.name.",
			resolve: checked(resolveSubscript, anything, anything), kernel: elementKernel(fromZero), traits: logical.MayBeNull | logical.ReadsShared},
		{op: logical.Get, usage: "get(array, i)", summary: "The element at i, counted from 0, or NULL if there is none.",
			resolve: checked((*Request).resolveElement, anArray, anything),
			kernel:  elementKernel(fromZero), traits: logical.Trying | logical.ReadsShared},
		{usage: "element_at(a, i)", summary: "An array's element, counted from 1 or back from -1, or a map's value.",
			resolve: elementAt, kernel: elementKernel(fromOne), traits: logical.MayBeNull | logical.ReadsShared},
		{usage: "try_element_at(a, i)", summary: "element_at, or NULL if i is beyond the array.",
			resolve: elementAt, kernel: lax(elementKernel(fromOne)), traits: logical.MayBeNull | logical.ReadsShared},
		{usage: "struct(a, ...)", summary: "A struct whose fields are named after columns, or col1, col2 and so on.", resolve: resolveStruct},
		{op: logical.MakeStruct, usage: "named_struct(name, a, ...)", summary: "A struct with the given names and values.",
			resolve: resolveNamedStruct, kernel: always(makeStruct), traits: logical.TakesNulls | logical.NeverNull | logical.Safe},
	}
}

// lax makes a kernel act as it does with ANSI mode off.
func lax(build builder) builder {
	return func(s *site) kernel {
		s.ansi = false
		return build(s)
	}
}

func resolveSubscript(r *Request) logical.Expr {
	t := r.typeOf(0)
	name, literal := r.args[1].(*logical.Literal)
	named := literal && name.Type.Kind == types.KindString && !name.Value.Null
	switch {
	case t.Kind == types.KindStruct && named:
		return r.resolveField(t, name.Value.Str)
	case t.Kind == types.KindArray && named && t.Fields[0].Type.Kind == types.KindStruct:
		return r.resolveField(t.Fields[0].Type, name.Value.Str)
	case t.Layout() == types.LayoutList:
		return r.resolveElement()
	case t.Kind == types.KindStruct:
		return r.fail("INVALID_EXTRACT_FIELD_TYPE", "a field is named by a string literal, not by %s", excerpt(r.args[1]))
	}
	return r.fail("INVALID_EXTRACT_BASE_FIELD_TYPE", "%s is %s, not a struct, an array or a map", excerpt(r.args[0]), t)
}

func (r *Request) resolveField(t types.Type, name string) logical.Expr {
	matches := func(f types.Field) bool {
		return f.Name == name || !r.settings.CaseSensitive && strings.EqualFold(f.Name, name)
	}
	ordinal := slices.IndexFunc(t.Fields, matches)
	switch {
	case ordinal < 0:
		return r.fail("FIELD_NOT_FOUND", "there is no field %s in %s", name, t)
	case slices.ContainsFunc(t.Fields[ordinal+1:], matches):
		return r.fail("AMBIGUOUS_REFERENCE_TO_FIELDS", "more than one field of %s is named %s", t, name)
	}
	result := t.Fields[ordinal].Type
	if r.typeOf(0).Kind == types.KindArray {
		result = types.Array(result)
	}
	return r.callOf(logical.GetField.Function(), result, r.args[0], intLiteral(ordinal))
}

func fieldOrdinal(call *logical.Call) int { return int(call.Args[1].(*logical.Literal).Value.Int) }

func fieldKernel(s *site) kernel {
	ordinal := fieldOrdinal(s.Call)
	if s.typeOf(0).Kind == types.KindStruct {
		return func(out *vector.Vector, args []*vector.Vector, _ int) error {
			viewField(out, args[0], ordinal)
			return nil
		}
	}
	field := vector.New(s.Type.Fields[0].Type)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		viewField(field, args[0].Children[0], ordinal)
		out.Slice(args[0], 0, n)
		out.Children[0] = field
		return nil
	}
}

func (r *Request) resolveElement() logical.Expr {
	t := r.typeOf(0)
	if t.Kind == types.KindArray {
		r.pass(1, anIntegral)
		return r.call(t.Fields[0].Type)
	}
	key, value := t.Fields[0].Type, t.Fields[1].Type
	if wider, ok := r.rules().Wider(key, r.typeOf(1)); ok {
		key = wider
	} else if !coerce.CanPass(r.typeOf(1), key) {
		return r.wrongType(1, key.String())
	}
	r.castArg(0, types.Map(key, value))
	r.castArg(1, key)
	return r.call(value)
}

// bounds returns the rows of a list's children that belong to this row.
func (r *row) bounds(i int) (from, to int) {
	span := r.args[i].Span(r.at)
	return int(span.From), int(span.To)
}

func fromZero(r *row, length int64) (int64, error) {
	if i := r.int(1); i >= 0 && i < length {
		return i, nil
	}
	return 0, r.invalid("INVALID_ARRAY_INDEX", "there is no index %d in an array of %d; get gives NULL instead", r.int(1), length)
}

func fromOne(r *row, length int64) (int64, error) {
	switch i := r.int(1); {
	case i == 0:
		return 0, r.fail("INVALID_INDEX_OF_ZERO", "the first element has index 1, not 0")
	case i > length || i < -length:
		return 0, r.invalid("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "there is no index %d in an array of %d; try_element_at gives NULL instead", i, length)
	case i < 0:
		return length + i, nil
	default:
		return i - 1, nil
	}
}

// elementKernel picks a map's value by its key, or the element of an array that index names.
func elementKernel(index func(r *row, length int64) (int64, error)) builder {
	return picks(func(r *row) (int64, error) {
		if r.args[0].Type.Kind == types.KindArray {
			from, to := r.bounds(0)
			i, err := index(r, int64(to-from))
			return int64(from) + i, err
		}
		if at := r.find(); at >= 0 {
			return int64(at), nil
		}
		return 0, errNull
	})
}

// picks is for a function whose result is a row of the last child of its first argument.
func picks(f func(*row) (int64, error)) builder {
	return func(s *site) kernel {
		locate, located := ints(f)(s), vector.New(types.Int64)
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
			inheritNulls(out, []*vector.Vector{located})
			return nil
		}
	}
}

func resolveStruct(r *Request) logical.Expr {
	fields := make([]types.Field, len(r.args))
	for i, arg := range r.args {
		fields[i] = types.Field{Name: nameOf(arg, "col", i+1), Type: arg.DataType()}
	}
	return r.callOf(r.builtin("named_struct"), types.Struct(fields...), r.args...)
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
			return fieldName(e)
		}
	}
	return prefix + strconv.Itoa(number)
}

func fieldName(call *logical.Call) string {
	t := call.Args[0].DataType()
	if t.Kind == types.KindArray {
		t = t.Fields[0].Type
	}
	return t.Fields[fieldOrdinal(call)].Name
}

// resolveNamedStruct leaves the names in the type alone.
func resolveNamedStruct(r *Request) logical.Expr {
	if len(r.args)%2 != 0 {
		return r.wrongCount()
	}
	var fields []types.Field
	var members []logical.Expr
	for i := 0; i < len(r.args); i += 2 {
		name := r.constant(i)
		if name.Null || r.typeOf(i).Kind != types.KindString {
			return r.wrongType(i, "a string that is not NULL")
		}
		fields, members = append(fields, types.Field{Name: name.Str, Type: r.typeOf(i + 1)}), append(members, r.args[i+1])
	}
	return r.callOf(r.function, types.Struct(fields...), members...)
}

func makeStruct(out *vector.Vector, args []*vector.Vector, n int) error {
	out.Reset(0)
	out.Len = n
	copy(out.Children, args)
	return nil
}
