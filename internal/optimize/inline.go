package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

func passesThrough(item logical.Item) bool { return item.Expr == logical.Expr(item.Column) }

// inline rewrites e, which uses the columns that items give, in terms of the items' input.
func inline(e logical.Expr, items []logical.Item) logical.Expr {
	return mapColumns(e, func(column *logical.Column) logical.Expr { return logical.ItemFor(items, column) })
}

// inlineByPosition rewrites e, which uses a union's columns, for one of its inputs.
func inlineByPosition(e logical.Expr, from, to []*logical.Column) logical.Expr {
	return mapColumns(e, func(column *logical.Column) logical.Expr {
		if i := slices.Index(from, column); i >= 0 {
			return to[i]
		}
		return nil
	})
}

// mapColumns replaces each column in e for which f returns an expression.
func mapColumns(e logical.Expr, f func(*logical.Column) logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if column, ok := part.(*logical.Column); ok {
			if replacement := f(column); replacement != nil {
				return replacement
			}
		}
		return part
	})
}

// maxInlinedParts stops a chain of projections that each use a column twice from doubling an expression at every step.
const maxInlinedParts = 1000

// growsTooLarge reports whether inlining has made e both large and much larger than it was.
func growsTooLarge(before, after logical.Expr) bool {
	if before == after {
		return false
	}
	budget := maxInlinedParts
	logical.VisitExpr(before, func(part logical.Expr) {
		if _, constant := part.(*logical.Literal); constant {
			budget++
		}
	})
	return logical.ContainsExpr(after, func(logical.Expr) bool { budget--; return budget < 0 })
}
