package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

const valuesAt = "values_at" // an array of a map's values for an array of keys

func lambdaFunctions() []Scalar {
	sameType := func(t, _ types.Type) types.Type { return t }
	boolean := func(_, _ types.Type) types.Type { return types.Bool }
	return []Scalar{
		{usage: "transform(array, x -> y)", summary: "The result for each element. (x, i) -> y also gets the position, from 0.",
			resolve: overElements(anArray, nil, func(_, y types.Type) types.Type { return types.Array(y) }),
			Lambda:  elementAndPosition, kernel: collecting(replaceValues), traits: logical.ReadsShared | logical.TakesNulls},
		{usage: "filter(array, x -> test)", summary: "The elements that pass. (x, i) -> test also gets the position, from 0.",
			resolve: overElements(anArray, &types.Bool, sameType), Lambda: elementAndPosition,
			kernel: collecting(keepPassed), traits: logical.ReadsShared | logical.TakesNulls},
		{usage: "exists(array, x -> test)", summary: "The tests of all the elements, joined by OR. Those after a true one are not computed.",
			resolve: overElements(anArray, &types.Bool, boolean), Lambda: elementAlone,
			kernel: decidedBy(1), traits: logical.ReadsShared | logical.TakesNulls | logical.MayBeNull},
		{usage: "forall(array, x -> test)", summary: "The tests of all the elements, joined by AND. Those after a false one are not computed.",
			resolve: overElements(anArray, &types.Bool, boolean), Lambda: elementAlone,
			kernel: decidedBy(0), traits: logical.ReadsShared | logical.TakesNulls | logical.MayBeNull},
		{usage: "aggregate(array, start, (sum, x) -> next[, sum -> result])", aliases: "reduce",
			summary: "The elements folded into one value, from the left.",
			resolve: resolveFold, Lambda: sumAndElement, evaluation: decidedByFirst(1), kernel: foldKernel, traits: logical.TakesNulls | logical.MayBeNull},
		{usage: "zip_with(a, b, (x, y) -> z)", summary: "The result for each pair of elements. The shorter array is padded with NULL.",
			resolve: resolveZipWith, Lambda: elementOfEach},
		{name: valuesAt, kernel: lists(lookUpValues), traits: logical.Safe},
		{usage: "map_filter(map, (k, v) -> test)", summary: "The entries that pass.",
			resolve: overElements(aMap, &types.Bool, sameType), Lambda: keyAndValue,
			kernel: collecting(keepPassed), traits: logical.ReadsShared | logical.TakesNulls},
		{usage: "transform_values(map, (k, v) -> w)", summary: "The map with a new value for each key.",
			resolve: overElements(aMap, nil, func(t, w types.Type) types.Type { return types.Map(t.Fields[0].Type, w) }),
			Lambda:  keyAndValue, kernel: collecting(replaceValues), traits: logical.ReadsShared | logical.TakesNulls},
		{usage: "transform_keys(map, (k, v) -> j)", summary: "The map with a new key for each value.", resolve: resolveTransformKeys, Lambda: keyAndValue},
		{usage: "map_zip_with(a, b, (k, v, w) -> x)", summary: "The result for each key of either map. A value that is missing is NULL.",
			resolve: resolveMapZipWith, Lambda: keyAndValues},
	}
}

func hasKinds(given []types.Type, kinds ...types.Kind) bool {
	return slices.EqualFunc(given, kinds, func(t types.Type, kind types.Kind) bool { return t.Kind == kind })
}

func elementAlone(given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindArray) {
		return nil, 0
	}
	return types.Of(given[0].Fields), 1
}

func elementAndPosition(given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindArray) {
		return nil, 0
	}
	return []types.Type{given[0].Fields[0].Type, types.Int32}, 1
}

func elementOfEach(given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindArray, types.KindArray) {
		return nil, 0
	}
	return []types.Type{given[0].Fields[0].Type, given[1].Fields[0].Type}, 2
}

func keyAndValue(given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindMap) {
		return nil, 0
	}
	return types.Of(given[0].Fields), 2
}

func keyAndValues(given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindMap, types.KindMap) || !given[0].Fields[0].Type.SameShape(given[1].Fields[0].Type) {
		return nil, 0
	}
	return append(types.Of(given[0].Fields), given[1].Fields[1].Type), 3
}

// sumAndElement offers the sum alone to the last lambda of aggregate.
func sumAndElement(given []types.Type) ([]types.Type, int) {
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
func (r *Request) lambda(i int) *logical.Lambda {
	lambda, ok := r.args[i].(*logical.Lambda)
	if !ok {
		r.wrongType(i, "a lambda")
	}
	return lambda
}

// closedCall returns the call with its last argument, a lambda, followed by the columns that the lambda captures.
func (r *Request) closedCall(result types.Type, params []*logical.Column, body logical.Expr) logical.Expr {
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
	r.args[len(r.args)-1] = lambda
	return r.callOf(r.function, result, append(r.args, captured...)...)
}

// overElements is the signature of a function of a collection and a lambda, whose result must be of type wanted unless that is nil.
func overElements(collection *param, wanted *types.Type, result func(collection, body types.Type) types.Type) resolver {
	return checked(func(r *Request) logical.Expr {
		lambda := r.lambda(1)
		if lambda == nil {
			return untypedNull()
		}
		body := lambda.Body
		if wanted != nil {
			body = r.lambdaResult(1, body, *wanted)
		}
		if r.function.Name == "exists" && r.settings.TwoValuedExists {
			body = r.apply("<=>", body, logical.Bool(true))
		}
		return r.closedCall(result(r.typeOf(0), body.DataType()), lambda.Params, body)
	}, collection, anything)
}

func (r *Request) lambdaResult(i int, body logical.Expr, wanted types.Type) logical.Expr {
	if t := body.DataType(); t.Kind != types.KindNull && !t.SameShape(wanted) {
		return r.wrongType(i, "a lambda that gives "+wanted.String())
	}
	return r.cast(body, wanted)
}

func resolveFold(r *Request) logical.Expr {
	if !r.takes(anArray, anything, anything, anything.maybe()) {
		return untypedNull()
	}
	merge, last := r.lambda(2), r.lambda(len(r.args)-1)
	if r.err != nil {
		return untypedNull()
	}
	r.args = r.args[:3]
	folded := r.closedCall(r.typeOf(1), merge.Params, r.lambdaResult(2, merge.Body, r.typeOf(1)))
	if last == merge {
		return folded
	}
	finished := logical.Substitute(last.Body, map[*logical.Column]logical.Expr{last.Params[0]: folded})
	return r.apply("case", r.apply("isnotnull", r.args[0]), finished)
}

func resolveZipWith(r *Request) logical.Expr {
	if !r.takes(anArray, anArray, anything) || r.lambda(2) == nil {
		return untypedNull()
	}
	return r.zipWith(r.lambda(2), r.args[0], r.args[1])
}

// zipWith applies a lambda that has a parameter for each of some arrays.
func (r *Request) zipWith(lambda *logical.Lambda, arrays ...logical.Expr) logical.Expr {
	fields := make([]types.Field, len(arrays))
	for i, param := range lambda.Params {
		fields[i] = types.Field{Name: param.Name, Type: param.Type}
	}
	zipped, members := logical.NewColumn("zipped", types.Struct(fields...)), map[*logical.Column]logical.Expr{}
	for i, param := range lambda.Params {
		members[param] = r.callOf(logical.GetField.Function(), param.Type, zipped, intLiteral(i))
	}
	return r.apply("transform", r.callOf(r.builtin("arrays_zip"), types.Array(zipped.Type), arrays...),
		&logical.Lambda{Params: []*logical.Column{zipped}, Body: logical.Substitute(lambda.Body, members)})
}

func resolveTransformKeys(r *Request) logical.Expr {
	if !r.takes(aMap, anything) || r.lambda(1) == nil {
		return untypedNull()
	}
	keys := r.apply("map_values", r.apply("transform_values", r.args...))
	return r.apply("map_from_arrays", keys, r.apply("map_values", r.args[0]))
}

func resolveMapZipWith(r *Request) logical.Expr {
	if !r.takes(aMap, aMap, anything) || r.lambda(2) == nil {
		return untypedNull()
	}
	lambda, a, b := r.lambda(2), r.args[0], r.args[1]
	keys := r.apply("array_union", r.apply("map_keys", a), r.apply("map_keys", b))
	valuesOf := func(m logical.Expr) logical.Expr {
		return r.callOf(r.builtin(valuesAt), types.Array(m.DataType().Fields[1].Type), m, keys)
	}
	return r.apply("map_from_arrays", keys, r.zipWith(lambda, keys, valuesOf(a), valuesOf(b)))
}

func lookUpValues(r *row, l *listBuilder) error {
	keys := &l.sets[0]
	keys.fill(r, 0)
	for at, end := r.bounds(1); at < end && !r.stoppedAt(at); at++ {
		if found := keys.first(r.elements(1), at); found >= 0 {
			l.add(0, r.args[0].Children[1], found)
		} else {
			l.addNulls(0, 1)
		}
	}
	return nil
}
