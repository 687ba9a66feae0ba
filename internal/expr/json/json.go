// Package json holds the functions that read and write JSON.
package json

import (
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/json/jsontext"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Member returns one column of json_tuple: the member of an object that has a given name.
func Member(object, name logical.Expr) logical.Expr {
	return &logical.Call{Function: member(), Args: []logical.Expr{object, name}, Type: types.String}
}

var member = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "json_member", Kernel: expr.Texts(namedMember), Traits: logical.Safe | logical.MayBeNull}.Function()
})

// Functions lists the functions of JSON.
func Functions() []expr.Scalar {
	return []expr.Scalar{
		{Usage: "get_json_object(json, path)", Summary: "What a path such as '$.a[0]' or '$.a[*].b' leads to, or NULL.",
			Resolve: onStrings(types.String, 2), Kernel: pathKernel, Evaluation: expr.DecidedByFirst(0), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "json_array_length(json)", Summary: "The length of an array, or NULL.", Resolve: onStrings(types.Int32, 1), Traits: logical.Safe | logical.MayBeNull,
			Kernel: expr.Ints(func(r *expr.Row) (n int64, err error) {
				err = eachMember(r, gjson.Result.IsArray, func(string) { n++ })
				return n, err
			})},
		{Usage: "json_object_keys(json)", Summary: "The keys of an object, or NULL.", Resolve: onStrings(types.Array(types.String), 1), Traits: logical.Safe | logical.MayBeNull,
			Kernel: expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
				return eachMember(r, gjson.Result.IsObject, func(key string) { l.AddValue(0, types.Value{Str: key}) })
			})},
		{Usage: "to_json(a[, options])", Summary: "A struct, an array, a map or a variant as JSON.", Resolve: resolveToJSON, Kernel: toJSON, Traits: logical.Safe | logical.MayBeNull},
		{Usage: "from_json(json, schema[, options])", Summary: "A struct, an array, a map or a variant of a schema such as 'a INT, b ARRAY<STRING>'. What does not suit it is NULL.",
			Resolve: resolveFromJSON, Kernel: textual.Format(newDecoder).Kernel, Traits: logical.MayBeNull, Fails: textual.FailsByOptions},
		{Usage: "schema_of_json(json[, options])", Summary: "The schema of a constant text, for from_json.", Resolve: textual.Inferring("json", infer)},
	}
}

// onStrings is the signature of a function that takes so many strings, and casts nothing to one.
func onStrings(result types.Type, count int) expr.Resolver {
	return expr.Checked(func(r *expr.Request) logical.Expr {
		for i := range r.Args {
			textual.NeedString(r, i)
		}
		return r.Call(result)
	}, slices.Repeat([]*param.Param{param.Any}, count)...)
}

func pathKernel(s *expr.Site) expr.Kernel {
	var paths expr.ParseCache[jsontext.Path]
	return expr.Texts(func(r *expr.Row) ([]byte, error) { return followPath(r, &paths) })(s)
}

func followPath(r *expr.Row, paths *expr.ParseCache[jsontext.Path]) ([]byte, error) {
	path, err := paths.Get(r.Str(1), func(text string) (jsontext.Path, error) {
		if path, ok := jsontext.ParsePath(text); ok {
			return path, nil
		}
		return nil, expr.ErrNull
	})
	if value, ok := jsontext.Parse(r.Str(0)); ok && err == nil {
		if text, found := path.Append(r.Room, value); found {
			return text, nil
		}
	}
	return nil, expr.ErrNull
}

func namedMember(r *expr.Row) (text []byte, err error) {
	value, ok := jsontext.Parse(r.Str(0))
	if err = expr.ErrNull; !ok || !value.IsObject() {
		return nil, err
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if key.Str == r.Str(1) && member.Type != gjson.Null {
			text, _ = jsontext.Path{}.Append(r.Room, member)
			err = nil
		}
		return true
	})
	return text, err
}

func eachMember(r *expr.Row, suits func(gjson.Result) bool, visit func(key string)) error {
	value, ok := jsontext.Parse(r.Str(0))
	if !ok || !suits(value) {
		return expr.ErrNull
	}
	value.ForEach(func(key, _ gjson.Result) bool {
		visit(key.Str)
		return true
	})
	return nil
}
