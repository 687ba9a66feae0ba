package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) subquery(kind logical.SubqueryKind, query *syntax.Query, at placed, s *scope) (*logical.Subquery, error) {
	r, err := b.query(query, s.inner())
	if err != nil {
		return nil, err
	}
	b.subqueries[r.node] = query.Text
	return &logical.Subquery{Kind: kind, Plan: r.node, Pos: b.pos(at)}, nil
}

func (b *binder) scalarSubquery(e *syntax.Subquery, s *scope) (logical.Expr, error) {
	subquery, err := b.subquery(logical.ScalarSubquery, e.Query, e, s)
	if err != nil {
		return nil, err
	}
	if count := len(subquery.Plan.Output()); count != 1 {
		return nil, b.raise(e, diag.ScalarSubqueryOfManyColumns.With(count), "a scalar subquery must have one column, but this has %d", count)
	}
	return subquery, nil
}

func (b *binder) inSubquery(e *syntax.InQuery, s *scope) (logical.Expr, error) {
	values, err := b.inValues(e.Operand, s)
	if err != nil {
		return nil, err
	}
	subquery, err := b.subquery(logical.InSubquery, e.Query, e, s)
	if err != nil {
		return nil, err
	}
	output := subquery.Plan.Output()
	if len(values) != len(output) {
		c := diag.InSubqueryLengthMismatch.With(b.columnName(e), len(values), "", len(output), "")
		return nil, b.raise(e, c, "IN has %d values on its left, but its subquery has %d columns", len(values), len(output))
	}
	common := make([]types.Type, len(values))
	for i, value := range values {
		value, listed, err := b.shareWithColumn(e, value, output[i])
		if err != nil {
			return nil, err
		}
		var ok bool
		if common[i], ok = expr.CommonTypeByPosition(b.settings, value.DataType(), listed); ok && common[i].HasVariant() {
			return nil, b.raise(e, diag.InvalidOrderingType.With(b.columnName(e), "insubquery", common[i]), "values of %s cannot be compared", common[i])
		} else if !ok || !common[i].Orderable() {
			c := diag.InSubqueryDataTypeMismatch.With(b.columnName(e), output[i].Name, value.DataType(), output[i].Type)
			return nil, b.raise(e, c, "IN cannot compare %s with the subquery's %s", value.DataType(), output[i].Type)
		}
		values[i] = b.coerce(e, value, common[i])
	}
	subquery.Values, subquery.Plan = values, b.converted(subquery.Plan, common, e)
	b.subqueries[subquery.Plan] = e.Query.Text
	return subquery, nil
}

// inValues opens up a row, such as (a, b), into its values.
func (b *binder) inValues(operand syntax.Expr, s *scope) ([]logical.Expr, error) {
	value, err := b.expr(operand, s)
	if _, isRow := operand.(*syntax.Row); isRow && err == nil {
		return slices.Clone(logical.Operands(value)), nil
	}
	return []logical.Expr{value}, err
}
