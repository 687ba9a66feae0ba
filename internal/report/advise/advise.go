// Package advise says what will go wrong with a query's joins in Spark, and how to fix it.
//
// It sets Spark's plan, which is made from estimates, beside measurements of each join's true inputs, in a record for package check.
package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/report/scaling"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Query is a statement to advise on, with the means to look into it.
type Query struct {
	Options
	Context context.Context
	// Script is the text that positions count into.
	Script   string
	Parsed   *syntax.Parsed
	Settings *conf.Settings
	// Spot finds a position of the plan, or with zero the statement's start.
	Spot func(diag.Pos) finding.Spot
	// Missing says why a part of the plan reads other rows than the job would, or returns "".
	Missing func(logical.Node) string
	// ReadsPartial reports whether it reads a table that may have far more rows than those here.
	ReadsPartial func(logical.Node) bool
	// Written is the plan before any rewrite.
	Written *logical.Query
	Plan    *physical.Plan
	// Estimates are Tenon's own, for the joins that have no rows here.
	Estimates *auto.Estimator
	// AsSpark gives the plan from which adaptive execution is predicted.
	AsSpark func() (adaptive.Query, error)
	// Replan plans another text in the statement's place.
	Replan func(text string) (*physical.Plan, error)
	// Editable reports whether a span of Script is the user's own text, and not a variable's value.
	Editable func(syntax.Span) bool
	// IsFleeting reports whether a constant of Written comes from the clock or a variable.
	IsFleeting func(*logical.Literal) bool
	// Run runs a plan that is made of parts of the optimised one, as it is.
	// If it reads the last level of a recursion, in is that recursion, and otherwise nil.
	Run func(root logical.Node, in *physical.Recursion, emit func(*vector.Batch) error) error
}

// Options says how a query is judged.
type Options struct {
	// Floors are check.DefaultFloors if nil. Tests lower them, to see each level on few rows.
	Floors *check.Floors
	// Sift, unless it is nil, takes out the findings that are accepted, once they have their places and before any is mended.
	Sift func(*finding.Advice)
	// Rewrite asks for other forms of the statement, which package rewrite makes.
	Rewrite bool
}

// examination is the work on one query.
type examination struct {
	q            *Query
	joins        []*physical.Join
	recursions   map[physical.Node]*physical.Recursion
	parents      map[physical.Node]physical.Node
	measurements map[*physical.Join]*measurement
	records      []*observed.Join
	scalers      map[*physical.Recursion]*scaling.Scaler
	forecast     *forecast
	operands     func() map[diag.Pos][]namedOperand
	notes        []string
	// unchecked has the gap of each join that should have been measured, and was not.
	unchecked map[*physical.Join]*gap
	reach     *opaque.Reach
	// err is the first failure that is not the query's own.
	err error
}

func (e *examination) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(e.notes, text) {
		e.notes = append(e.notes, text)
	}
}

// Examine measures a query's joins and returns the advice.
func Examine(q *Query) (*finding.Advice, error) {
	e := &examination{q: q, joins: joinsOf(q.Plan), recursions: recursionsRead(q.Plan.Root), measurements: map[*physical.Join]*measurement{}}
	e.scalers = map[*physical.Recursion]*scaling.Scaler{}
	e.operands = sync.OnceValue(func() map[diag.Pos][]namedOperand { return operandsIn(q) })
	if e.measureAll(); e.err != nil {
		return nil, e.err
	}
	e.forecast, e.parents = newForecast(e), parentsIn(q.Plan.Root)
	advice := e.checkAll()
	if err := cmp.Or(e.err, e.forecast.err); err != nil {
		return nil, err
	}
	for i := range advice.Findings {
		f := &advice.Findings[i]
		f.Pos = q.orStart(f.Pos)
		f.PutAt(q.Spot(f.Pos))
	}
	if advice.Unsifted = slices.Clone(advice.Findings); q.Sift != nil {
		q.Sift(advice)
	}
	fixer := newFixer(e)
	if fixer.fix(advice.Findings); e.err != nil {
		return nil, e.err
	}
	advice.Edits = fixer.edits(fixer.accepted)
	for i, join := range joinsOf(fixer.plan) {
		advice.Joins[i].AfterFix = strategyOf(join)
	}
	advice.Findings, advice.Notes = withoutRepeats(advice.Findings), e.notes
	return advice, nil
}

func (e *examination) checkAll() *finding.Advice {
	q := e.q
	advice := &finding.Advice{Query: finding.Query{Place: q.place(0), Joins: []finding.Join{}}, Findings: hintFindings(q)}
	exchanges := q.Plan.Exchanges(q.Settings)
	for i, join := range e.joins {
		pos := join.LogicalJoin().Origin.Pos
		record := (&subject{Join: join, examination: e, moves: exchanges[join.LogicalJoin()], measured: e.measurements[join]}).record()
		e.records = append(e.records, record)
		advice.Joins = append(advice.Joins, finding.Join{
			Place: q.place(pos), Planned: strategyOf(join), Left: finding.NewSide(&record.Sides[0]), Right: finding.NewSide(&record.Sides[1]),
		})
		for _, f := range check.Join(record, *cmp.Or(q.Floors, &check.DefaultFloors)) {
			f.Join, f.Pos = new(i), cmp.Or(f.Pos, pos)
			advice.Findings = append(advice.Findings, f)
		}
		if f := e.unchecked[join]; f != nil {
			if advice.Joins[i].Unchecked = true; f.first == join {
				f.Join, f.Pos = new(i), pos
				advice.Findings = append(advice.Findings, f.report())
			}
		}
	}
	advice.Findings = e.withoutEchoes(advice.Findings)
	return advice
}

// withoutRepeats orders findings by place, and says once what holds for each use of a WITH.
func withoutRepeats(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Pos.Marked(0), b.Pos.Marked(0)), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		key := fmt.Sprint(f.Place, f.Code, f.Message, f.Evidence)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// orStart stands the statement's start in for a place that is not known.
func (q *Query) orStart(pos diag.Pos) diag.Pos {
	return cmp.Or(pos, diag.Pos(q.Parsed.Source.Offset+1))
}

func (q *Query) place(pos diag.Pos) finding.Place { return q.Spot(pos).Place }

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
