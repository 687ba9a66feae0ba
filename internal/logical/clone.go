package logical

// Clone copies n, subqueries included, with a fresh column for each that it defines.
// It also returns the fresh column for each old one, in the form that Substitute takes.
func Clone(n Node) (Node, map[*Column]Expr) {
	c := cloner{}
	return c.node(n), c
}

// cloner maps old columns to their copies.
type cloner map[*Column]Expr

func (c cloner) node(n Node) Node {
	return MapDefinitions(MapExprs(MapInputs(n, c.node), c.expr), c.column)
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

// Edited returns a copy of a node or an expression that change has worked on.
func Edited[T any](original *T, change func(*T)) *T {
	copied := *original
	change(&copied)
	return &copied
}
