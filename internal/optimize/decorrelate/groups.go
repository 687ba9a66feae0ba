package decorrelate

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The nodes here look at several rows at once. Each is made to treat the rows of one outer value apart.

func (d *decorrelator) aggregate(n *logical.Aggregate, needed []*logical.Column, r restriction) freed {
	if !d.liftOverDistinct || !isDistinct(n) {
		r = max(r, equalitiesOnly)
	}
	f := d.through(n, needed, r)
	grouped := logical.Edited(f.plan.(*logical.Aggregate), func(a *logical.Aggregate) {
		a.Keys = slices.Concat(a.Keys, f.missingFrom(a))
	})
	if len(n.Keys) == 0 && d.keepEmptyGroups {
		return d.restoreEmptyGroups(grouped, f.conditions)
	}
	f.plan = grouped
	return f
}

// isDistinct reports whether n only drops duplicates of whole rows.
func isDistinct(n *logical.Aggregate) bool {
	return len(n.Calls) == 0 && len(n.Keys) > 0 && len(without(n.Input.Output(), logical.ColumnsIn(logical.Exprs(n)...))) == 0
}

func (d *decorrelator) window(n *logical.Window, needed []*logical.Column, r restriction) freed {
	f := d.through(n, needed, max(r, equalitiesOnly))
	f.plan = logical.Edited(f.plan.(*logical.Window), func(w *logical.Window) {
		w.PartitionBy = slices.Concat(w.PartitionBy, asExprs(f.carried()))
	})
	return f
}

// limit numbers the rows of each outer value and keeps a range of the numbers.
func (d *decorrelator) limit(n *logical.Limit, needed []*logical.Column, r restriction) freed {
	// Where no column ties the rows to the outer query, Spark 4.1 drops a correlated sort directly under a LIMIT.
	losesOrder := n.Count != logical.NoLimit && logical.Node(n) != d.movedLimit && len(logical.OuterColumns(n)) > 0
	switch n.Input.(type) {
	case *logical.Project, *logical.Repartition:
		// These keep the order of a sort below, which may use columns that a projection drops.
		d.movedLimit = logical.WithInput(n, logical.Inputs(n.Input)[0])
		return d.free(logical.WithInput(n.Input, d.movedLimit), needed, r)
	}
	f := d.free(n.Input, needed, max(r, equalitiesOnly))
	if len(f.carried()) == 0 {
		if sort, ok := f.plan.(*logical.Sort); ok && losesOrder {
			f.plan = sort.Input
		}
		f.plan = logical.WithInput(n, f.plan)
		return f
	}
	window := &logical.Window{Input: f.plan, PartitionBy: asExprs(f.carried())}
	if sort, ok := f.plan.(*logical.Sort); ok {
		window.Input, window.OrderBy = sort.Input, sort.Keys
	}
	number := logical.NewColumn("rn", types.Int32)
	window.Calls = []logical.WindowCall{{
		AggregateCall: logical.AggregateCall{Function: builtin.Registry().Function(logical.RowNumber), Column: number},
		Frame:         logical.Frame{Start: logical.FrameBound{Unbounded: true}},
	}}
	var bounds []logical.Expr
	offset := min(n.Offset, math.MaxInt32)
	if offset > 0 {
		bounds = append(bounds, logical.Test(logical.Greater, number, logical.Int(types.Int32, offset)))
	}
	if n.Count != logical.NoLimit && n.Count <= math.MaxInt32-offset {
		bounds = append(bounds, logical.Test(logical.LessEqual, number, logical.Int(types.Int32, offset+n.Count)))
	}
	f.plan = narrow(filter(window, bounds), f.plan.Output())
	return f
}

// expand copies the carried columns into every grouping set.
func (d *decorrelator) expand(n *logical.Expand, needed []*logical.Column, r restriction) freed {
	f := d.through(n, needed, r)
	carried, copies := f.carried(), map[*logical.Column]logical.Expr{}
	f.plan = logical.Edited(f.plan.(*logical.Expand), func(e *logical.Expand) {
		e.Columns, e.Projections = slices.Clone(e.Columns), slices.Clone(e.Projections)
		for _, column := range carried {
			fresh := column.Fresh()
			e.Columns, copies[column] = append(e.Columns, fresh), fresh
		}
		for i, projection := range e.Projections {
			e.Projections[i] = slices.Concat(projection, asExprs(carried))
		}
	})
	f.rename(copies)
	return f
}

func asExprs(columns []*logical.Column) []logical.Expr {
	exprs := make([]logical.Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column
	}
	return exprs
}
