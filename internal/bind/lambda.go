package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) offeredToLambda(call *syntax.Call, before []logical.Expr) (offered []types.Type, least int) {
	if f := b.env.Functions.Scalar(call.Name); f != nil && f.Lambda != nil {
		return f.Lambda(coerce.Rules{ANSI: b.settings.ANSI}, logical.TypesOf(before))
	}
	return nil, 0
}

// inPlaceOfLambda returns an argument as it is, or where a lambda belongs, as one that ignores its parameters.
func (b *binder) inPlaceOfLambda(arg logical.Expr, call *syntax.Call, before []logical.Expr) logical.Expr {
	offered, least := b.offeredToLambda(call, before)
	if offered == nil || !fitsLambda(arg) {
		return arg
	}
	lambda := &logical.Lambda{Body: arg}
	for _, t := range offered[:least] {
		lambda.Params = append(lambda.Params, logical.NewColumn("_", t))
	}
	return lambda
}

func isDraw(e logical.Expr) bool {
	_, ok := logical.AsCall(e, logical.Draw)
	return ok
}

func fitsLambda(body logical.Expr) bool {
	return !logical.HasSubquery(body) && expr.Deterministic(body)
}

// lambda binds an argument of call that follows the arguments before, which give its parameters their types.
func (b *binder) lambda(lambda *syntax.Lambda, call *syntax.Call, before []logical.Expr, s *scope) (logical.Expr, error) {
	offered, least := b.offeredToLambda(call, before)
	if b.env.Review != nil && (slices.ContainsFunc(before, hasUnknownType) || b.isUnknown(call)) {
		offered, least = slices.Repeat([]types.Type{types.Unknown}, len(lambda.Params)), 0
	}
	switch count := len(lambda.Params); {
	case offered == nil:
		return nil, b.raise(lambda, diag.LambdaOutsideFunction.With(call.Name), "a lambda is not supported in this place of %s, or after arguments of these types", call.Name)
	case count < least || count > len(offered):
		return nil, b.raise(lambda, diag.LambdaArityMismatch.With(count, len(offered)), "%s cannot give its lambda %d values", call.Name, count)
	}
	names := identNames(lambda.Params)
	params := make([]*logical.Column, len(names))
	for i, name := range names {
		if b.indexOf(names, name) < i {
			return nil, b.raise(lambda.Params[i], diag.LambdaDuplicateNames.With(names, "spark.sql.caseSensitive"), "the lambda has two parameters called %s", name)
		}
		params[i] = logical.NewColumn(name, offered[i])
	}
	inner := *s
	inner.before = slices.Insert(slices.Clone(s.before), 0, slotsOf("", params))
	inner.windows = false
	body, err := b.expr(lambda.Body, &inner)
	switch {
	case err != nil:
	case logical.HasSubquery(body):
		err = b.raise(lambda, diag.SubqueryInLambda.With(), "a subquery cannot be inside a lambda")
	case expr.Seeded(body) && call.Name != "transform" && call.Name != "filter": // the others take the elements in another order than Spark
		err = b.errorf(lambda, "a random value with a seed is not supported inside the lambda of %s", call.Name)
	case logical.ContainsExpr(body, isDraw):
		err = b.errorf(lambda, "a random argument of a SQL function inside a lambda is not supported")
	}
	return &logical.Lambda{Params: params, Body: body}, err
}
