package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// simplifyOneRowPlans drops a sort or a DISTINCT of at most one row.
func simplifyOneRowPlans(o *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		switch n := n.(type) {
		case *logical.Sort:
			if derive.MaxRows(n.Input) <= 1 {
				return n.Input
			}
		case *logical.Aggregate:
			if o.features.SimplifyOneRowDistinct && onlyGroups(n) && derive.MaxRows(n.Input) <= 1 {
				return &logical.Project{Input: n.Input, Items: n.Keys}
			}
		}
		return n
	})
}
