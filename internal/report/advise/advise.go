// Package advise says what will go wrong with a query's joins in Spark, and how to fix it.
//
// It sets Spark's plan, which is made from estimates, beside measurements of each join's true inputs.
package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/physical/exchange"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Query is a statement to advise on, with the means to look into it.
type Query struct {
	// Script is the text that positions count into.
	Script   string
	Parsed   *syntax.Parsed
	Settings *conf.Settings
	// Written is the plan before any rewrite.
	Written *logical.Query
	Plan    *physical.Plan
	// AsSpark gives the plan from which adaptive execution is predicted.
	AsSpark func() (adaptive.Query, error)
	// Replan plans another text in the statement's place.
	Replan func(text string) (*physical.Plan, error)
	// Editable reports whether a span of Script is the user's own text, and not a variable's value.
	Editable func(syntax.Span) bool
	// Run runs a plan that is made of parts of the optimised one, as it is.
	// If it reads the last level of a recursion, in is that recursion, and otherwise nil.
	Run func(root logical.Node, in *physical.Recursion, emit func(*vector.Batch) error) error
}

// Advice is all that was found out about one query.
type Advice struct {
	// Place is where the statement starts.
	Place
	Findings []Finding
	// Notes say what could not be measured.
	Notes []string
	// Joins has an entry for each join, in the order of explain's list.
	Joins []Join
	// Edits fix what hints can fix. They are in order and do not overlap.
	Edits []Edit
}

// Join is what is known of one join, with or without a finding.
type Join struct {
	Place
	Planned explain.Selection `json:"planned"`
	// AfterFix is how Spark plans the join once the edits are made.
	AfterFix explain.Selection `json:"after_fix"`
	// Left and Right are nil if the join could not be measured.
	Left  *Side `json:"left"`
	Right *Side `json:"right"`
}

// Place is a position in the SQL, counted from 1.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// checks lists what is asked of each join.
var checks = []func(*subject) []Finding{
	notInNull, keyCasts, nestedLoop, rowExplosion, underestimatedBroadcast, missedBroadcast, unusedBuckets, skew, nullKeys,
}

// subject is one join under examination.
type subject struct {
	*physical.Join
	settings *conf.Settings
	script   string
	written  logical.Node
	// moves is what Spark does to the inputs in its first plan.
	moves    *exchange.Operator
	forecast *forecast
	// measured is nil if the rows are out of reach.
	measured *measurement
}

// Examine measures a query's joins and returns the advice.
func Examine(q *Query) (*Advice, error) {
	joins := joinsOf(q.Plan)
	measured, notes, err := measureAll(q, joins)
	if err != nil {
		return nil, err
	}
	advice := &Advice{Place: q.place(0), Joins: []Join{}, Notes: notes, Findings: ignoredHints(q.Plan)}
	exchanges, forecast := q.Plan.Exchanges(q.Settings), newForecast(q, joins, measured)
	for i, join := range joins {
		s := &subject{
			Join: join, settings: q.Settings, script: q.Script, written: q.Written.Root,
			moves: exchanges[join.LogicalJoin()], forecast: forecast, measured: measured[join],
		}
		entry := Join{Place: q.place(join.LogicalJoin().Origin.Pos), Planned: strategyOf(join)}
		if s.measured != nil {
			entry.Left, entry.Right = &s.measured.left.Side, &s.measured.right.Side
		}
		advice.Joins = append(advice.Joins, entry)
		for _, check := range checks {
			for _, finding := range check(s) {
				finding.Join, finding.pos = new(i), cmp.Or(finding.pos, join.LogicalJoin().Origin.Pos)
				advice.Findings = append(advice.Findings, finding)
			}
		}
	}
	if forecast.err != nil {
		return nil, forecast.err
	}
	fixer := newFixer(q, joins)
	fixer.fix(advice.Findings)
	advice.Edits = fixer.edits(fixer.accepted)
	for i := range advice.Findings {
		f := &advice.Findings[i]
		f.pos = q.orStart(f.pos)
		f.Place, f.Excerpt = q.place(f.pos), f.pos.Excerpt(q.Script)
	}
	advice.Findings = withoutRepeats(advice.Findings)
	for i, join := range joinsOf(fixer.plan) {
		advice.Joins[i].AfterFix = strategyOf(join)
	}
	return advice, nil
}

// withoutRepeats orders findings by place, and says once what holds for each use of a WITH.
func withoutRepeats(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.pos, b.pos) })
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		key := fmt.Sprint(f.pos, f.Code, f.Message, f.Evidence)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// orStart stands the statement's start in for a place outside the script, such as one in a view.
func (q *Query) orStart(pos diag.Pos) diag.Pos {
	return cmp.Or(pos, diag.Pos(q.Parsed.Source.Offset+1))
}

func (q *Query) place(pos diag.Pos) Place {
	line, column := q.orStart(pos).LineColumn(q.Script)
	return Place{Line: line, Column: column}
}

func joinsOf(plan *physical.Plan) []*physical.Join { return joinsFrom(plan.Root) }

func joinsFrom(root physical.Node) []*physical.Join {
	var joins []*physical.Join
	physical.Visit(root, func(n physical.Node) {
		if join, ok := n.(*physical.Join); ok {
			joins = append(joins, join)
		}
	})
	return joins
}
