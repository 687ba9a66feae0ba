package logical

import (
	"slices"

	"github.com/tenon-sql/tenon/joinselect"
)

// ColumnSet is a set of columns.
type ColumnSet map[*Column]bool

// NewColumnSet returns the set of the columns in the lists.
func NewColumnSet(lists ...[]*Column) ColumnSet {
	set := ColumnSet{}
	for _, list := range lists {
		set.Add(list...)
	}
	return set
}

// Add puts columns in the set.
func (s ColumnSet) Add(columns ...*Column) {
	for _, column := range columns {
		s[column] = true
	}
}

// Covers reports whether e uses no column of its own query level outside the set.
func (s ColumnSet) Covers(e Expr) bool {
	return !Uses(e, func(column *Column) bool { return !s[column] })
}

// Uses reports whether e uses a column that satisfies match. The columns that a subquery's
// conditions take from its own plan do not count.
func Uses(e Expr, match func(*Column) bool) bool {
	switch e := e.(type) {
	case *Column:
		return match(e)
	case *Call:
		for _, arg := range e.Args {
			if Uses(arg, match) {
				return true
			}
		}
	case *Subquery:
		for _, column := range ColumnsIn(Operands(e)...) {
			if !Yields(e.Plan, column) && match(column) {
				return true
			}
		}
	}
	return false
}

// UsesColumns reports whether e uses any column of its own query level.
func UsesColumns(e Expr) bool { return Uses(e, func(*Column) bool { return true }) }

// Evaluable reports whether the nodes together yield every column that e uses.
func Evaluable(e Expr, nodes ...Node) bool {
	return !Uses(e, func(column *Column) bool {
		return !slices.ContainsFunc(nodes, func(n Node) bool { return Yields(n, column) })
	})
}

// Yields reports whether column is in n's output, without building the output where that is costly.
func Yields(n Node, column *Column) bool {
	switch n := n.(type) {
	case *Project:
		return ItemFor(n.Items, column) != nil
	case *Filter:
		return Yields(n.Input, column)
	case *Join:
		return column == n.Exists || n.YieldsRight() && Yields(n.Right, column) || Yields(n.Left, column)
	}
	return slices.Contains(n.Output(), column)
}

// YieldsRight reports whether the join's output includes the columns of its right side.
func (n *Join) YieldsRight() bool {
	return n.Type != joinselect.LeftSemi && n.Type != joinselect.LeftAnti && n.Type != joinselect.ExistenceJoin
}

// ItemFor returns the expression of the item that gives column, or nil if there is none.
func ItemFor(items []Item, column *Column) Expr {
	for i := range items {
		if items[i].Column == column {
			return items[i].Expr
		}
	}
	return nil
}

// Among returns the columns of all that are in any of the lists, once each and in all's order.
func Among(all []*Column, lists ...[]*Column) []*Column {
	wanted := NewColumnSet(lists...)
	var columns []*Column
	for _, column := range all {
		if wanted[column] {
			columns = append(columns, column)
			delete(wanted, column)
		}
	}
	return columns
}
