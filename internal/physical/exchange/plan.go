// Package exchange adds to a plan the shuffles and sorts that Spark would, and says why each is there or is spared.
//
// Each operator requires something of its inputs, and provides a [Layout]. An input that falls short is shuffled or sorted.
// Tenon runs on one machine, so it performs none of these.
package exchange

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/features"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/joinselect"
)

// Operator is a node as Spark runs it. It does not change once it is planned.
type Operator struct {
	Logical logical.Node
	// Decision is set for a join.
	Decision joinselect.Decision
	Inputs   []*Input
	Output   Layout
}

// Input is how the rows of one operator reach the next.
type Input struct {
	From *Operator
	// Shuffles has at most one, except that a DISTINCT aggregate may need two.
	Shuffles  []Shuffle
	Broadcast bool
	// Sort is the order into which each partition is put after that, in words, or empty.
	Sort string
	// Reason says why the rows are shuffled, or need not be. It is empty if the operator takes them however they are spread.
	Reason string
	// Remedy says what would avoid the shuffle, or is empty.
	Remedy string
}

// Shuffle moves every row to the partition where it belongs.
type Shuffle struct {
	Partitioning
	// Asked says that the query asks for it, and no operator.
	Asked bool
	// Groups, unless it is nil, is computed by each task first, so that only its rows are moved.
	Groups *logical.Aggregate
}

// Last returns the shuffle that the rows come straight out of, or nil. That may be one which the query asks for.
func (in *Input) Last() *Shuffle {
	if len(in.Shuffles) > 0 {
		return &in.Shuffles[len(in.Shuffles)-1]
	}
	if _, asked := in.From.Logical.(*logical.Repartition); asked && !in.Broadcast && len(in.From.Inputs) > 0 {
		return in.From.Inputs[0].Last()
	}
	return nil
}

// Visit calls visit on an operator, and then on all under it.
func (o *Operator) Visit(visit func(*Operator)) {
	visit(o)
	for _, in := range o.Inputs {
		in.From.Visit(visit)
	}
}

// CountShuffles counts those under an operator, which is Spark's measure of a plan's cost.
func (o *Operator) CountShuffles() (count int) {
	o.Visit(func(o *Operator) {
		for _, in := range o.Inputs {
			count += len(in.Shuffles)
		}
	})
	return count
}

// Planner plans one query level. It enters no subquery.
type Planner struct {
	Settings *conf.Settings
	Sizes    *estimate.Estimator
	// Decide, unless it is nil, takes the place of joinselect.Decide.
	Decide func(*logical.Join, joinselect.Facts) joinselect.Decision
	// Known has the layouts that do not follow from the plan: those of stages that have run, and of joins whose partitions are split.
	Known map[logical.Node]Layout
	// NoRemedies spares the trials that find them.
	NoRemedies bool

	root logical.Node
}

func (p *Planner) features() *features.Set { return p.Settings.Features() }

// Plan returns the operator of a level's root, with all under it.
func (p Planner) Plan(root logical.Node) *Operator {
	p.root = root
	return p.plan(root)
}

func (p *Planner) plan(n logical.Node) *Operator {
	o := &Operator{Logical: n}
	for _, input := range logical.Inputs(n) {
		o.Inputs = append(o.Inputs, &Input{From: p.plan(input)})
	}
	o.Output = p.arrange(o)
	if known, ok := p.Known[n]; ok {
		o.Output = known
	}
	return o
}

// arrange gives an operator's inputs what it requires, and returns what it provides.
func (p *Planner) arrange(o *Operator) Layout {
	switch n := o.Logical.(type) {
	case *logical.Scan:
		return p.scan(n)
	case *logical.Range:
		return rangeLayout(n)
	case *logical.Filter:
		return o.Inputs[0].From.Output
	case *logical.Project:
		return p.projected(o.Inputs[0].From.Output, n.Items)
	case *logical.Sample, *logical.Generate:
		return o.Inputs[0].From.Output.unordered()
	case *logical.Join:
		return p.join(o, n)
	case *logical.Aggregate:
		return p.aggregate(o.Inputs[0], n)
	case *logical.Window:
		return p.window(o.Inputs[0], n)
	case *logical.Sort:
		return p.sort(o.Inputs[0], n)
	case *logical.Limit:
		return p.limit(o.Inputs[0], n)
	case *logical.Repartition:
		return p.repartition(o.Inputs[0], n)
	case *logical.Union:
		return p.union(o.Inputs, n)
	case *logical.Expand:
		return Layout{lost: "its " + n.Of + " keep no partitioning"}
	}
	return Layout{}
}

func mapped[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, element := range list {
		out[i] = f(element)
	}
	return out
}

func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}
