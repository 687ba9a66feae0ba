package logical

import "slices"

// Clone copies n, subqueries included, with a fresh column for each that it defines.
// It also returns the fresh column for each old one, in the form that Substitute takes.
func Clone(n Node) (Node, map[*Column]Expr) {
	c := cloner{}
	return c.node(n), c
}

// cloner maps old columns to their copies.
type cloner map[*Column]Expr

func (c cloner) node(n Node) Node {
	return c.redefine(MapExprs(MapInputs(n, c.node), c.expr))
}

func (c cloner) expr(e Expr) Expr {
	switch e := e.(type) {
	case *Column:
		if fresh := c[e]; fresh != nil {
			return fresh
		}
	case *Outer:
		if fresh := c[e.Column]; fresh != nil {
			return &Outer{Column: fresh.(*Column)}
		}
	case *Subquery:
		copied := *e
		copied.Plan = c.node(e.Plan)
		return MapOperands(&copied, c.expr)
	}
	return MapOperands(e, c.expr)
}

// column returns the copy of old. A column that is passed through has one already.
func (c cloner) column(old *Column) *Column {
	if c[old] == nil {
		c[old] = old.Fresh()
	}
	return c[old].(*Column)
}

func (c cloner) columns(old []*Column) []*Column {
	fresh := make([]*Column, len(old))
	for i, column := range old {
		fresh[i] = c.column(column)
	}
	return fresh
}

func (c cloner) items(old []Item) []Item {
	items := slices.Clone(old)
	for i, item := range items {
		// A column from outside the copied plan stays as it is.
		if item.Expr != Expr(item.Column) {
			items[i].Column = c.column(item.Column)
		}
	}
	return items
}

// redefine replaces the columns that n itself defines.
func (c cloner) redefine(n Node) Node {
	switch n := n.(type) {
	case *Scan:
		return Edited(n, func(n *Scan) { n.Columns = c.columns(n.Columns) })
	case *Values:
		return Edited(n, func(n *Values) { n.Columns = c.columns(n.Columns) })
	case *Range:
		return Edited(n, func(n *Range) { n.Column = c.column(n.Column) })
	case *Project:
		return Edited(n, func(n *Project) { n.Items = c.items(n.Items) })
	case *Expand:
		return Edited(n, func(n *Expand) { n.Columns = c.columns(n.Columns) })
	case *Generate:
		return Edited(n, func(n *Generate) { n.Columns = c.columns(n.Columns) })
	case *Union:
		return Edited(n, func(n *Union) { n.Columns = c.columns(n.Columns) })
	case *Recursion:
		return Edited(n, func(n *Recursion) { n.Columns = c.columns(n.Columns) })
	case *LastLevel:
		return Edited(n, func(n *LastLevel) { n.Columns = c.columns(n.Columns) })
	case *Aggregate:
		return Edited(n, func(n *Aggregate) {
			n.Keys, n.Calls = c.items(n.Keys), slices.Clone(n.Calls)
			for i := range n.Calls {
				n.Calls[i].Column = c.column(n.Calls[i].Column)
			}
		})
	case *Window:
		return Edited(n, func(n *Window) {
			n.Calls = slices.Clone(n.Calls)
			for i := range n.Calls {
				n.Calls[i].Column = c.column(n.Calls[i].Column)
			}
		})
	case *Join:
		return Edited(n, func(n *Join) {
			if n.Exists != nil {
				n.Exists = c.column(n.Exists)
			}
		})
	}
	return n
}

// Edited returns a copy of a node or an expression that change has worked on.
func Edited[T any](original *T, change func(*T)) *T {
	copied := *original
	change(&copied)
	return &copied
}
