package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// replaceSetOperations spells INTERSECT and EXCEPT with joins, and their ALL forms with counts.
func replaceSetOperations(o *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		op, ok := n.(*logical.SetOperation)
		switch {
		case !ok:
			return n
		case op.All:
			return o.attempt(op, func(logical.Node) (logical.Node, error) { return o.countRows(op) })
		}
		rows := o.exceptAsFilter(op)
		if rows == nil {
			rows = setOperationAsJoin(op)
		}
		return &logical.Aggregate{Input: rows, Keys: logical.PassThrough(op.Output())}
	})
}

func setOperationAsJoin(op *logical.SetOperation) logical.Node {
	j := &logical.Join{Left: op.Left, Right: op.Right, Type: joinselect.LeftSemi, Origin: op.Origin}
	if op.Except {
		j.Type = joinselect.LeftAnti
	}
	right := op.Right.Output()
	for i, column := range op.Left.Output() {
		j.Condition = logical.AllOf(j.Condition, logical.Test(logical.NullSafe, column, right[i]))
	}
	return j
}

// exceptAsFilter needs no join when the right side is a filter on the table that the left side reads,
// and tests only columns that both yield. It returns nil otherwise.
func (o *optimizer) exceptAsFilter(op *logical.SetOperation) logical.Node {
	leftScan, leftColumns, _ := filteredScan(op.Left)
	rightScan, rightColumns, conditions := filteredScan(op.Right)
	if !op.Except || leftScan == nil || rightScan == nil || !leftScan.SameTable(rightScan) || len(conditions) == 0 {
		return nil
	}
	sameField := func(l, r *logical.Column) bool {
		return slices.Index(leftScan.Columns, l) == slices.Index(rightScan.Columns, r)
	}
	condition := logical.AllOf(conditions...)
	if !slices.EqualFunc(leftColumns, rightColumns, sameField) || !logical.NewColumnSet(rightColumns).Covers(condition) ||
		logical.HasSubquery(condition) || !o.deterministic(condition) {
		return nil
	}
	matches := logical.Test(logical.Coalesce, inlineByPosition(condition, rightColumns, op.Left.Output()), logical.Bool(false))
	return filtered(op.Left, logical.Test(logical.Not, matches))
}

// filteredScan takes apart a plan that picks columns and rows of one table. The scan is nil for any other plan.
func filteredScan(n logical.Node) (scan *logical.Scan, columns []*logical.Column, conditions []logical.Expr) {
	columns = n.Output()
	if p, ok := n.(*logical.Project); ok {
		for i, item := range p.Items {
			if columns[i], ok = item.Expr.(*logical.Column); !ok {
				return nil, nil, nil
			}
		}
		n = p.Input
	}
	for f, ok := n.(*logical.Filter); ok; f, ok = n.(*logical.Filter) {
		conditions, n = slices.Insert(conditions, 0, f.Condition), f.Input
	}
	scan, _ = n.(*logical.Scan)
	return scan, columns, conditions
}

// countRows counts each distinct row on both sides, and repeats it as often as the operation keeps it.
func (o *optimizer) countRows(op *logical.SetOperation) (logical.Node, error) {
	output := op.Output()
	count := intersectionCounts
	if op.Except {
		count = differenceCounts
	}
	counted, copies := count(op)
	repeated, err := builtin.Registry().Resolve("array_repeat", []logical.Expr{logical.Null(types.Null), expr.Coerce(copies, types.Int32, op.Origin.Pos)}, op.Origin.Pos, o.settings)
	if err != nil {
		return nil, err
	}
	items := logical.PassThrough(counted.Output()[:len(output)])
	for i := range items {
		items[i].Column = output[i]
	}
	generate := &logical.Generate{Input: counted, Collection: repeated, Columns: []*logical.Column{logical.NewColumn("copy", types.Null)}}
	return &logical.Project{Input: generate, Items: items}, nil
}

func differenceCounts(op *logical.SetOperation) (counted logical.Node, copies logical.Expr) {
	a := groupedUnion(op, logical.Sum, []logical.Expr{logical.Int(types.Int64, 1)}, []logical.Expr{logical.Int(types.Int64, -1)})
	copies = a.Calls[0].Column
	return filtered(a, positive(copies)), copies
}

func intersectionCounts(op *logical.SetOperation) (counted logical.Node, copies logical.Expr) {
	yes, no := logical.Bool(true), logical.Null(types.Bool)
	a := groupedUnion(op, logical.Count, []logical.Expr{yes, no}, []logical.Expr{no, yes})
	left, right := a.Calls[0].Column, a.Calls[1].Column
	fewer := logical.Item{
		Column: logical.NewColumn("copies", types.Int64),
		Expr:   &logical.Call{Function: logical.Case.Function(), Args: []logical.Expr{logical.Test(logical.Greater, left, right), right, left}, Type: types.Int64},
	}
	return &logical.Project{Input: filtered(a, positive(left), positive(right)), Items: append(slices.Clone(a.Keys), fewer)}, fewer.Column
}

func positive(e logical.Expr) logical.Expr {
	return logical.Test(logical.Greater, e, logical.Int(types.Int64, 0))
}

// groupedUnion adds marks to the rows of each side, and applies an aggregate function to each mark over equal rows.
func groupedUnion(op *logical.SetOperation, total logical.Op, leftMarks, rightMarks []logical.Expr) *logical.Aggregate {
	marked := func(side logical.Node, marks []logical.Expr) logical.Node {
		items := logical.PassThrough(side.Output())
		for _, mark := range marks {
			items = append(items, logical.Item{Column: logical.NewColumn("mark", mark.DataType()), Expr: mark})
		}
		return &logical.Project{Input: side, Items: items}
	}
	// The left input's columns will be those of the result, so it needs others.
	left, _ := logical.Clone(op.Left)
	union := &logical.Union{Inputs: []logical.Node{marked(left, leftMarks), marked(op.Right, rightMarks)}}
	for _, column := range union.Inputs[0].Output() {
		union.Columns = append(union.Columns, column.Fresh())
	}
	width := len(union.Columns) - len(leftMarks)
	a := &logical.Aggregate{Input: union, Keys: logical.PassThrough(union.Columns[:width])}
	function := builtin.Registry().Function(total)
	for _, mark := range union.Columns[width:] {
		a.Calls = append(a.Calls, logical.AggregateCall{Function: function, Column: logical.NewColumn(function.Name, types.Int64), Args: []logical.Expr{mark}})
	}
	return a
}
