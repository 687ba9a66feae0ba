// Package physical says how an optimised query will run: the strategy of each join, the columns that each step
// carries, what a scan filters on, and where order matters.
//
// A plan never changes and holds nothing of a run, so any number of runs and reports may read it at once.
// Making one runs nothing, not even a scalar subquery.
package physical

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
)

// Plan is a whole query.
type Plan struct {
	// Root yields the result's columns and no others, in their order.
	Root Node
	// Optimized is the query that the plan was made from.
	Optimized *logical.Query
	// Withheld says that no row may be passed on until all are there.
	Withheld bool
}

// New plans an optimised query.
//
// The estimates make the choices of the auto rules. Under Spark's they only pick the side to hold where the strategy
// names none, which no report shows. So a plan that is just for a report may do without, and then asks no table
// for more than its size.
func New(q *logical.Query, settings *conf.Settings, estimates *auto.Estimator) (*Plan, error) {
	p := &planner{settings: settings, sparkSizes: estimate.New(settings), estimates: estimates, subplans: map[logical.Node]Node{}}
	root := p.result(q.Root)
	if p.err != nil {
		return nil, p.err
	}
	_, writes := root.(*Write) // and so shows no row before its commit
	return &Plan{Root: root, Optimized: q, Withheld: !writes && settings.Rules == conf.Auto && auto.CanFailMidway(q.Root)}, nil
}

// planner makes the nodes of one plan, from the top down.
type planner struct {
	settings   *conf.Settings
	sparkSizes *estimate.Estimator
	estimates  *auto.Estimator
	// subplans holds the plans of subqueries, so that one that is used twice stays one.
	subplans   map[logical.Node]Node
	lastFilter FilterID
	scans      int
	err        error
}

// demand is what the nodes above want of a node.
type demand struct {
	// columns are those of the node's that are used. It may yield more, and in any order.
	columns []*logical.Column
	// keys lets the node drop rows that a join above would.
	keys []KeyFilter
	// ordered says that the order in which tables are stored would show in the result.
	ordered bool
	// repeatable says, with ordered, that the rows must come in the same order in every run.
	repeatable bool
	// limited says, with ordered, that a limit above may stop reading at any row.
	limited bool
	// first, unless it is zero, says that only so many rows are read.
	first int64
	// wanted, unless it is nil, is the condition of a filter right above.
	wanted logical.Expr
}

// result plans a query or a subquery.
func (p *planner) result(root logical.Node) Node {
	columns := root.Output()
	return exactly(p.plan(root, demand{columns: columns, ordered: true}), columns)
}

func (p *planner) plan(n logical.Node, d demand) Node {
	if d.repeatable && !derive.KeepsOrder(n) {
		return p.sortedFully(n, d)
	}
	switch n := n.(type) {
	case *logical.Scan, *logical.Values, *logical.Range, *logical.OneRow, *logical.LastLevel:
		return p.scan(n, n, d)
	case *logical.Filter:
		return p.filter(n, d)
	case *logical.Sample:
		return p.sample(n, d)
	case *logical.Project:
		return p.project(n, n.Input, n.Items, d)
	case *logical.Join:
		return p.join(n, d)
	case *logical.Aggregate:
		return p.aggregate(n, d)
	case *logical.Expand:
		return p.expand(n)
	case *logical.Sort:
		return p.sort(n, n.Input, n.Keys, d)
	case *logical.Repartition:
		return p.repartition(n, d)
	case *logical.Limit:
		return p.limit(n, d)
	case *logical.Window:
		return p.window(n, d)
	case *logical.Generate:
		return p.generate(n, d)
	case *logical.Union:
		return p.union(n, d)
	case *logical.Recursion:
		return p.recursion(n, d)
	case *logical.Write:
		return p.write(n)
	case *logical.Shared:
		return p.share(n)
	}
	p.err = fmt.Errorf("internal error: the optimiser left a %T in the plan", n)
	return &Scan{}
}

// input plans the input of a node, for the demanded columns and those of the node's expressions. It yields no others.
func (p *planner) input(input logical.Node, exprs []logical.Expr, d demand) Node {
	output := input.Output()
	d.columns, d.keys = logical.Among(output, d.columns, logical.ColumnsIn(exprs...)), keysOn(d.keys, output)
	var planned Node
	if drawsFromSeed(exprs) {
		planned = p.inSequence(input, d.columns)
	} else {
		planned = p.plan(input, d)
	}
	if len(planned.Output()) > len(d.columns) {
		return exactly(planned, d.columns)
	}
	return planned
}

// exactly returns a node that yields the given columns of n, in their order.
func exactly(n Node, columns []*logical.Column) Node {
	if slices.Equal(n.Output(), columns) {
		return n
	}
	return &Project{step: added(columns, n), Items: logical.PassThrough(columns)}
}

// step starts a node that does the work of origin, and plans the subqueries of origin's expressions.
// A nil origin is that of a node which planning adds.
func (p *planner) step(origin logical.Node, output []*logical.Column, inputs ...Node) step {
	s := step{origin: origin, output: output, inputs: inputs}
	for _, e := range logical.Exprs(origin) {
		logical.VisitExpr(e, func(part logical.Expr) {
			if subquery, ok := part.(*logical.Subquery); ok {
				s.subqueries = append(s.subqueries, Subquery{Expr: subquery, Root: p.subplan(subquery.Plan)})
			}
		})
	}
	return s
}

// added starts a node that no logical node asks for.
func added(output []*logical.Column, input Node) step {
	return step{output: output, inputs: []Node{input}}
}

func (p *planner) subplan(root logical.Node) Node {
	if p.subplans[root] == nil {
		p.subplans[root] = p.result(root)
	}
	return p.subplans[root]
}
