package optimize

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
)

// planForSpeed orders the joins and shares work by Tenon's own estimates, under the auto rules.
func planForSpeed(o *optimizer, root logical.Node) logical.Node {
	if o.settings.Rules != conf.Auto {
		return root
	}
	tidy := func(level logical.Node) (logical.Node, error) {
		level = o.withoutUnusedColumns(level)
		return level, o.err
	}
	return o.attempt(root, func(root logical.Node) (logical.Node, error) { return auto.Plan(o.ctx, root, o.estimates, tidy) })
}

// withoutUnusedColumns prunes a query level and the recursions in it.
func (o *optimizer) withoutUnusedColumns(level logical.Node) logical.Node {
	return up(o.repeat(level, []rule{pruneColumns, collapseProjects, removeNoops}), func(n logical.Node) logical.Node {
		if _, ok := n.(*logical.Recursion); ok {
			return logical.MapInputs(n, o.withoutUnusedColumns)
		}
		return n
	})
}
