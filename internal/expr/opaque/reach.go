package opaque

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Reach says what depends on unknown functions in a plan. Each answer is the name of one of them, or empty.
type Reach struct {
	columns map[*logical.Column]string
	nodes   map[logical.Node]dependence
}

// dependence has what decides which rows a node yields, and what decides their order.
type dependence struct{ rows, order string }

// ReachIn follows the values of unknown functions through a plan.
func ReachIn(root logical.Node) *Reach {
	r := &Reach{columns: map[*logical.Column]string{}, nodes: map[logical.Node]dependence{}}
	r.node(root)
	return r
}

// Rows returns a function that decides which rows a node of the plan yields.
func (r *Reach) Rows(n logical.Node) string { return r.node(n).rows }

// Columns returns a function that the values of any of the columns depend on.
func (r *Reach) Columns(columns ...*logical.Column) (function string) {
	for _, column := range columns {
		function = cmp.Or(function, r.columns[column])
	}
	return function
}

// Value returns a function that any of the expressions depends on.
func (r *Reach) Value(exprs ...logical.Expr) (function string) {
	for _, e := range exprs {
		logical.VisitExpr(e, func(part logical.Expr) { function = cmp.Or(r.part(part), function) })
	}
	return function
}

func (r *Reach) part(e logical.Expr) string {
	switch e := e.(type) {
	case *logical.Column:
		return r.columns[e]
	case *logical.Outer:
		return r.columns[e.Column]
	case *logical.Subquery:
		if rows := r.Rows(e.Plan); rows != "" || e.Kind == logical.ExistsSubquery {
			return rows
		}
		return r.Columns(e.Plan.Output()...)
	case *logical.Call:
		if e.Is(logical.Opaque) {
			return e.Name
		}
	}
	return ""
}

func (r *Reach) node(n logical.Node) dependence {
	d, known := r.nodes[n]
	if known {
		return d
	}
	for _, input := range logical.Inputs(n) {
		below := r.node(input)
		d = dependence{cmp.Or(d.rows, below.rows), cmp.Or(d.order, below.order)}
	}
	switch n := n.(type) {
	case *logical.Generate:
		function := r.Value(n.Collection)
		for _, column := range n.Columns {
			r.mark(column, function)
		}
		d.rows = cmp.Or(d.rows, function)
	case *logical.Filter, *logical.Join:
		d.rows = cmp.Or(d.rows, r.Value(logical.Exprs(n)...))
	case *logical.Sort:
		d.order = r.Value(logical.Exprs(n)...)
	case *logical.Limit, *logical.Sample:
		d.rows = cmp.Or(d.rows, d.order)
	case *logical.SetOperation:
		d.rows = cmp.Or(d.rows, r.Columns(n.Left.Output()...), r.Columns(n.Right.Output()...))
	case *logical.Recursion:
		d.rows = cmp.Or(d.rows, r.Columns(n.Anchor.Output()...), r.Columns(n.Step.Output()...))
	default:
		d.rows = cmp.Or(d.rows, r.define(n))
	}
	r.nodes[n] = d
	return d
}

// define marks the columns that a node computes, and returns a function that decides its rows.
func (r *Reach) define(n logical.Node) (rows string) {
	switch n := n.(type) {
	case *logical.Project:
		for _, item := range n.Items {
			r.mark(item.Column, r.Value(item.Expr))
			rows = cmp.Or(rows, mayChangeRows(item.Expr))
		}
	case *logical.Aggregate:
		for _, key := range n.Keys {
			rows = cmp.Or(rows, r.Value(key.Expr))
		}
		for _, call := range n.Calls {
			r.mark(call.Column, r.aggregate(call))
		}
	case *logical.Window:
		frame := r.Value(logical.Exprs(&logical.Window{PartitionBy: n.PartitionBy, OrderBy: n.OrderBy})...)
		for _, call := range n.Calls {
			r.mark(call.Column, cmp.Or(r.aggregate(call.AggregateCall), frame))
		}
	case *logical.Expand:
		for _, projection := range n.Projections {
			for i, e := range projection {
				r.mark(n.Columns[i], r.Value(e))
			}
		}
	case *logical.Union:
		for _, input := range n.Inputs {
			for i, column := range input.Output() {
				r.mark(n.Columns[i], r.columns[column])
			}
		}
	}
	return rows
}

func (r *Reach) mark(column *logical.Column, function string) {
	if function != "" {
		r.columns[column] = function
	}
}

func (r *Reach) aggregate(call logical.AggregateCall) string {
	function := cmp.Or(r.Value(call.Args...), r.Value(call.Filter))
	if function == "" && call.Is(logical.Opaque) {
		return call.Name
	}
	return function
}

func mayChangeRows(e logical.Expr) (function string) {
	logical.VisitExpr(e, func(part logical.Expr) {
		if call, ok := part.(*logical.Call); ok && call.Is(logical.MayChangeRows) {
			function = call.Name
		}
	})
	return function
}
