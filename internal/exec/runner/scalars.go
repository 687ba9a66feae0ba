package runner

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/join"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

// runSubqueries finds the values of a node's subqueries. Each runs once, however many nodes use it.
func (r *run) runSubqueries(n physical.Node) error {
	for _, subquery := range n.Subqueries() {
		e := subquery.Expr
		if e.Kind != logical.ScalarSubquery || len(e.Conditions) > 0 {
			return diag.At(e.Pos, "a subquery in this place is not supported")
		}
		if _, known := r.scalars[e.Plan]; known {
			continue
		}
		value, rows := types.NullValue, 0
		err := r.drain(subquery.Root, func(b *vector.Batch) error {
			if rows += b.Len; rows > 1 {
				return diag.At(e.Pos, "%w", join.ErrTooManyRows)
			}
			value = b.Cols[0].Value(0)
			return nil
		})
		if err != nil {
			return err
		}
		r.scalars[e.Plan] = value
	}
	return nil
}

// withValues returns e with the values of its subqueries in their place. As constants they can skip row groups like any other.
func (r *run) withValues(e logical.Expr) logical.Expr {
	if len(r.scalars) == 0 {
		return e
	}
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if subquery, ok := part.(*logical.Subquery); ok {
			return &logical.Literal{Type: subquery.DataType(), Value: r.scalars[subquery.Plan]}
		}
		return part
	})
}

func (r *run) allWithValues(exprs []logical.Expr) []logical.Expr {
	filled := make([]logical.Expr, len(exprs))
	for i, e := range exprs {
		filled[i] = r.withValues(e)
	}
	return filled
}
