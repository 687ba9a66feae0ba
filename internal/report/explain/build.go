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
	"github.com/tenon-sql/tenon/internal/exec/recursion"
	"github.com/tenon-sql/tenon/internal/exec/runner"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/joinselect"
)

// Options is what a report needs beside the plan.
type Options struct {
	Settings *conf.Settings
	// Script is the text that the plan's positions count into.
	Script string
	// Start is the statement's position.
	Start diag.Pos
	// EstimateRows asks for Tenon's estimates of rows under Spark's rules too.
	EstimateRows bool
	// Metrics returns what a node did. It is nil unless the query has run.
	Metrics func(logical.Node) *exec.Metrics
}

// New reports an optimised query.
func New(ctx context.Context, q *logical.Query, options Options) *Report {
	b := &builder{Options: options, sparkSizes: estimate.New(options.Settings), ownSizes: auto.NewEstimator(ctx), joins: []*Join{}}
	report := &Report{Rules: options.Settings.Rules.String(), Settings: settingsRead(options.Settings.Settings), IgnoredHints: []IgnoredHint{}}
	report.Place, report.Plan = b.place(options.Start), b.node(q.Root)
	report.Joins = b.joins
	for _, hint := range Warnings(q) {
		report.IgnoredHints = append(report.IgnoredHints, IgnoredHint{Hint: hint.Text, Reason: hint.Reason, Place: b.place(hint.Pos)})
	}
	return report
}

// Warnings lists every hint of an optimised query that was ignored, whether or not it reached a join.
func Warnings(q *logical.Query) []logical.IgnoredHint {
	ignored := slices.Clone(q.IgnoredHints)
	add := func(hint logical.IgnoredHint) {
		if !slices.Contains(ignored, hint) {
			ignored = append(ignored, hint)
		}
	}
	recursion.Visit(q.Root, func(n logical.Node) {
		if table := recursion.At(n); table != nil {
			for _, plan := range table.Previews {
				for _, hint := range plan.IgnoredHints {
					add(hint)
				}
			}
		}
		j, ok := n.(*logical.Join)
		if !ok {
			return
		}
		for _, check := range j.Choice.Decision.Checks {
			if check.IgnoredHint == joinselect.NoSide {
				continue
			}
			hints := j.LeftHints
			if check.IgnoredHint == joinselect.Right {
				hints = j.RightHints
			}
			_, reason, _ := strings.Cut(check.Reason, " ignored: ")
			add(logical.IgnoredHint{Text: hints[0].Text, Pos: hints[0].Pos, Reason: reason})
		}
	})
	return ignored
}

func settingsRead(s joinselect.Settings) []Setting {
	if s.Rules == joinselect.Auto {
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
	joins      []*Join
}

func (b *builder) place(pos diag.Pos) Place {
	if pos == 0 || b.Script == "" {
		return Place{}
	}
	line, column := pos.LineColumn(b.Script)
	return Place{Line: line, Column: column}
}

func (b *builder) node(n logical.Node) *Node {
	node := &Node{}
	node.Operator, node.Detail = describe(n)
	if b.Settings.Rules == conf.Auto {
		node.EstimatedBytes, _ = big.NewFloat(min(b.ownSizes.Bytes(n), math.MaxFloat64)).Int(nil)
	} else {
		node.EstimatedBytes = b.sparkSizes.Of(n).Bytes
	}
	if b.Settings.Rules == conf.Auto || b.Metrics != nil || b.EstimateRows {
		node.EstimatedRows = new(b.rows(n))
	}
	if b.Metrics != nil {
		node.Actual = newActual(b.Metrics(n))
	}
	if j, ok := n.(*logical.Join); ok {
		node.Join = new(len(b.joins))
		b.joins = append(b.joins, b.join(j))
	}
	for _, input := range logical.Inputs(n) {
		node.Inputs = append(node.Inputs, b.node(input))
	}
	if table := recursion.At(n); table != nil {
		node.Inputs = b.previews(table)
	}
	for _, e := range logical.Exprs(n) {
		logical.VisitExpr(e, func(part logical.Expr) {
			if subquery, ok := part.(*logical.Subquery); ok {
				node.Subqueries = append(node.Subqueries, b.node(subquery.Plan))
			}
		})
	}
	return node
}

// previews reports the anchor and the step of a recursive query. Each level runs a plan of its own, so they have no metrics.
func (b *builder) previews(table *recursion.Table) (nodes []*Node) {
	metrics, first := b.Metrics, len(b.joins)
	b.Metrics = nil
	for _, plan := range table.Previews {
		first = len(b.joins)
		nodes = append(nodes, b.node(plan.Root))
	}
	b.Metrics = metrics
	for _, join := range b.joins[first:] {
		join.Notes = append(join.Notes, "planned again at each level of the recursion; this is the first")
	}
	return nodes
}

// rows stays finite, as JSON has no infinity.
func (b *builder) rows(n logical.Node) float64 {
	return min(math.Round(b.ownSizes.Rows(n)), math.MaxFloat64)
}

func newActual(m *exec.Metrics) *Actual {
	return &Actual{Rows: m.Rows.Load(), Bytes: m.Bytes.Load(), Nanoseconds: m.Nanoseconds.Load(),
		PeakBytes: m.PeakBytes.Load(), SpilledBytes: m.SpilledBytes.Load(), Fused: m.Fused.Load(), Notes: m.Notes()}
}

func newJoin(facts joinselect.Facts, decision joinselect.Decision) *Join {
	join := &Join{Strategy: decision.Strategy.String(), Type: facts.Type.String(), NullAware: decision.NullAware,
		LeftBytes: facts.Left.Bytes, RightBytes: facts.Right.Bytes}
	if decision.Build != joinselect.NoSide {
		join.Build = new(decision.Build.String())
	}
	for _, check := range decision.Checks {
		join.Checks = append(join.Checks, Check{Rule: check.Rule, Passed: check.Passed, Reason: check.Reason})
	}
	return join
}

func (b *builder) join(j *logical.Join) *Join {
	join := newJoin(j.Choice.Facts, j.Choice.Decision)
	join.From, join.Place, join.Notes = j.Origin.Construct, b.place(j.Origin.Pos), slices.Clone(j.Origin.Notes)
	join.LeftDerivation, join.RightDerivation = b.derivation(j.Left, join.LeftBytes), b.derivation(j.Right, join.RightBytes)
	if j.Condition != nil {
		join.Condition = expr.Format(j.Condition)
	}
	if note := runner.Indexing(j); note != "" {
		join.Notes = append(join.Notes, note)
	}
	return join
}

// derivation follows an estimate down to the table, join or union that it starts from.
func (b *builder) derivation(side logical.Node, bytes *big.Int) []Step {
	if b.Settings.Rules == conf.Auto {
		return []Step{{How: fmt.Sprintf("about %s, by Tenon's own statistics", countRows(b.rows(side))), Bytes: bytes}}
	}
	var steps []Step
	for n := side; n != nil; {
		size := b.sparkSizes.Of(n)
		if scan, ok := n.(*logical.Scan); ok && recursion.IsLevel(scan.Table) {
			steps = append(steps, Step{How: "the anchor of " + scan.Name, Bytes: size.Bytes})
		} else if recursion.At(n) != nil {
			steps = append(steps, Step{How: "a recursive query has no known size", Bytes: size.Bytes})
		} else if how := size.How(); how != "" {
			steps = append(steps, Step{How: how, Bytes: size.Bytes})
		}
		n = size.From
	}
	slices.Reverse(steps)
	return slices.CompactFunc(steps, func(a, b Step) bool { return a.How == b.How && a.Bytes.Cmp(b.Bytes) == 0 })
}
