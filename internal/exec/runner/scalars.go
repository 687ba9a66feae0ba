package runner

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/join"
	"github.com/tenon-sql/tenon/internal/logical"
)

// withScalars runs the subqueries in a node's expressions, and returns the node with their values in their place.
// As constants they can skip row groups like any other.
func (p *planner) withScalars(node logical.Node) (_ logical.Node, err error) {
	replace := func(e logical.Expr) logical.Expr {
		return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
			subquery, ok := part.(*logical.Subquery)
			if !ok || err != nil {
				return part
			}
			literal := &logical.Literal{Type: subquery.DataType()}
			literal.Value, err = p.scalar(subquery)
			return literal
		})
	}
	original, isJoin := node.(*logical.Join)
	if !isJoin {
		node = logical.MapExprs(node, replace)
		return node, err
	}
	if original.Choice == nil {
		return nil, fmt.Errorf("%w: a join has no strategy", exec.ErrInternal)
	}
	replaced, choice := *original, *original.Choice
	replaced.Choice, replaced.Condition = &choice, replace(original.Condition)
	choice.Keys, choice.Residual = nil, replace(choice.Residual)
	for _, key := range original.Choice.Keys {
		choice.Keys = append(choice.Keys, logical.JoinKey{Left: replace(key.Left), Right: replace(key.Right), NullSafe: key.NullSafe})
	}
	return &replaced, err
}

func (p *planner) scalar(subquery *logical.Subquery) (types.Value, error) {
	if subquery.Kind != logical.ScalarSubquery || len(subquery.Conditions) > 0 {
		return types.NullValue, diag.At(subquery.Pos, "a subquery in this place is not supported")
	}
	if value, known := p.scalars[subquery.Plan]; known {
		return value, nil
	}
	value, rows := types.NullValue, 0
	err := p.run(subquery.Plan, func(b *vector.Batch) error {
		if rows += b.Len; rows > 1 {
			return diag.At(subquery.Pos, "%w", join.ErrTooManyRows)
		}
		value = b.Cols[0].Value(0)
		return nil
	})
	p.scalars[subquery.Plan] = value
	return value, err
}
