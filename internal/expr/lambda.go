package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

const valuesAt = "values_at" // an array of a map's values for an array of keys

func lambdaFunctions() []function {
	sameType := func(t, _ types.Type) types.Type { return t }
	boolean := func(_, _ types.Type) types.Type { return types.Bool }
	return []function{
		{usage: "transform(array, x -> y)", summary: "The result for each element. (x, i) -> y also gets the position, from 0.",
			resolve: overElements(anArray, nil, func(_, y types.Type) types.Type { return types.Array(y) }),
			kernel:  collecting(replaceValues), traits: readsShared | takesNulls},
		{usage: "filter(array, x -> test)", summary: "The elements that pass. (x, i) -> test also gets the position, from 0.",
			resolve: overElements(anArray, &types.Bool, sameType), kernel: collecting(keepPassed), traits: readsShared | takesNulls},
		{usage: "exists(array, x -> test)", summary: "The tests of all the elements, joined by OR. Those after a true one are not computed.",
			resolve: overElements(anArray, &types.Bool, boolean), kernel: decidedBy(1), traits: readsShared | takesNulls | mayBeNull},
		{usage: "forall(array, x -> test)", summary: "The tests of all the elements, joined by AND. Those after a false one are not computed.",
			resolve: overElements(anArray, &types.Bool, boolean), kernel: decidedBy(0), traits: readsShared | takesNulls | mayBeNull},
		{usage: "aggregate(array, start, (sum, x) -> next[, sum -> result])", aliases: "reduce",
			summary: "The elements folded into one value, from the left.",
			resolve: resolveFold, kernel: foldKernel, traits: takesNulls | mayBeNull},
		{usage: "zip_with(a, b, (x, y) -> z)", summary: "The result for each pair of elements. The shorter array is padded with NULL.",
			resolve: resolveZipWith},
		{name: valuesAt, kernel: lists(lookUpValues), traits: internal | safe},
		{usage: "map_filter(map, (k, v) -> test)", summary: "The entries that pass.",
			resolve: overElements(aMap, &types.Bool, sameType), kernel: collecting(keepPassed), traits: readsShared | takesNulls},
		{usage: "transform_values(map, (k, v) -> w)", summary: "The map with a new value for each key.",
			resolve: overElements(aMap, nil, func(t, w types.Type) types.Type { return types.Map(t.Fields[0].Type, w) }),
			kernel:  collecting(replaceValues), traits: readsShared | takesNulls},
		{usage: "transform_keys(map, (k, v) -> j)", summary: "The map with a new key for each value.", resolve: resolveTransformKeys},
		{usage: "map_zip_with(a, b, (k, v, w) -> x)", summary: "The result for each key of either map. A value that is missing is NULL.",
			resolve: resolveMapZipWith},
	}
}

// LambdaParameters returns the types that a function offers to a lambda that follows the given arguments,
// and how many of them the lambda must take. It returns none where no lambda belongs.
func LambdaParameters(name string, before []logical.Expr) (offered []types.Type, least int) {
	f, given := lookup(name), logical.TypesOf(before)
	if f == nil {
		return nil, 0
	}
	is := func(i int, kind types.Kind) bool { return i < len(given) && given[i].Kind == kind }
	element := func(i int) types.Type { return given[i].Fields[0].Type }
	switch name, count := f.name, len(given); {
	case count == 1 && is(0, types.KindArray) && (name == "transform" || name == "filter"):
		return []types.Type{element(0), types.Int32}, 1
	case count == 1 && is(0, types.KindArray) && (name == "exists" || name == "forall"):
		return []types.Type{element(0)}, 1
	case count == 1 && is(0, types.KindMap) && (name == "map_filter" || name == "transform_values" || name == "transform_keys"):
		return types.Of(given[0].Fields), 2
	case count == 2 && is(0, types.KindArray) && is(1, types.KindArray) && name == "zip_with":
		return []types.Type{element(0), element(1)}, 2
	case count == 2 && is(0, types.KindMap) && is(1, types.KindMap) && name == "map_zip_with" && element(0).SameShape(element(1)):
		return []types.Type{element(0), given[0].Fields[1].Type, given[1].Fields[1].Type}, 3
	case count == 2 && is(0, types.KindArray) && name == "aggregate":
		return []types.Type{given[1], element(0)}, 2
	case count == 3 && name == "aggregate":
		return given[1:2], 1
	}
	return nil, 0
}

// lambda returns argument i, which must be a lambda, or nil. As it comes from the binder,
// a lambda has no captures yet and its body may use any column.
func (r *request) lambda(i int) *logical.Lambda {
	lambda, ok := r.args[i].(*logical.Lambda)
	if !ok {
		r.wrongType(i, "a lambda")
	}
	return lambda
}

// closedCall returns the call with its last argument, a lambda, followed by the columns that the lambda captures.
func (r *request) closedCall(result types.Type, params []*logical.Column, body logical.Expr) logical.Expr {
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
	return r.callOf(r.function.name, result, append(r.args, captured...)...)
}

// overElements is the signature of a function of a collection and a lambda, whose result must be of type wanted unless that is nil.
func overElements(collection *param, wanted *types.Type, result func(collection, body types.Type) types.Type) resolver {
	return checked(func(r *request) logical.Expr {
		lambda := r.lambda(1)
		if lambda == nil {
			return untypedNull()
		}
		body := lambda.Body
		if wanted != nil {
			body = r.lambdaResult(1, body, *wanted)
		}
		if r.function.name == "exists" && r.settings.TwoValuedExists {
			body = r.apply(logical.NullSafe, body, logical.Bool(true))
		}
		return r.closedCall(result(r.typeOf(0), body.DataType()), lambda.Params, body)
	}, collection, anything)
}

func (r *request) lambdaResult(i int, body logical.Expr, wanted types.Type) logical.Expr {
	if t := body.DataType(); t.Kind != types.KindNull && !t.SameShape(wanted) {
		return r.wrongType(i, "a lambda that gives "+wanted.String())
	}
	return r.cast(body, wanted)
}

func resolveFold(r *request) logical.Expr {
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
	return r.apply(logical.Case, r.apply(logical.IsNotNull, r.args[0]), finished)
}

func resolveZipWith(r *request) logical.Expr {
	if !r.takes(anArray, anArray, anything) || r.lambda(2) == nil {
		return untypedNull()
	}
	return r.zipWith(r.lambda(2), r.args[0], r.args[1])
}

// zipWith applies a lambda that has a parameter for each of some arrays.
func (r *request) zipWith(lambda *logical.Lambda, arrays ...logical.Expr) logical.Expr {
	fields := make([]types.Field, len(arrays))
	for i, param := range lambda.Params {
		fields[i] = types.Field{Name: param.Name, Type: param.Type}
	}
	zipped, members := logical.NewColumn("zipped", types.Struct(fields...)), map[*logical.Column]logical.Expr{}
	for i, param := range lambda.Params {
		members[param] = r.callOf(getField, param.Type, zipped, intLiteral(i))
	}
	return r.apply("transform", r.callOf("arrays_zip", types.Array(zipped.Type), arrays...),
		&logical.Lambda{Params: []*logical.Column{zipped}, Body: logical.Substitute(lambda.Body, members)})
}

func resolveTransformKeys(r *request) logical.Expr {
	if !r.takes(aMap, anything) || r.lambda(1) == nil {
		return untypedNull()
	}
	keys := r.apply("map_values", r.apply("transform_values", r.args...))
	return r.apply("map_from_arrays", keys, r.apply("map_values", r.args[0]))
}

func resolveMapZipWith(r *request) logical.Expr {
	if !r.takes(aMap, aMap, anything) || r.lambda(2) == nil {
		return untypedNull()
	}
	lambda, a, b := r.lambda(2), r.args[0], r.args[1]
	keys := r.apply("array_union", r.apply("map_keys", a), r.apply("map_keys", b))
	valuesOf := func(m logical.Expr) logical.Expr {
		return r.callOf(valuesAt, types.Array(m.DataType().Fields[1].Type), m, keys)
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
