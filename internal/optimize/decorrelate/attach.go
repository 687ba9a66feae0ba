package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// attacher replaces one family of subqueries with columns that joins supply.
type attacher struct {
	failure
	// claims reports whether e is a subquery of the family, or one under a NOT.
	claims func(e logical.Expr) bool
	// attach joins the claimed e to input, and returns what replaces e.
	attach func(input logical.Node, e logical.Expr) (logical.Node, logical.Expr)
}

func (a *attacher) occursIn(e logical.Expr) bool { return logical.ContainsExpr(e, a.claims) }

// node rewrites the subqueries of n itself.
func (a *attacher) node(n logical.Node) logical.Node {
	if !slices.ContainsFunc(logical.Exprs(n), a.occursIn) {
		return n
	}
	if join, ok := n.(*logical.Join); ok {
		return narrow(a.join(join), n.Output())
	}
	input := &attachments{plan: logical.Inputs(n)[0]}
	rewritten := logical.MapExprs(n, func(e logical.Expr) logical.Expr {
		return a.replace(e, func(logical.Expr) *attachments { return input })
	})
	return narrow(logical.WithInput(rewritten, input.plan), n.Output())
}

// join attaches each subquery of a join's condition to the side whose columns it uses.
func (a *attacher) join(j *logical.Join) logical.Node {
	left, right := &attachments{plan: j.Left}, &attachments{plan: j.Right}
	usesBoth := func(e logical.Expr) bool {
		return a.claims(e) && overlaps(logical.ColumnsIn(e), j.Left.Output()) && overlaps(logical.ColumnsIn(e), j.Right.Output())
	}
	var condition, above []logical.Expr
	for _, part := range logical.Conjuncts(j.Condition) {
		if logical.ContainsExpr(part, usesBoth) {
			above = append(above, part)
			continue
		}
		condition = append(condition, a.replace(part, func(e logical.Expr) *attachments {
			if overlaps(logical.ColumnsIn(e), right.plan.Output()) {
				return right
			}
			return left
		}))
	}
	if len(above) > 0 && j.Type != joinselect.Inner && j.Type != joinselect.Cross {
		a.unsupported(j.Origin.Pos, "a subquery that uses both sides of a "+j.Type.String()+" join in its condition")
		return j
	}
	return a.node(filter(logical.Edited(j, func(j *logical.Join) {
		j.Left, j.Right, j.Condition = left.plan, right.plan, logical.AllOf(condition...)
	}), above))
}

// attachments is a plan and the subqueries that have been joined to it.
type attachments struct {
	plan             logical.Node
	subqueries, uses []logical.Expr
}

// replace rewrites the claimed parts of e, joining each to the plan that target picks.
func (a *attacher) replace(e logical.Expr, target func(logical.Expr) *attachments) logical.Expr {
	inOperands := func(e logical.Expr) logical.Expr {
		return logical.MapOperands(e, func(operand logical.Expr) logical.Expr { return a.replace(operand, target) })
	}
	if !a.claims(e) {
		return inOperands(e)
	}
	to := target(e)
	// BETWEEN and simple CASE spell one subquery several times.
	if i := slices.IndexFunc(to.subqueries, func(done logical.Expr) bool { return sameSubquery(done, e) }); i >= 0 {
		return to.uses[i]
	}
	to.subqueries, to.uses = append(to.subqueries, e), append(to.uses, nil)
	slot := len(to.uses) - 1
	if not, ok := logical.AsCall(e, logical.Not); ok {
		e = logical.Test(logical.Not, inOperands(not.Args[0]))
	} else {
		e = inOperands(e)
	}
	plan, use := a.attach(to.plan, e)
	to.plan, to.uses[slot] = plan, use
	return use
}

// sameSubquery reports whether a and b are copies of one scalar subquery, applied to the same values.
func sameSubquery(a, b logical.Expr) bool {
	x, isX := a.(*logical.Subquery)
	y, isY := b.(*logical.Subquery)
	return isX && isY && x.Kind == logical.ScalarSubquery && x.Plan.Output()[0] == y.Plan.Output()[0] && x.Pos == y.Pos &&
		slices.EqualFunc(logical.Operands(x), logical.Operands(y), logical.SameExpr)
}

// joinTo joins a copy of the subquery's plan to input, on its own conditions.
// A copy is needed because rewrites repeat expressions, and a plan must define each column once.
func joinTo(input logical.Node, s *logical.Subquery, joinType joinselect.JoinType, construct string) *logical.Join {
	plan, renamed := logical.Clone(s.Plan)
	return &logical.Join{
		Left: input, Right: fillDomains(plan, s.Domain, input), Type: joinType,
		Condition:  logical.Substitute(logical.AllOf(s.Conditions...), renamed),
		RightHints: s.Hint,
		Origin:     logical.Origin{Pos: s.Pos, Construct: construct, Notes: s.Notes},
	}
}

func isSubquery(e logical.Expr) bool {
	_, ok := e.(*logical.Subquery)
	return ok
}
