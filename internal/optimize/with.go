package optimize

import (
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// inlineWith makes each use of a WITH a query of its own, unless the uses must agree on non-deterministic rows.
func inlineWith(o *optimizer, root logical.Node) logical.Node {
	uses := map[int64]int{}
	if o.volatile {
		logical.Visit(root, func(n logical.Node) {
			if shared, ok := n.(*logical.Shared); ok {
				uses[shared.ID]++
			}
		})
	}
	return everywhere(root, func(n logical.Node) logical.Node {
		shared, ok := n.(*logical.Shared)
		if !ok || uses[shared.ID] > 1 && expr.Volatile(shared.Input) && len(logical.OuterColumns(shared.Input)) == 0 {
			return n
		}
		return shared.Input
	})
}
