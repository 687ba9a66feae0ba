package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
)

// collapseProjects merges a projection with the one under it, unless that would compute something twice.
func collapseProjects(o *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		upper, ok := n.(*logical.Project)
		if !ok {
			return n
		}
		lower, ok := upper.Input.(*logical.Project)
		if !ok || !o.canInline(lower.Items, upper.Items) {
			return n
		}
		items := make([]logical.Item, len(upper.Items))
		for i, item := range upper.Items {
			items[i] = logical.Item{Column: item.Column, Expr: inline(item.Expr, lower.Items)}
		}
		return &logical.Project{Input: lower.Input, Items: items}
	})
}

func (o *optimizer) canInline(lower, upper []logical.Item) bool {
	uses := map[*logical.Column]int{}
	for _, item := range lower {
		switch item.Expr.(type) {
		case *logical.Column, *logical.Literal:
		default:
			uses[item.Column] = 0
		}
	}
	if len(uses) == 0 {
		return true
	}
	for _, item := range upper {
		logical.VisitExpr(item.Expr, func(part logical.Expr) {
			if column, ok := part.(*logical.Column); ok {
				if count, computed := uses[column]; computed {
					uses[column] = count + 1
				}
			}
		})
	}
	return all(lower, func(item logical.Item) bool {
		return uses[item.Column] == 0 || (uses[item.Column] == 1 || onlyExtracted(item, upper)) && o.deterministic(item.Expr)
	})
}
