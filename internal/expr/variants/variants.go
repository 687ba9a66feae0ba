// Package variants holds the functions that make and read variants.
package variants

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Functions lists them.
func Functions() []expr.Scalar {
	return []expr.Scalar{
		{Usage: "parse_json(json)", Summary: "The variant for a JSON text.",
			Resolve: returns(types.Variant, types.String), Kernel: parseJSON},
		{Usage: "try_parse_json(json)", Summary: "parse_json, or NULL if the text is malformed.",
			Resolve: returns(types.Variant, types.String), Kernel: parseJSON, Traits: logical.Trying},
		{Usage: "to_variant_object(a)", Summary: "The variant for an array, a struct or a map from strings.",
			Resolve: expr.Checked(resolveObject, param.Any), Kernel: expr.ToVariant},
		{Usage: "variant_get(v, path[, type])", Summary: "The part of a variant at a path such as `$.a[0]`, cast to the type; NULL if it has none.",
			Resolve: expr.Checked(resolveGet, param.Any, param.Any, param.Any.Maybe()), Kernel: get, Traits: logical.MayBeNull},
		{Usage: "try_variant_get(v, path[, type])", Summary: "variant_get, with NULL for whatever cannot be cast.",
			Resolve: expr.Checked(resolveGet, param.Any, param.Any, param.Any.Maybe()), Kernel: get, Traits: logical.Trying, Fails: pathMayBeInvalid},
		{Usage: "is_variant_null(v)", Summary: "Whether v is the variant null. It is false for NULL.",
			Resolve: returns(types.Bool, types.Variant), Traits: logical.TakesNulls | logical.NeverNull | logical.Safe,
			Kernel: expr.Bools(func(r *expr.Row) (bool, error) {
				return !r.Null(0) && variant.Open(r.Str(0)).Kind() == variant.Null, nil
			})},
		{Usage: "schema_of_variant(v)", Summary: "The type of what a variant holds, as text.",
			Resolve: returns(types.String, types.Variant), Kernel: expr.Texts(schemaOf), Traits: logical.Safe},
	}
}

// need refuses an argument of another kind than t. These functions cast nothing but NULL.
func need(r *expr.Request, i int, t types.Type) {
	if kind := r.TypeOf(i).Kind; kind == types.KindNull {
		r.CastArg(i, t)
	} else if kind != t.Kind {
		r.WrongType(i, t.String())
	}
}

func returns(result, takes types.Type) expr.Resolver {
	return expr.Checked(func(r *expr.Request) logical.Expr {
		need(r, 0, takes)
		return r.Call(result)
	}, param.Any)
}

func parseJSON(s *expr.Site) expr.Kernel {
	b := variant.Builder{AllowDuplicateKeys: s.Mode.Or(s.Settings).VariantDuplicateKeys}
	return expr.Texts(func(r *expr.Row) ([]byte, error) {
		stored, err := b.ParseJSON(r.Room, r.Str(0))
		switch {
		case err == nil:
			return stored, nil
		case r.Is(logical.Trying):
			return nil, expr.ErrNull
		case diag.Is(err, diag.VariantSizeLimit):
			return nil, diag.Place(r.Pos, err)
		}
		return nil, r.Fail(diag.MalformedRecord.With(r.Shown(0).Bare(), "FAILFAST"), "cannot parse %s: %v; try_parse_json gives NULL instead", r.Shown(0), diag.Unclassified(err))
	})(s)
}

func resolveObject(r *expr.Request) logical.Expr {
	if t := r.TypeOf(0); !t.HasUnknown() && (t.Layout() <= types.LayoutBytes || !variant.Holds(t)) {
		return r.Mismatch(diag.CastWithoutSuggestion.With(r.ShownCall(), t, types.Variant), "cannot make an object or an array of %s", t)
	}
	return r.Call(types.Variant)
}

func resolveGet(r *expr.Request) logical.Expr {
	to := types.Variant
	if len(r.Args) == 3 {
		to = textual.TypeArgument(r, 2)
		r.Args = r.Args[:2]
	}
	need(r, 0, types.Variant)
	need(r, 1, types.String)
	if !variant.Gives(to) {
		return r.Mismatch(diag.CastWithoutSuggestion.With(r.ShownCall(), types.Variant, to), "cannot cast a variant to %s", to)
	}
	return r.Call(to.Nullable())
}

func pathMayBeInvalid(call *logical.Call) bool {
	literal, ok := call.Args[1].(*logical.Literal)
	if ok {
		_, ok = variant.ParsePath(literal.Value.Str)
	}
	return !ok
}

func get(s *expr.Site) expr.Kernel {
	var paths expr.ParseCache[variant.Path]
	parse := func(text string) (variant.Path, error) {
		path, ok := variant.ParsePath(text)
		if !ok {
			return nil, diag.InvalidVariantGetPath.With(text, s.Name).
				At(s.Pos, `%q is not a path: after $ come any of [1], .name, ['name'] and ["name"]`, expr.Shorten(text))
		}
		return path, nil
	}
	return expr.FromVariant(s, func(r *expr.Row, v variant.Value) (variant.Value, error) {
		path, err := paths.Get(r.Str(1), parse)
		return path.Follow(v), err
	})
}

func schemaOf(r *expr.Row) ([]byte, error) {
	var schema variant.Schema
	schema.Add(variant.Open(r.Str(0)))
	return schema.AppendSQL(r.Room), nil
}
