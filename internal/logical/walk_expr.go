package logical

import "slices"

// Operands returns the expressions directly inside e. A subquery's plan is not among them.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Call:
		return e.Args
	case *Subquery:
		return slices.Concat(e.Values, e.Arguments, e.Conditions, e.Domain)
	}
	return nil
}

// MapOperands returns e with f applied to its operands, and e itself if none changed.
func MapOperands(e Expr, f func(Expr) Expr) Expr {
	m := mapper{expr: f}
	switch e := e.(type) {
	case *Call:
		if args := m.exprs(e.Args); m.changes > 0 {
			return &Call{Function: e.Function, Args: args, Type: e.Type, Pos: e.Pos, Mode: e.Mode, Assumed: e.Assumed}
		}
	case *Subquery:
		return edit(&m, e, func(c *Subquery) {
			c.Values, c.Arguments = m.exprs(c.Values), m.exprs(c.Arguments)
			c.Conditions, c.Domain = m.exprs(c.Conditions), m.exprs(c.Domain)
		})
	}
	return e
}

// RewriteExpr applies f to e and everything in it, from the leaves up. A nil e stays nil.
func RewriteExpr(e Expr, f func(Expr) Expr) Expr {
	if e == nil {
		return nil
	}
	return f(MapOperands(e, func(operand Expr) Expr { return RewriteExpr(operand, f) }))
}

// VisitExpr calls visit on e and everything in it, from the top down.
func VisitExpr(e Expr, visit func(Expr)) {
	ContainsExpr(e, func(part Expr) bool { visit(part); return false })
}

// ContainsExpr reports whether e or anything in it satisfies match.
func ContainsExpr(e Expr, match func(Expr) bool) bool {
	if e == nil {
		return false
	}
	if match(e) {
		return true
	}
	for _, operand := range Operands(e) {
		if ContainsExpr(operand, match) {
			return true
		}
	}
	return false
}

// Substitute replaces columns in e.
func Substitute(e Expr, replacements map[*Column]Expr) Expr {
	return RewriteExpr(e, func(part Expr) Expr {
		if column, ok := part.(*Column); ok && replacements[column] != nil {
			return replacements[column]
		}
		return part
	})
}

// ColumnsIn lists the columns that exprs use, once each, in order of first use. It does not look into subqueries' plans.
func ColumnsIn(exprs ...Expr) []*Column {
	var columns []*Column
	seen := map[*Column]bool{}
	for _, e := range exprs {
		VisitExpr(e, func(part Expr) {
			if column, ok := part.(*Column); ok && !seen[column] {
				columns, seen[column] = append(columns, column), true
			}
		})
	}
	return columns
}

// SameExpr reports whether two expressions are written alike. Subqueries are alike only if they are one.
func SameExpr(a, b Expr) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case *Outer:
		b, ok := b.(*Outer)
		return ok && a.Column == b.Column
	case *Literal:
		b, ok := b.(*Literal)
		return ok && a.Type.Equal(b.Type) && a.Value.Identical(b.Value)
	case *Lambda:
		b, ok := b.(*Lambda)
		return ok && sameLambda(a, b)
	case *Call:
		b, ok := b.(*Call)
		return ok && a.Function == b.Function && a.Type.Equal(b.Type) && a.Mode.Agrees(b.Mode) && slices.EqualFunc(a.Args, b.Args, SameExpr)
	}
	return false
}
