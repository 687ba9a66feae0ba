package adaptive

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/joinselect"
)

// Outcome is what becomes of one join.
type Outcome struct {
	First, Final joinselect.Decision
	// Gone says that an empty input has taken the join out of the plan.
	Gone bool
	// Reason says why the join changes or goes, or else why true sizes leave it as it was. It is empty if Spark learns none in time.
	Reason string
	// Sides are the left and the right.
	Sides [2]Side
	// Doubts tell what else may become of the join, and when.
	Doubts []string
}

// Side is what Spark learns of one of a join's inputs.
type Side struct {
	// Output is that of the shuffle that the side's size is taken from, or nil if it has none.
	Output *Output
	Skew   Skew
}

// String is the join as it ends, such as "BroadcastHashJoin, building its left side".
func (o *Outcome) String() string {
	switch {
	case o.Gone:
		return "no join"
	case o.Final.Build == joinselect.NoSide:
		return o.Final.Strategy.String()
	}
	return fmt.Sprintf("%s, building its %s side", o.Final.Strategy, o.Final.Build)
}

// Query is a plan to follow through its stages.
type Query struct {
	// Root is the plan with all of Spark's filters, as optimize.PlanAsSpark gives it.
	Root     logical.Node
	Settings *conf.Settings
	// Measure runs only stages that may bear on a join, and none twice. One that fails leaves a doubt.
	Measure Measure
	// Hold runs a node, and returns one that yields its rows again without running it.
	Hold func(logical.Node) (logical.Node, error)
	// Statistics tell whether rows are stored in the order of a key.
	Statistics *auto.Estimator
}

// margin is how near a threshold a size must be for another day's rows, or an error in an estimate, to cross it.
const margin = 0.1

// assumptions are what Spark's course depends on and Tenon cannot be sure of.
type assumptions struct {
	when  string
	scale float64
	// otherOrder reverses stages that are ready together. They end in turn, as on one core, unless laterFirst has each overtake the rest.
	otherOrder, laterFirst bool
	// manyTasks takes each partial aggregate to save as little as it could.
	manyTasks bool
}

var (
	likely       = assumptions{scale: 1}
	alternatives = []assumptions{
		{when: "too near a threshold to call: with a tenth fewer bytes", scale: 1 - margin},
		{when: "too near a threshold to call: with a tenth more bytes", scale: 1 + margin},
		{when: "if the stages end in another order", scale: 1, otherOrder: true},
		{when: "if the stages end in another order", scale: 1, otherOrder: true, laterFirst: true},
		{when: "if more tasks share an aggregate under it", scale: 1, manyTasks: true},
	}
)

// Predict follows a query, and each subquery apart as Spark does.
func Predict(q Query) *Prediction {
	p, m := &Prediction{outcomes: map[site][]*Outcome{}}, newMeter(q)
	outcomes := map[*logical.Join]*Outcome{}
	visitJoins(q.Root, q.Root, func(j *logical.Join, level logical.Node) {
		if outcomes[j] == nil {
			m.predictLevel(level, outcomes)
		}
		p.outcomes[siteOf(j)] = append(p.outcomes[siteOf(j)], outcomes[j])
	})
	return p
}

func (m *meter) predictLevel(root logical.Node, outcomes map[*logical.Join]*Outcome) {
	expected := follow(root, m, likely)
	for j, outcome := range expected {
		outcomes[j] = outcome
	}
	if !m.Settings.IsAdaptive() {
		return
	}
	if doubt := tooManyJoins(len(expected)); doubt != "" {
		for _, outcome := range expected {
			outcome.Doubts = append(outcome.Doubts, doubt)
		}
		return
	}
	for _, otherwise := range alternatives {
		for j, other := range follow(root, m, otherwise) {
			outcome := expected[j]
			difference := differences(outcome, other)
			if doubt := otherwise.when + ", " + difference; difference != "" && !slices.Contains(outcome.Doubts, doubt) {
				outcome.Doubts = append(outcome.Doubts, doubt)
			}
		}
	}
}

// All the joins of a level are planned again after each stage, so the work grows with the square of their number.
const (
	mostJoinsDoubted  = 32
	mostJoinsFollowed = 128
)

func tooManyJoins(count int) (doubt string) {
	switch {
	case count > mostJoinsFollowed:
		return fmt.Sprintf("this is the first strategy, as adaptive execution is not followed for more than %d joins", mostJoinsFollowed)
	case count > mostJoinsDoubted:
		return fmt.Sprintf("other sizes and orders of stages are not tried for more than %d joins", mostJoinsDoubted)
	}
	return ""
}

// differences tells how a join ends otherwise than expected, or returns "".
func differences(expected, other *Outcome) string {
	splits := func(o *Outcome) bool { return o.Sides[0].Skew.IsSplit() || o.Sides[1].Skew.IsSplit() }
	switch {
	case expected.String() != other.String():
		return "it ends as " + other.String()
	case splits(other) && !splits(expected):
		return "a skewed partition is split"
	case splits(expected) && !splits(other):
		return "no partition is split"
	}
	return ""
}
