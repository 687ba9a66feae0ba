package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
)

// planForSpeed orders and chooses the joins by Tenon's own estimates.
func (o *optimizer) planForSpeed(root logical.Node) (logical.Node, error) {
	tidy := func(level logical.Node) (logical.Node, error) {
		level = o.repeat(level, []rule{pruneColumns, collapseProjects, removeNoops})
		return level, o.err
	}
	return auto.Plan(o.ctx, root, auto.Optimizer{Tidy: tidy, Choose: o.choose})
}
