package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// In a Review, a call of an unknown function has the type types.Unknown, which fits anywhere. So has whatever is computed
// from such a value, but for a test and a CAST.

// admitsUnknown reports whether a call is opaque, given the function that CREATE FUNCTION has made of its name, or nil.
func (b *binder) admitsUnknown(call *syntax.Call, made *catalog.Function) bool {
	name := call.Unqualified()
	switch {
	case b.env.Review == nil:
		return false
	case made != nil:
		return made.Class != ""
	case b.env.Functions.Lookup(name) != nil || HasBuiltin(nil, name, false):
		return false
	}
	b.env.Review.Undeclared(call.FullName().String())
	return true
}

func (b *binder) unknownValue(f *logical.Function, at placed, args ...logical.Expr) *logical.Call {
	return &logical.Call{Function: f, Args: args, Type: types.Unknown, Pos: b.pos(at)}
}

func hasUnknownType(e logical.Expr) bool { return e != nil && e.DataType().HasUnknown() }

// opaqueCall binds a call of an unknown function. Unless its form shows otherwise it is taken for a scalar one,
// until a GROUP BY has no other way to read it.
func (b *binder) opaqueCall(call *syntax.Call, s *scope) (logical.Expr, error) {
	name, plain := call.FullName().String(), withPlainArguments(call)
	function := aggregates.Of(opaque.Aggregate(b.env.Functions, name))
	switch {
	case call.Over != nil:
		return b.windowCall(plain, function, s)
	case b.checkScalarForm(call) != nil:
		return b.aggregateCall(plain, function, s)
	}
	args, err := b.arguments(plain, s)
	args = b.withoutLambdas(args, call)
	return b.unknownValue(opaque.Scalar(b.env.Functions, name), call, args...), err
}

func withPlainArguments(call *syntax.Call) *syntax.Call {
	plain := *call
	plain.Args = slices.Clone(call.Args)
	for i, arg := range plain.Args {
		if named, ok := arg.(*syntax.NamedArgument); ok {
			plain.Args[i] = named.Value
		}
	}
	return &plain
}

// overUnknown returns what stands for a known function of unknown operands, or nil if the call is an ordinary one.
// Resolved is what the registry made of it, or nil.
func (b *binder) overUnknown(at placed, name string, args []logical.Expr, resolved logical.Expr) logical.Expr {
	hidesUnknown := func(e logical.Expr) bool {
		lambda, ok := e.(*logical.Lambda)
		return ok && opaque.In(lambda.Body)
	}
	if !slices.ContainsFunc(args, hidesUnknown) {
		call, isCall := resolved.(*logical.Call)
		if !slices.ContainsFunc(args, hasUnknownType) || isCall && (call.Op == logical.MakeStruct || isTest(call)) {
			return nil
		}
	}
	return b.unknownValue(opaque.Derived(b.env.Functions, name), at, b.withoutLambdas(args, at)...)
}

func (b *binder) withoutLambdas(args []logical.Expr, at placed) (operands []logical.Expr) {
	for _, arg := range args {
		if lambda, ok := arg.(*logical.Lambda); ok {
			arg = b.withoutParameters(lambda, at)
		}
		operands = append(operands, arg)
	}
	return operands
}

func isTest(call *logical.Call) bool {
	return call.Type.Kind == types.KindBool && call.Op.IsPrimitive()
}

// withoutParameters returns a lambda's body as an expression that shows what it depends on.
func (b *binder) withoutParameters(lambda *logical.Lambda, at placed) logical.Expr {
	blanks := map[*logical.Column]logical.Expr{}
	for _, parameter := range lambda.Params {
		blanks[parameter] = &logical.Call{Function: opaque.Derived(b.env.Functions, ""), Type: parameter.Type, Pos: b.pos(at)}
	}
	return logical.Substitute(lambda.Body, blanks)
}
