package physical

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/internal/physical/exchange"
)

// Exchanges has, for the Logical of each node, what Spark does to its inputs first. It is nil under the auto rules.
type Exchanges map[logical.Node]*exchange.Operator

// Exchanges works out the shuffles and sorts that Spark would add. A run has no use for them, so they wait to be asked for.
func (p *Plan) Exchanges(settings *conf.Settings) Exchanges {
	if settings.Rules == conf.Auto {
		return nil
	}
	levels := []logical.Node{p.Optimized.Root}
	Visit(p.Root, func(n Node) {
		for _, subquery := range n.Subqueries() {
			levels = append(levels, subquery.Expr.Plan)
		}
	})
	planner := exchange.Planner{Settings: settings, Sizes: estimate.New(settings)}
	operators := Exchanges{}
	for _, root := range levels {
		if operators[root] == nil {
			planner.Plan(root).Visit(func(o *exchange.Operator) { operators[o.Logical] = o })
		}
	}
	return operators
}
