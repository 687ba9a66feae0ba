package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// An aggregate without keys yields a row even for no input. Grouped by the correlated columns it yields none,
// and a count comes out NULL where it should be 0. This file has the two cures for that "count bug".

// valueWithoutRows tries the cheap cure, for a scalar subquery that ends in its only such aggregate:
// it returns the subquery's value for no input, to be used where the join finds no match. NULL is nil.
// Otherwise it reports that the plan itself must restore its empty groups.
func (p *puller) valueWithoutRows(plan logical.Node) (value logical.Expr, mustRestore bool) {
	value, source := firstColumn(plan)
	aggregate, ok := source.(*logical.Aggregate)
	if !ok || hasCorrelatedTotal(aggregate.Input) {
		return nil, true
	}
	if len(aggregate.Keys) > 0 && !p.settings.LegacyScalarCount {
		return nil, false
	}
	if logical.HasOuter(value) || logical.ContainsExpr(value, isSubquery) || !expr.Deterministic(value) {
		return nil, true
	}
	value = logical.Substitute(value, emptyGroup(aggregate))
	folded, err := expr.Fold(value, p.settings)
	switch {
	case err != nil:
		// The error is raised only if some row has no match.
		return value, false
	case folded.Null:
		return nil, false
	}
	return &logical.Literal{Type: value.DataType(), Value: folded}, false
}

// emptyGroup returns the values of an aggregate's columns for no input.
func emptyGroup(aggregate *logical.Aggregate) map[*logical.Column]logical.Expr {
	empty := map[*logical.Column]logical.Expr{}
	for _, key := range aggregate.Keys {
		empty[key.Column] = logical.Null(key.Column.Type)
	}
	for _, call := range aggregate.Calls {
		empty[call.Column] = resultWithoutRows(call)
	}
	return empty
}

// hasCorrelatedTotal reports whether n holds an aggregate without keys that depends on the outer row.
func hasCorrelatedTotal(n logical.Node) bool {
	if aggregate, ok := n.(*logical.Aggregate); ok && len(aggregate.Keys) == 0 {
		return isCorrelated(n)
	}
	return slices.ContainsFunc(logical.Inputs(n), hasCorrelatedTotal)
}

// restoreEmptyGroups is the general cure: it starts from every outer value, and looks its group up.
func (d *decorrelator) restoreEmptyGroups(grouped *logical.Aggregate, conditions []logical.Expr) freed {
	f := d.newDomain(logical.OutersIn(conditions...))
	items := logical.PassThrough(f.plan.Output())
	matched := newMatchMarker()
	grouped.Calls = slices.Clone(grouped.Calls)
	for i, call := range grouped.Calls {
		item := logical.Item{Column: call.Column, Expr: call.Column}
		if empty := resultWithoutRows(call); !empty.Value.Null {
			grouped.Calls[i].Column = call.Column.Fresh()
			item.Expr = unlessMatched(matched.Column, empty, grouped.Calls[i].Column)
		}
		items = append(items, item)
	}
	f.plan = &logical.Project{Items: items, Input: &logical.Join{
		Left: f.plan, Right: extend(grouped, matched), Type: joinselect.LeftOuter,
		Condition: f.bind(logical.AllOf(conditions...)), Origin: d.origin(),
	}}
	return f
}

// resultWithoutRows returns what an aggregate function yields for no input.
func resultWithoutRows(call logical.AggregateCall) *logical.Literal {
	return &logical.Literal{Type: call.Column.Type, Value: aggregates.EmptyResult(call)}
}

// newMatchMarker returns a column for the right side of an outer join, which is NULL only in rows without a match.
func newMatchMarker() logical.Item {
	return logical.Item{Column: logical.NewColumn("alwaysTrue", types.Bool), Expr: logical.Bool(true)}
}

func unlessMatched(marker *logical.Column, unmatched, matched logical.Expr) logical.Expr {
	args := []logical.Expr{logical.Test(logical.IsNull, marker), unmatched, matched}
	return &logical.Call{Function: logical.Case.Function(), Args: args, Type: matched.DataType()}
}
