package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// simplifyExpressions folds constants, and simplifies logic, conditionals, comparisons and casts.
func simplifyExpressions(o *optimizer, root logical.Node) logical.Node {
	s := &simplifier{optimizer: o, nulls: derive.NewNullability(o.settings)}
	s.visit = s.simplify
	return up(root, func(n logical.Node) logical.Node {
		s.node = n
		switch n := logical.MapExprs(n, s.visit).(type) {
		case *logical.Filter:
			return logical.MapExprs(n, func(e logical.Expr) logical.Expr { return nullAsFalse(o.settleSelfComparisons(e)) })
		case *logical.Join:
			return o.simplifyJoinCondition(n)
		case *logical.Aggregate:
			return s.simplifyCalls(n)
		default:
			return n
		}
	})
}

// simplifier simplifies the expressions of one node after another.
type simplifier struct {
	*optimizer
	node  logical.Node
	nulls *derive.Nullability
	visit func(logical.Expr) logical.Expr
}

func (s *simplifier) nullable(e logical.Expr) bool {
	return !s.nulls.Over(logical.Inputs(s.node)...).Of(e).NotNull
}

func (s *simplifier) simplify(e logical.Expr) logical.Expr {
	call, ok := e.(*logical.Call)
	switch {
	case !ok:
		return s.foldSubquery(logical.MapOperands(e, s.visit))
	case s.simplified[call]:
		return call
	case call.Op == logical.And || call.Op == logical.Or:
		// A whole chain is taken at once, as each link would look at all those before it.
		call = mapChain(call, s.visit)
	default:
		call = logical.MapOperands(call, s.visit).(*logical.Call)
	}
	if simpler := s.step(call); simpler != logical.Expr(call) {
		return s.simplify(simpler)
	}
	s.simplified[call] = true
	return call
}

func mapChain(call *logical.Call, f func(logical.Expr) logical.Expr) *logical.Call {
	return logical.MapOperands(call, func(operand logical.Expr) logical.Expr {
		if link, ok := logical.AsCall(operand, call.Op); ok {
			return mapChain(link, f)
		}
		return f(operand)
	}).(*logical.Call)
}

// step simplifies a call whose arguments are simple already.
func (s *simplifier) step(call *logical.Call) logical.Expr {
	if all(call.Args, isConstant) && expr.Foldable(call) {
		return expr.Folded(call, s.settings)
	}
	if slices.ContainsFunc(call.Args, isNull) && call.Op != logical.In && call.NullIntolerant() {
		return logical.Null(call.Type)
	}
	if pushed := s.pushIntoBranches(call); pushed != nil {
		return pushed
	}
	switch call.Op {
	case logical.And, logical.Or, logical.Not:
		return s.simplifyLogic(call)
	case logical.IsNull, logical.IsNotNull:
		if !s.nullable(call.Args[0]) {
			return logical.Bool(call.Op == logical.IsNotNull)
		}
	case logical.In:
		return s.simplifyIn(call)
	case logical.Case:
		return s.simplifyCase(call)
	case logical.Coalesce:
		return s.simplifyCoalesce(call)
	case logical.GetField, logical.Subscript, logical.Get:
		return s.simplifyExtraction(call)
	case logical.Add:
		return s.withoutIdentity(call, 0)
	case logical.Multiply:
		return s.withoutIdentity(call, 1)
	case logical.Cast:
		if call.Args[0].DataType().Equal(call.Type) {
			return call.Args[0]
		}
	}
	if isComparison(call.Op) {
		return s.simplifyComparison(call)
	}
	return call
}

// withoutIdentity drops an integer operand that changes nothing, so that a key keeps its buckets.
func (s *simplifier) withoutIdentity(call *logical.Call, identity int64) logical.Expr {
	for i, arg := range call.Args {
		literal, ok := arg.(*logical.Literal)
		if other := call.Args[1-i]; ok && s.features.DropIdentityOperands && call.Type.IsIntegral() && literal.Value.Int == identity && other.DataType().Equal(call.Type) {
			return other
		}
	}
	return call
}

func (s *simplifier) simplifyIn(in *logical.Call) logical.Expr {
	value, list := in.Args[0], s.distinct(in.Args[1:])
	switch {
	case len(list) > 0 && isNull(value):
		return logical.Null(in.Type)
	case len(list) == 1 && (isConstant(list[0]) || s.settings.Rules == conf.Auto) && len(value.DataType().Fields) == 0:
		return logical.Test(logical.Equal, value, list[0])
	case len(list) < len(in.Args)-1:
		in = withArgs(in, append([]logical.Expr{value}, list...))
	}
	return s.unwrapCastInList(in)
}

func (s *simplifier) simplifyCoalesce(call *logical.Call) logical.Expr {
	args := keeping(call.Args, func(arg logical.Expr) bool { return !isNull(arg) })
	if last := slices.IndexFunc(args, func(arg logical.Expr) bool { return !s.nullable(arg) }); last >= 0 {
		args = args[:last+1]
	}
	switch len(args) {
	case 1:
		return args[0]
	case 0, len(call.Args):
		return call
	}
	return withArgs(call, args)
}

// simplifyCalls counts rows in place of values that are never NULL, and drops a DISTINCT that makes no difference.
func (s *simplifier) simplifyCalls(a *logical.Aggregate) logical.Node {
	calls := slices.Clone(a.Calls)
	changed := false
	for i, call := range calls {
		switch {
		case call.Op == logical.Count && !call.Distinct && len(call.Args) > 0 && !slices.ContainsFunc(call.Args, s.nullable):
			calls[i].Args, changed = nil, true
		case call.Distinct && (call.Op == logical.Min || call.Op == logical.Max):
			calls[i].Distinct, changed = false, true
		}
	}
	if !changed {
		return a
	}
	return &logical.Aggregate{Input: a.Input, Keys: a.Keys, Calls: calls}
}

func withArgs(call *logical.Call, args []logical.Expr) *logical.Call {
	return logical.Edited(call, func(c *logical.Call) { c.Args = args })
}

func isConstant(e logical.Expr) bool {
	_, ok := e.(*logical.Literal)
	return ok
}

func isNull(e logical.Expr) bool {
	literal, ok := e.(*logical.Literal)
	return ok && literal.Value.Null
}

// isLiteral reports whether a boolean expression is the literal TRUE or FALSE.
func isLiteral(e logical.Expr, value bool) bool {
	literal, ok := e.(*logical.Literal)
	return ok && !literal.Value.Null && (literal.Value.Int != 0) == value
}
