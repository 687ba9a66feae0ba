package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Older versions of Spark never restore the empty groups of a subquery. This file finds where their plan has the right rows all the same.

// emptyGroupIsIdle reports whether the subquery has the same effect without the row that its aggregate yields for no input.
func (p *puller) emptyGroupIsIdle(s *logical.Subquery, at use) bool {
	row, known := p.rowWithoutInput(s.Plan)
	switch {
	case !known:
		return false
	case row == nil:
		return true
	case s.Kind == logical.ScalarSubquery, s.Kind == logical.InSubquery && at == asFilter:
		return slices.ContainsFunc(s.Plan.Output(), func(c *logical.Column) bool { return isNull(row[c]) })
	}
	return false
}

// rowWithoutInput takes a plan that ends in its only aggregate without keys, and returns its columns' values
// when that has no input. They are nil if a filter is sure to drop the row.
func (p *puller) rowWithoutInput(n logical.Node) (row map[*logical.Column]logical.Expr, known bool) {
	var items []logical.Item
	switch n := n.(type) {
	case *logical.Aggregate:
		if len(n.Keys) == 0 {
			return emptyGroup(n), !hasCorrelatedTotal(n.Input)
		}
		if items = n.Keys; !isDistinct(n) {
			return nil, false
		}
	case *logical.Project:
		items = n.Items
	case *logical.Filter, *logical.Sort:
		items = logical.PassThrough(n.Output())
	default:
		return nil, false
	}
	input, known := p.rowWithoutInput(logical.Inputs(n)[0])
	if !known || input == nil {
		return nil, known
	}
	if where, ok := n.(*logical.Filter); ok && slices.ContainsFunc(logical.Conjuncts(logical.Substitute(where.Condition, input)), p.isNeverTrue) {
		return nil, true
	}
	row = map[*logical.Column]logical.Expr{}
	for _, item := range items {
		row[item.Column] = p.folded(logical.Substitute(item.Expr, input))
	}
	return row, true
}

// folded computes what it can of e.
func (p *puller) folded(e logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		call, ok := part.(*logical.Call)
		switch {
		case ok && expr.Foldable(call):
			return expr.Folded(call, p.settings)
		case ok && call.Op != logical.In && call.NullIntolerant() && slices.ContainsFunc(call.Args, isNull):
			return logical.Null(call.Type)
		}
		return part
	})
}

func isNull(e logical.Expr) bool {
	literal, ok := e.(*logical.Literal)
	return ok && literal.Value.Null
}

func (p *puller) isNeverTrue(condition logical.Expr) bool {
	literal, ok := p.folded(condition).(*logical.Literal)
	return ok && (literal.Value.Null || literal.Value.Int == 0)
}

// havingAsCase makes a scalar subquery yield NULL where its HAVING would leave no row, so that it ends in its aggregate.
func havingAsCase(plan logical.Node) logical.Node {
	value, source := firstColumn(plan)
	having, ok := source.(*logical.Filter)
	if !ok {
		return plan
	}
	if aggregate, ok := underProjections(having.Input).(*logical.Aggregate); !ok || len(aggregate.Keys) > 0 {
		return plan
	}
	args := []logical.Expr{having.Condition, value, logical.Null(value.DataType())}
	item := logical.Item{Column: plan.Output()[0].Fresh(), Expr: &logical.Call{Function: logical.Case.Function(), Args: args, Type: value.DataType()}}
	return &logical.Project{Input: having.Input, Items: []logical.Item{item}}
}
