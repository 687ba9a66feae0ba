package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// simplifyLogic simplifies an AND, an OR or a NOT by rules that hold with NULL too.
func (o *optimizer) simplifyLogic(e logical.Expr) logical.Expr {
	switch call, _ := e.(*logical.Call); {
	case call == nil:
	case call.Op == logical.Not:
		return negated(call)
	case call.Op == logical.And:
		return o.simplifyChain(call, conjunction, disjunction)
	case call.Op == logical.Or:
		return o.simplifyChain(call, disjunction, conjunction)
	}
	return e
}

// connective is AND or OR.
type connective struct {
	split   func(logical.Expr) []logical.Expr
	combine func(...logical.Expr) logical.Expr
	// neutral is the literal that can be left out. The other one settles the whole.
	neutral bool
}

var (
	conjunction = connective{logical.Conjuncts, logical.AllOf, true}
	disjunction = connective{logical.Disjuncts, logical.AnyOf, false}
)

func (o *optimizer) simplifyChain(chain *logical.Call, own, dual connective) logical.Expr {
	parts := own.split(chain)
	if slices.ContainsFunc(parts, func(part logical.Expr) bool { return isLiteral(part, !own.neutral) }) {
		return logical.Bool(!own.neutral)
	}
	kept := o.distinct(keeping(parts, func(part logical.Expr) bool { return !isLiteral(part, own.neutral) }))
	if len(kept) == 0 {
		return logical.Bool(own.neutral)
	}
	if len(kept) < len(parts) {
		return own.combine(kept...)
	}
	if factored := o.factor(parts, own, dual); factored != nil {
		return factored
	}
	return o.settleOpposites(chain, own)
}

// settleOpposites decides x AND NOT x, and x OR NOT x. Like Spark, it sees only the two operands of one operator.
func (o *optimizer) settleOpposites(link *logical.Call, own connective) logical.Expr {
	a, b := link.Args[0], link.Args[1]
	if o.areOpposites(a, b) || o.areOpposites(b, a) {
		return unlessNull(a, !own.neutral)
	}
	return logical.MapOperands(link, func(operand logical.Expr) logical.Expr {
		if inner, ok := logical.AsCall(operand, link.Op); ok {
			return o.settleOpposites(inner, own)
		}
		return operand
	})
}

func (o *optimizer) areOpposites(a, b logical.Expr) bool {
	call, ok := a.(*logical.Call)
	if ok && call.Op == logical.Not {
		return o.ids.of(call.Args[0]) == o.ids.of(b) && o.deterministic(b)
	}
	other, isCall := b.(*logical.Call)
	return ok && isCall && isComparison(call.Op) && other.Op == opposite(call.Op) &&
		slices.EqualFunc(call.Args, other.Args, logical.SameExpr) && o.deterministic(b)
}

// factor takes out what all parts share: (a AND b) OR (a AND c) is a AND (b OR c). It returns nil if they share nothing.
func (o *optimizer) factor(parts []logical.Expr, own, dual connective) logical.Expr {
	common := keeping(dual.split(parts[0]), o.deterministic)
	for _, part := range parts[1:] {
		if common = keeping(common, o.newSet(dual.split(part)).has); len(common) == 0 {
			return nil
		}
	}
	shared := o.newSet(common)
	rests := make([]logical.Expr, len(parts))
	for i, part := range parts {
		_, rest := partition(dual.split(part), shared.has)
		if len(rest) == 0 {
			return dual.combine(common...)
		}
		rests[i] = dual.combine(rest...)
	}
	return dual.combine(dual.combine(common...), own.combine(rests...))
}

// negated moves a NOT inwards.
func negated(not *logical.Call) logical.Expr {
	inner, ok := not.Args[0].(*logical.Call)
	if !ok {
		return not
	}
	switch inner.Op {
	case logical.Not:
		return inner.Args[0]
	case logical.And:
		return logical.AnyOf(logical.Test(logical.Not, inner.Args[0]), logical.Test(logical.Not, inner.Args[1]))
	case logical.Or:
		return logical.AllOf(logical.Test(logical.Not, inner.Args[0]), logical.Test(logical.Not, inner.Args[1]))
	}
	if op := opposite(inner.Op); op != logical.NoOp {
		return logical.Test(op, inner.Args...)
	}
	return not
}

// opposite returns the test that is the NOT of op, or NoOp if there is none.
func opposite(op logical.Op) logical.Op {
	switch op {
	case logical.Less:
		return logical.GreaterEqual
	case logical.LessEqual:
		return logical.Greater
	case logical.Greater:
		return logical.LessEqual
	case logical.GreaterEqual:
		return logical.Less
	case logical.IsNull:
		return logical.IsNotNull
	case logical.IsNotNull:
		return logical.IsNull
	}
	return logical.NoOp
}

// nullAsFalse simplifies a condition that only has to tell true from the rest.
func nullAsFalse(e logical.Expr) logical.Expr {
	if isNull(e) {
		return logical.Bool(false)
	}
	switch call, _ := e.(*logical.Call); {
	case call == nil:
	case call.Op == logical.And || call.Op == logical.Or:
		return logical.MapOperands(call, nullAsFalse)
	case call.Op == logical.Case:
		return mapResults(call, call.Type, nullAsFalse)
	case call.Op == logical.Not:
		if in, ok := logical.AsCall(call.Args[0], logical.In); ok && slices.ContainsFunc(in.Args, isNull) {
			return logical.Bool(false)
		}
	}
	return e
}

// simplifyJoinCondition also finds the equality in a = b OR (a IS NULL AND b IS NULL).
func (o *optimizer) simplifyJoinCondition(j *logical.Join) logical.Node {
	var visit func(logical.Expr) logical.Expr
	visit = func(e logical.Expr) logical.Expr {
		if and, ok := logical.AsCall(e, logical.And); ok {
			return logical.MapOperands(and, visit)
		}
		if or, ok := logical.AsCall(e, logical.Or); ok && o.features.FindNullSafeKeys {
			for i, arg := range or.Args {
				if equal, ok := logical.AsCall(arg, logical.Equal); ok && o.deterministic(equal) {
					bothNull := logical.AllOf(logical.Test(logical.IsNull, equal.Args[0]), logical.Test(logical.IsNull, equal.Args[1]))
					if o.ids.of(bothNull) == o.ids.of(or.Args[1-i]) {
						return logical.Test(logical.NullSafe, equal.Args...)
					}
				}
			}
		}
		return nullAsFalse(e)
	}
	return logical.MapExprs(j, visit)
}
