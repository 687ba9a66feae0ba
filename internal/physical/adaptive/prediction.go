package adaptive

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// Prediction has the outcome of each of a query's joins.
type Prediction struct {
	outcomes map[site][]*Outcome
}

// site finds a join in another plan of the same query. Joins that share one come in the same order in both.
type site struct {
	pos      diag.Pos
	joinType joinselect.JoinType
}

func siteOf(j *logical.Join) site { return site{j.Origin.Pos, j.Type} }

// For returns the outcomes of the joins of the plan that Tenon runs, which has fewer filters than Spark's.
func (p *Prediction) For(root logical.Node) map[*logical.Join]*Outcome {
	outcomes, seen := map[*logical.Join]*Outcome{}, map[site]int{}
	visitJoins(root, root, func(j *logical.Join, _ logical.Node) {
		at := siteOf(j)
		if alike := p.outcomes[at]; len(alike) > 0 {
			outcomes[j] = alike[seen[at]%len(alike)]
			seen[at]++
		}
	})
	return outcomes
}

// visitJoins calls visit on each join under n, with the root of the query or subquery that it is in.
func visitJoins(n, level logical.Node, visit func(j *logical.Join, level logical.Node)) {
	if j, ok := n.(*logical.Join); ok {
		visit(j, level)
	}
	for _, input := range logical.Inputs(n) {
		visitJoins(input, level, visit)
	}
	for _, e := range logical.Exprs(n) {
		logical.VisitExpr(e, func(part logical.Expr) {
			if subquery, ok := part.(*logical.Subquery); ok {
				visitJoins(subquery.Plan, subquery.Plan, visit)
			}
		})
	}
}
