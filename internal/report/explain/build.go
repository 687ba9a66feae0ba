package explain

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/join"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/joinselect"
)

// Options is what a report needs beside the plan.
type Options struct {
	Settings *conf.Settings
	// Script is the text that the plan's positions count into.
	Script string
	// Start is the statement's position.
	Start diag.Pos
	// Writes is that of the Report.
	Writes []string
	// EstimateRows asks for Tenon's estimates of rows under Spark's rules too.
	EstimateRows bool
	// Metrics returns what a node did, or nil if the run had no use for it. It is nil unless the query has run.
	Metrics func(physical.Node) *exec.Metrics
	// Outcomes are nil unless Spark's adaptive execution has been predicted.
	Outcomes map[*logical.Join]*adaptive.Outcome
}

// New reports a plan.
func New(ctx context.Context, plan *physical.Plan, options Options) *Report {
	b := &builder{Options: options, sparkSizes: estimate.New(options.Settings), ownSizes: auto.NewEstimator(ctx), joins: []*Join{}}
	b.exchanges = plan.Exchanges(options.Settings)
	report := &Report{Rules: options.Settings.Rules.String(), Settings: settingsRead(options.Settings.Settings), IgnoredHints: []IgnoredHint{}}
	report.Place, report.Plan = b.place(options.Start), b.node(plan.Root)
	report.Joins, report.Writes = b.joins, options.Writes
	if options.Outcomes != nil {
		report.SparkFinal = finalJoins(b.joins)
	}
	for _, hint := range Warnings(plan) {
		report.IgnoredHints = append(report.IgnoredHints, IgnoredHint{Hint: hint.Text, Reason: hint.Reason, Place: b.place(hint.Pos)})
	}
	return report
}

// Warnings lists every hint of a query that was ignored, whether or not it reached a join.
func Warnings(plan *physical.Plan) []logical.IgnoredHint {
	ignored := slices.Clone(plan.Optimized.IgnoredHints)
	add := func(hint logical.IgnoredHint) {
		if !slices.Contains(ignored, hint) {
			ignored = append(ignored, hint)
		}
	}
	physical.Visit(plan.Root, func(n physical.Node) {
		j, ok := n.(*physical.Join)
		if !ok {
			return
		}
		for _, check := range j.Decision.Checks {
			if check.IgnoredHint == joinselect.NoSide {
				continue
			}
			hints := j.LogicalJoin().LeftHints
			if check.IgnoredHint == joinselect.Right {
				hints = j.LogicalJoin().RightHints
			}
			_, reason, _ := strings.Cut(check.Reason, " ignored: ")
			add(logical.IgnoredHint{Text: hints[0].Text, Pos: hints[0].Pos, Reason: reason})
		}
	})
	return ignored
}

func settingsRead(s joinselect.Settings) []Setting {
	if s.Rules == conf.Auto {
		return []Setting{}
	}
	threshold := "-1"
	if s.BroadcastThreshold >= 0 {
		threshold = bytesize.Format(s.BroadcastThreshold)
	}
	return []Setting{
		{"spark.sql.autoBroadcastJoinThreshold", threshold},
		{"spark.sql.join.preferSortMergeJoin", strconv.FormatBool(s.PreferSortMerge)},
		{"spark.sql.shuffle.partitions", strconv.FormatInt(s.ShufflePartitions, 10)},
	}
}

type builder struct {
	Options
	sparkSizes *estimate.Estimator
	ownSizes   *auto.Estimator
	exchanges  physical.Exchanges
	joins      []*Join
}

func (b *builder) place(pos diag.Pos) Place {
	if pos == 0 || b.Script == "" {
		return Place{}
	}
	line, column := pos.LineColumn(b.Script)
	return Place{Line: line, Column: column}
}

// node passes over the nodes that planning has added, as they do what the query does not ask for.
func (b *builder) node(n physical.Node) *Node {
	if n.Logical() == nil {
		return b.node(n.Inputs()[0])
	}
	node := b.described(n.Logical())
	if b.Metrics != nil {
		node.Actual = newActual(b.Metrics(n))
	}
	switch n := n.(type) {
	case *physical.Join:
		node.Operator, node.Detail, node.Join = n.Decision.Strategy.String(), n.Type.String(), new(len(b.joins))
		b.joins = append(b.joins, b.join(n))
	case *physical.Scan:
		b.unfold(n, node)
	case *physical.Recursion:
		node.Inputs = []*Node{b.node(n.Anchor()), b.step(n.Step())}
		return node
	}
	for _, input := range n.Inputs() {
		node.Inputs = append(node.Inputs, b.node(input))
	}
	for _, subquery := range n.Subqueries() {
		node.Subqueries = append(node.Subqueries, b.node(subquery.Root))
	}
	return node
}

// described starts the report of a node with its words and its estimates.
func (b *builder) described(n logical.Node) *Node {
	node := &Node{Moves: newMoves(b.exchanges[n])}
	node.Operator, node.Detail = describe(n)
	node.Table = newTable(n)
	if b.Settings.Rules == conf.Auto {
		node.EstimatedBytes, _ = big.NewFloat(min(b.ownSizes.Bytes(n), math.MaxFloat64)).Int(nil)
	} else {
		node.EstimatedBytes = b.sparkSizes.Of(n).Bytes
	}
	if b.Settings.Rules == conf.Auto || b.Metrics != nil || b.EstimateRows {
		node.EstimatedRows = new(b.rows(n))
	}
	return node
}

// unfold reports, under a scan's node, the steps that the scan does in one.
func (b *builder) unfold(scan *physical.Scan, node *Node) {
	for _, fused := range scan.Fused {
		below := b.described(fused)
		if b.Metrics != nil {
			below.Actual = &Actual{Fused: b.Metrics(scan) != nil}
		}
		node.Inputs, node = []*Node{below}, below
	}
}

// step reports the step of a recursion. Each level runs a plan of its own, so it has no metrics.
func (b *builder) step(n physical.Node) *Node {
	metrics, first := b.Metrics, len(b.joins)
	b.Metrics = nil
	node := b.node(n)
	b.Metrics = metrics
	for _, join := range b.joins[first:] {
		join.Notes = append(join.Notes, "planned again at each level of the recursion; this is the first")
	}
	return node
}

// rows stays finite, as JSON has no infinity.
func (b *builder) rows(n logical.Node) float64 {
	return min(math.Round(b.ownSizes.Rows(n)), math.MaxFloat64)
}

func newActual(m *exec.Metrics) *Actual {
	if m == nil {
		return &Actual{}
	}
	return &Actual{Rows: m.Rows.Load(), Bytes: m.Bytes.Load(), Nanoseconds: m.Nanoseconds.Load(),
		PeakBytes: m.PeakBytes.Load(), SpilledBytes: m.SpilledBytes.Load(), Notes: m.Notes()}
}

func newJoin(facts joinselect.Facts, decision joinselect.Decision) *Join {
	join := &Join{Selection: NewSelection(facts.Type, decision), NullAware: decision.NullAware, LeftBytes: facts.Left.Bytes, RightBytes: facts.Right.Bytes}
	if join.Build != "" {
		join.BuildOrNull = &join.Build
	}
	for _, check := range decision.Checks {
		join.Checks = append(join.Checks, Check{Rule: check.Rule, Passed: check.Passed, Reason: check.Reason})
	}
	return join
}

func (b *builder) join(j *physical.Join) *Join {
	report, source := newJoin(j.Facts, j.Decision), j.LogicalJoin()
	report.From, report.Place, report.Notes = source.Origin.Construct, b.place(source.Origin.Pos), slices.Clone(source.Origin.Notes)
	report.LeftDerivation, report.RightDerivation = b.derivation(source.Left, report.LeftBytes), b.derivation(source.Right, report.RightBytes)
	if o := b.exchanges[source]; o != nil {
		report.LeftShuffled, report.RightShuffled = new(o.Inputs[0].Last() != nil), new(o.Inputs[1].Last() != nil)
	}
	if outcome := b.Outcomes[source]; outcome != nil {
		report.Adaptive = newAdaptation(j.Type, outcome)
	}
	if j.Condition != nil {
		report.Condition = expr.Format(j.Condition)
	}
	if j.ComparesPairs() {
		if note := join.Indexing(j.Condition, source.Left.Output(), source.Right.Output()); note != "" {
			report.Notes = append(report.Notes, note)
		}
	}
	return report
}

// derivation follows an estimate down to the table, join or union that it starts from.
func (b *builder) derivation(side logical.Node, bytes *big.Int) []Step {
	if b.Settings.Rules == conf.Auto {
		return []Step{{How: fmt.Sprintf("about %s, by Tenon's own statistics", countRows(b.rows(side))), Bytes: bytes}}
	}
	var steps []Step
	for n := side; n != nil; {
		size := b.sparkSizes.Of(n)
		if how := size.How(); how != "" {
			steps = append(steps, Step{How: how, Bytes: size.Bytes})
		}
		n = size.From
	}
	slices.Reverse(steps)
	return slices.CompactFunc(steps, func(a, b Step) bool { return a.How == b.How && a.Bytes.Cmp(b.Bytes) == 0 })
}
