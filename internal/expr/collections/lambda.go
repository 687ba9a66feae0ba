package collections

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

const valuesAt = "values_at" // an array of a map's values for an array of keys

// LambdaFunctions lists the functions that take a lambda.
func LambdaFunctions() []expr.Scalar {
	sameType := func(t, _ types.Type) types.Type { return t }
	boolean := func(_, _ types.Type) types.Type { return types.Bool }
	return []expr.Scalar{
		{Usage: "transform(array, x -> y)", Summary: "The result for each element. (x, i) -> y also gets the position, from 0.",
			Resolve: overElements(param.Array, nil, func(_, y types.Type) types.Type { return types.Array(y) }),
			Lambda:  elementAndPosition, Kernel: collecting(replaceValues), Traits: logical.ReadsShared | logical.TakesNulls, Nulls: transformNulls},
		{Usage: "filter(array, x -> test)", Summary: "The elements that pass. (x, i) -> test also gets the position, from 0.",
			Resolve: overElements(param.Array, asTest, sameType), Lambda: elementAndPosition,
			Kernel: collecting(keepPassed), Traits: logical.ReadsShared | logical.TakesNulls, Nulls: filterNulls},
		{Usage: "exists(array, x -> test)", Summary: "The tests of all the elements, joined by OR. Those after a true one are not computed.",
			Resolve: overElements(param.Array, asExistsTest, boolean), Lambda: elementAlone,
			Kernel: decidedBy(1), Traits: logical.ReadsShared | logical.TakesNulls, Nulls: quantifierNulls},
		{Usage: "forall(array, x -> test)", Summary: "The tests of all the elements, joined by AND. Those after a false one are not computed.",
			Resolve: overElements(param.Array, asTest, boolean), Lambda: elementAlone,
			Kernel: decidedBy(0), Traits: logical.ReadsShared | logical.TakesNulls, Nulls: quantifierNulls},
		{Usage: "aggregate(array, start, (sum, x) -> next[, sum -> result])", Aliases: "reduce",
			Summary: "The elements folded into one value, from the left.",
			Resolve: resolveFold, Lambda: sumAndElement, Evaluation: expr.DecidedByFirst(1), Kernel: foldKernel, Traits: logical.TakesNulls, Nulls: foldNulls},
		{Usage: "zip_with(a, b, (x, y) -> z)", Summary: "The result for each pair of elements. The shorter array is padded with NULL.",
			Resolve: resolveZipWith, Lambda: elementOfEach},
		{Name: valuesAt, Kernel: expr.Lists(lookUpValues), Traits: logical.Safe, Nulls: logical.Parts(lookedUpParts)},
		{Usage: "map_filter(map, (k, v) -> test)", Summary: "The entries that pass.",
			Resolve: overElements(param.Map, asTest, sameType), Lambda: keyAndValue,
			Kernel: collecting(keepPassed), Traits: logical.ReadsShared | logical.TakesNulls, Nulls: filterNulls},
		{Usage: "transform_values(map, (k, v) -> w)", Summary: "The map with a new value for each key.",
			Resolve: overElements(param.Map, nil, func(t, w types.Type) types.Type { return types.Map(t.Fields[0].Type, w) }),
			Lambda:  keyAndValue, Kernel: collecting(replaceValues), Traits: logical.ReadsShared | logical.TakesNulls, Nulls: transformNulls},
		{Usage: "transform_keys(map, (k, v) -> j)", Summary: "The map with a new key for each value.", Resolve: resolveTransformKeys, Lambda: keyAndValue},
		{Usage: "map_zip_with(a, b, (k, v, w) -> x)", Summary: "The result for each key of either map. A value that is missing is NULL.",
			Resolve: resolveMapZipWith, Lambda: keyAndValues},
	}
}

func hasKinds(given []types.Type, kinds ...types.Kind) bool {
	return slices.EqualFunc(given, kinds, func(t types.Type, kind types.Kind) bool { return t.Kind == kind })
}

func elementAlone(_ coerce.Rules, given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindArray) {
		return nil, 0
	}
	return types.Of(given[0].Fields), 1
}

func elementAndPosition(_ coerce.Rules, given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindArray) {
		return nil, 0
	}
	return []types.Type{given[0].Fields[0].Type, types.Int32}, 1
}

func elementOfEach(_ coerce.Rules, given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindArray, types.KindArray) {
		return nil, 0
	}
	return []types.Type{given[0].Fields[0].Type, given[1].Fields[0].Type}, 2
}

func keyAndValue(_ coerce.Rules, given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindMap) {
		return nil, 0
	}
	return types.Of(given[0].Fields), 2
}

func keyAndValues(rules coerce.Rules, given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindMap, types.KindMap) {
		return nil, 0
	}
	key, _ := commonKey(rules, given[0], given[1])
	return []types.Type{key, given[0].Fields[1].Type, given[1].Fields[1].Type}, 3
}

// commonKey returns the type that the keys of two maps are cast to, which must turn none into NULL.
func commonKey(rules coerce.Rules, a, b types.Type) (types.Type, bool) {
	a, b = a.Fields[0].Type, b.Fields[0].Type
	if key, ok := rules.Common(a, b); ok && (len(key.Fields) > 0 || !coerce.AddsNulls(a, key) && !coerce.AddsNulls(b, key)) {
		return key, true
	}
	return a, false
}

// sumAndElement offers the sum alone to the last lambda of aggregate.
func sumAndElement(_ coerce.Rules, given []types.Type) ([]types.Type, int) {
	switch {
	case len(given) == 2 && given[0].Kind == types.KindArray:
		return []types.Type{given[1], given[0].Fields[0].Type}, 2
	case len(given) == 3:
		return given[1:2], 1
	}
	return nil, 0
}

// lambda returns argument i, which must be a lambda, or nil. As it comes from the binder,
// a lambda has no captures yet and its body may use any column.
func lambda(r *expr.Request, i int) *logical.Lambda {
	lambda, ok := r.Args[i].(*logical.Lambda)
	if !ok {
		r.WrongType(i, "a lambda")
	}
	return lambda
}

// closedCall returns the call with its last argument, a lambda, followed by the columns that the lambda captures.
func closedCall(r *expr.Request, result types.Type, params []*logical.Column, body logical.Expr) logical.Expr {
	lambda := &logical.Lambda{Params: params}
	var captured []logical.Expr
	lambda.Body = logical.RewriteExpr(body, func(part logical.Expr) logical.Expr {
		column, isColumn := part.(*logical.Column)
		if outer, ok := part.(*logical.Outer); ok {
			column = outer.Column
		} else if !isColumn || slices.Contains(params, column) {
			return part
		}
		i := slices.IndexFunc(captured, func(e logical.Expr) bool { return logical.SameExpr(e, part) })
		if i < 0 {
			i, captured, lambda.Captures = len(captured), append(captured, part), append(lambda.Captures, column.Fresh())
		}
		return lambda.Captures[i]
	})
	if !expr.Deterministic(body) { // rewrites and the planner see only the arguments, so one of those must be as random
		var seed []logical.Expr
		if expr.Seeded(body) {
			seed = append(seed, logical.Int(types.Int64, 0))
		}
		captured, lambda.Captures = append(captured, r.Apply("rand", seed...)), append(lambda.Captures, logical.NewColumn("random", types.Float64))
	}
	r.Args[len(r.Args)-1] = lambda
	return r.CallOf(r.Function, result, append(r.Args, captured...)...)
}

// overElements is the signature of a function of a collection and a lambda, whose body goes through convert unless that is nil.
func overElements(collection *param.Param, convert func(*expr.Request, logical.Expr) logical.Expr, result func(collection, body types.Type) types.Type) expr.Resolver {
	return expr.Checked(func(r *expr.Request) logical.Expr {
		lambda := lambda(r, 1)
		if lambda == nil {
			return expr.UntypedNull()
		}
		body := lambda.Body
		if convert != nil {
			body = convert(r, body)
		}
		return closedCall(r, result(r.TypeOf(0), body.DataType()), lambda.Params, body)
	}, collection, param.Any)
}

func asTest(r *expr.Request, body logical.Expr) logical.Expr {
	return lambdaResult(r, 1, body, types.Bool)
}

// asExistsTest is asTest, and takes NULL for false under the legacy setting.
func asExistsTest(r *expr.Request, body logical.Expr) logical.Expr {
	if body = asTest(r, body); r.Settings.TwoValuedExists {
		return r.Apply("<=>", body, logical.Bool(true))
	}
	return body
}

func lambdaResult(r *expr.Request, i int, body logical.Expr, wanted types.Type) logical.Expr {
	if t := body.DataType(); t.Kind != types.KindNull && !t.SameShape(wanted) {
		return r.WrongType(i, "a lambda that gives "+wanted.String())
	}
	return r.Cast(body, wanted)
}

func resolveFold(r *expr.Request) logical.Expr {
	if !r.Takes(param.Array, param.Any, param.Any, param.Any.Maybe()) {
		return expr.UntypedNull()
	}
	merge, last := lambda(r, 2), lambda(r, len(r.Args)-1)
	if r.Err != nil {
		return expr.UntypedNull()
	}
	r.Args = r.Args[:3]
	folded := closedCall(r, r.TypeOf(1), merge.Params, lambdaResult(r, 2, merge.Body, r.TypeOf(1)))
	if last == merge {
		return folded
	}
	finished := logical.Substitute(last.Body, map[*logical.Column]logical.Expr{last.Params[0]: folded})
	return r.Apply("case", r.Apply("isnotnull", r.Args[0]), finished)
}

func resolveZipWith(r *expr.Request) logical.Expr {
	if !r.Takes(param.Array, param.Array, param.Any) || lambda(r, 2) == nil {
		return expr.UntypedNull()
	}
	return zipWith(r, r.Builtin("arrays_zip"), lambda(r, 2), r.Args[0], r.Args[1])
}

// zipWith applies a lambda that has a parameter for each of some arrays.
func zipWith(r *expr.Request, zip *logical.Function, lambda *logical.Lambda, arrays ...logical.Expr) logical.Expr {
	fields := make([]types.Field, len(arrays))
	for i, param := range lambda.Params {
		fields[i] = types.Field{Name: param.Name, Type: param.Type}
	}
	zipped, members := logical.NewColumn("zipped", types.Struct(fields...)), map[*logical.Column]logical.Expr{}
	for i, param := range lambda.Params {
		members[param] = r.CallOf(logical.GetField.Function(), param.Type, zipped, expr.IntLiteral(i))
	}
	return r.Apply("transform", r.CallOf(zip, types.Array(zipped.Type), arrays...),
		&logical.Lambda{Params: []*logical.Column{zipped}, Body: logical.Substitute(lambda.Body, members)})
}

// keptValues is map_values for values that go into another map, and are no more nullable there.
var keptValues = sync.OnceValue(func() *logical.Function {
	values := mapPart("map_values", "", 1)
	values.Nulls = logical.Parts(func(args []types.Field) types.Type { return types.ArrayOf(args[0].Type.Part(1)) })
	return values.Function()
})

func resolveTransformKeys(r *expr.Request) logical.Expr {
	if !r.Takes(param.Map, param.Any) || lambda(r, 1) == nil {
		return expr.UntypedNull()
	}
	keys := r.Apply("map_values", r.Apply("transform_values", r.Args...))
	return r.Apply("map_from_arrays", keys, r.CallOf(keptValues(), types.Array(r.TypeOf(0).Part(1).Type), r.Args[0]))
}

// keyedZip is arrays_zip for a map's keys and the values at them.
var keyedZip = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "arrays_zip", Kernel: zipKernel, Traits: logical.Safe, Nulls: logical.Parts(keyedZipParts)}.Function()
})

func resolveMapZipWith(r *expr.Request) logical.Expr {
	if !r.Takes(param.Map, param.Map, param.Any) || lambda(r, 2) == nil {
		return expr.UntypedNull()
	}
	key, ok := commonKey(r.Rules(), r.TypeOf(0), r.TypeOf(1))
	if left, right := r.TypeOf(0).Fields[0].Type, r.TypeOf(1).Fields[0].Type; !ok {
		return r.Mismatch(diag.MapZipWithDiffTypes.With(r.ShownCall(), r.Written, left, right), "keys of %s and of %s do not go together", left, right)
	}
	rekeyed := func(i int) logical.Expr { return r.Cast(r.Args[i], types.Map(key, r.TypeOf(i).Fields[1].Type)) }
	lambda, a, b := lambda(r, 2), rekeyed(0), rekeyed(1)
	keys := r.Apply("array_union", r.Apply("map_keys", a), r.Apply("map_keys", b))
	valuesOf := func(m logical.Expr) logical.Expr {
		return r.CallOf(r.Builtin(valuesAt), types.Array(m.DataType().Fields[1].Type), m, keys)
	}
	return r.Apply("map_from_arrays", keys, zipWith(r, keyedZip(), lambda, keys, valuesOf(a), valuesOf(b)))
}

func lookUpValues(r *expr.Row, l *expr.ListBuilder) error {
	keys := &l.Sets[0]
	keys.Fill(r, 0)
	for at, end := r.Bounds(1); at < end && !r.StoppedAt(at); at++ {
		if found := keys.First(r.Elements(1), at); found >= 0 {
			l.Add(0, r.Vectors[0].Children[1], found)
		} else {
			l.AddNulls(0, 1)
		}
	}
	return nil
}
