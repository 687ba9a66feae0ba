package optimize

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// propagateEmptiness removes what is known to yield no rows, and the joins that depend on it.
func propagateEmptiness(o *optimizer, root logical.Node) logical.Node {
	return up(root, o.settleEmptyInputs)
}

// WithoutEmptyInputs is what a node becomes given those of its inputs that are empty lists of rows. It may be the node itself.
func WithoutEmptyInputs(n logical.Node, settings *conf.Settings) logical.Node {
	return (&optimizer{settings: settings, features: settings.Features()}).settleEmptyInputs(n)
}

func (o *optimizer) settleEmptyInputs(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Scan, *logical.Shared:
		return n
	case *logical.Union:
		return withoutEmptyInputs(n)
	case *logical.Join:
		return o.joinWithEmptySide(n)
	case *logical.Aggregate:
		if len(n.Keys) == 0 {
			return n
		}
	}
	if inputs := logical.Inputs(n); len(inputs) == 1 && isEmpty(inputs[0]) {
		return emptied(n)
	}
	return n
}

func isEmpty(n logical.Node) bool {
	values, ok := n.(*logical.Values)
	return ok && len(values.Rows) == 0
}

func emptied(n logical.Node) logical.Node { return &logical.Values{Columns: n.Output()} }

func withoutEmptyInputs(union *logical.Union) logical.Node {
	inputs := keeping(union.Inputs, func(input logical.Node) bool { return !isEmpty(input) })
	switch len(inputs) {
	case 0:
		return emptied(union)
	case 1:
		return renamed(inputs[0], union.Columns)
	case len(union.Inputs):
		return union
	}
	return &logical.Union{Inputs: inputs, Columns: union.Columns}
}

func (o *optimizer) joinWithEmptySide(j *logical.Join) logical.Node {
	leftEmpty, rightEmpty := isEmpty(j.Left), isEmpty(j.Right)
	if j.Type == joinselect.ExistenceJoin || j.Type == joinselect.LeftSingle || o.isOpaque(j) {
		return j
	}
	if neverTrue := o.features.SettleConstantJoins && isLiteral(j.Condition, false); !leftEmpty && !rightEmpty && !neverTrue {
		return o.unconditionalSemiJoin(j)
	}
	// No row has a match, so only the rows that an outer or anti join keeps without one are left.
	keepsLeft := !leftEmpty && (j.Type == joinselect.LeftAnti || derive.PadsWithNulls(j.Type, joinselect.Right))
	keepsRight := !rightEmpty && derive.PadsWithNulls(j.Type, joinselect.Left)
	switch {
	case keepsLeft && keepsRight:
		return j
	case keepsLeft:
		return padded(j.Left, j.Output())
	case keepsRight:
		return padded(j.Right, j.Output())
	}
	return emptied(j)
}

// unconditionalSemiJoin settles a semi or anti join with no condition, whose right side is known to have rows.
func (o *optimizer) unconditionalSemiJoin(j *logical.Join) logical.Node {
	if _, hasRows := j.Right.(*logical.Values); !hasRows || j.Condition != nil || j.YieldsRight() || !o.features.SettleConstantJoins {
		return j
	}
	if j.Type == joinselect.LeftSemi {
		return j.Left
	}
	return emptied(j)
}

// padded yields columns from n, with NULL for those that it lacks.
func padded(n logical.Node, columns []*logical.Column) logical.Node {
	items := logical.PassThrough(columns)
	for i, column := range columns {
		if !logical.Yields(n, column) {
			items[i].Expr = logical.Null(column.Type)
		}
	}
	return &logical.Project{Input: n, Items: items}
}
