package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// simplifyCase drops the branches of a CASE that are never taken, and those that make no difference.
func (s *simplifier) simplifyCase(call *logical.Call) logical.Expr {
	var branches []logical.Expr
	otherwise := call.Args[len(call.Args)-1]
	for i := 0; i+1 < len(call.Args); i += 2 {
		when, then := nullAsFalse(call.Args[i]), call.Args[i+1]
		if isLiteral(when, true) {
			otherwise = then
			break
		}
		if !isConstant(when) {
			branches = append(branches, when, then)
		}
	}
	args := append(branches, otherwise)
	alike := func(result logical.Expr) bool { return logical.SameExpr(result, otherwise) }
	switch {
	case len(branches) == 0 || all(results(args), alike) && s.deterministic(call):
		return otherwise
	case !slices.Equal(args, call.Args):
		return withArgs(call, args)
	case len(branches) == 2 && call.Type.Kind == types.KindBool && s.features.CaseAsLogic:
		return s.caseAsLogic(call)
	}
	return call
}

// caseAsLogic spells a CASE with one condition and two truth values as that condition.
func (s *simplifier) caseAsLogic(call *logical.Call) logical.Expr {
	holds, then, otherwise := logical.Test(logical.NullSafe, call.Args[0], logical.Bool(true)), call.Args[1], call.Args[2]
	switch {
	case isLiteral(then, true) && isLiteral(otherwise, false):
		return holds
	case isLiteral(then, false) && isLiteral(otherwise, true):
		return logical.Test(logical.Not, holds)
	}
	return call
}

// isResult reports whether the argument of a CASE at position i is one of its results, and not a condition.
func isResult(args []logical.Expr, i int) bool { return i%2 == 1 || i == len(args)-1 }

func results(args []logical.Expr) []logical.Expr {
	var list []logical.Expr
	for i, arg := range args {
		if isResult(args, i) {
			list = append(list, arg)
		}
	}
	return list
}

// mapResults returns a CASE of type t with f applied to each result, and call itself if none changed.
func mapResults(call *logical.Call, t types.Type, f func(logical.Expr) logical.Expr) *logical.Call {
	args := slices.Clone(call.Args)
	for i, arg := range args {
		if isResult(args, i) {
			args[i] = f(arg)
		}
	}
	if slices.Equal(args, call.Args) {
		return call
	}
	return &logical.Call{Function: logical.Case.Function(), Args: args, Type: t, Pos: call.Pos}
}

// pushIntoBranches moves an operator whose other operand is a literal into a CASE whose results, bar one, are literals too,
// where it folds. It returns nil for any other call.
func (s *simplifier) pushIntoBranches(call *logical.Call) logical.Expr {
	switch call.Op {
	case logical.GetField: // under every rule set, since it spares the other fields
	case logical.Cast, logical.IsNull, logical.IsNotNull,
		logical.Add, logical.Subtract, logical.Multiply, logical.Divide, logical.Remainder, logical.Abs, logical.Like:
		if !s.features.PushIntoBranches {
			return nil
		}
	default:
		if !isComparison(call.Op) || !s.features.PushIntoBranches {
			return nil
		}
	}
	for i, arg := range call.Args {
		choice, ok := logical.AsCall(arg, logical.Case)
		if !ok || countVariables(call.Args) > 1 || countVariables(results(choice.Args)) > 1 || nestsDeeper(choice, maxPushedDepth) {
			continue
		}
		return mapResults(choice, call.Type, func(result logical.Expr) logical.Expr {
			return withArgs(call, slices.Replace(slices.Clone(call.Args), i, i+1, result))
		})
	}
	return nil
}

// maxPushedDepth stops each operator in a nest of CASEs from being copied into all those inside it.
const maxPushedDepth = 8

// nestsDeeper reports whether e is a CASE with more than depth others inside each other's results.
func nestsDeeper(e logical.Expr, depth int) bool {
	choice, ok := logical.AsCall(e, logical.Case)
	return ok && (depth < 0 || slices.ContainsFunc(results(choice.Args), func(result logical.Expr) bool { return nestsDeeper(result, depth-1) }))
}

func countVariables(exprs []logical.Expr) int { return len(exprs) - len(keeping(exprs, isConstant)) }
