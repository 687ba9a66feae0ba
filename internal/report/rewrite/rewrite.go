// Package rewrite writes a statement in another form, for the findings that no hint mends.
//
// Each rewrite is right for any rows by the way that it is built: the rows at hand only choose its constants.
// It is offered once the new form has been planned without the finding, and both forms have been run.
package rewrite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/join"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Query is a statement that has been advised on, with the means to try other texts in its place.
type Query struct {
	Context context.Context
	// Script is the text that positions count into, and Typed that script before its variables were replaced.
	Script, Typed string
	// TypedAt finds an offset of Script in Typed. It reports false for one within a variable's value.
	TypedAt  func(offset int) (int, bool)
	Source   syntax.Source
	Settings *conf.Settings
	Plan     *physical.Plan
	Bind     func(syntax.Statement, *bind.Trace) (*logical.Query, error)
	// Examine advises on another text. Its positions count from the statement's own offset.
	Examine func(sql string) (*finding.Advice, error)
	// Run optimises a plan and runs it. RunAsIs runs one that is made of parts of Plan.
	Run     func(context.Context, logical.Node, func(*vector.Batch) error) error
	RunAsIs func(logical.Node, func(*vector.Batch) error) error
}

// refusal says why a rewrite is not offered.
type refusal string

func (r refusal) Error() string { return string(r) }

const errNotWritten = refusal("its condition is not in an ON, a USING or a WHERE of this statement")

// draft is a rewrite that has yet to be verified.
type draft struct {
	kind, summary string
	changesRows   bool
	fromSample    bool
	// at is the text whose rows it is about.
	at       syntax.Span
	edits    []edit
	findings []*finding.Finding
}

// rewriter is the work on one statement.
type rewriter struct {
	*form
	q       *Query
	advice  *finding.Advice
	names   names
	newline string
	// findings are those of the join at hand.
	findings []*finding.Finding
}

// Offer gives findings their rewrites, or the reasons why they have none. The advice's edits count into Script.
// It returns those edits, with the rewrites that can be applied beside them, as edits of Typed.
func Offer(q *Query, advice *finding.Advice) ([]finding.Edit, error) {
	r := &rewriter{q: q, advice: advice, newline: "\n"}
	if strings.Contains(q.Typed, "\r\n") {
		r.newline = "\r\n"
	}
	joins := joinsOf(q.Plan)
	var offered []*draft
	for _, findings := range wanting(advice, joins) {
		r.findings = findings
		d, err := r.offer(joins[*findings[0].Join])
		if reason, isOwn := reasonOf(err); isOwn {
			for _, f := range findings {
				if !f.Fixed {
					f.NoRewrite = reason
				}
			}
		} else if err != nil {
			return nil, err
		} else if !d.changesRows {
			offered = append(offered, d)
		}
	}
	return r.apply(offered)
}

// offer tries each kind that fits the join, and gives the findings the first that holds. Otherwise it returns why the last did not.
func (r *rewriter) offer(planned *physical.Join) (*draft, error) {
	if err := r.prepare(); err != nil {
		return nil, err
	}
	if isNotIn(planned) {
		d, err := r.asNotExists(planned.LogicalJoin().Origin.Pos)
		if err != nil {
			return nil, err
		}
		return d, r.accept(d, planned)
	}
	kinds := []func(*site) (*draft, error){salted, splitOff}
	if r.found(finding.NestedLoop) != nil {
		kinds = []func(*site) (*draft, error){inBins, asUnion}
	}
	sites := r.sites(planned)
	var failure error = refusal("no ON, USING or WHERE of a SELECT gives it an OR of equalities, a range or a key to work with")
	if sites == nil && planned.Condition != nil && !r.whole().HoldsPos(r.findings[0].Pos) {
		failure = errNotWritten
	}
	for _, kind := range kinds {
		for _, s := range sites {
			d, err := kind(s)
			if d != nil && err == nil {
				if err = r.accept(d, planned); err == nil {
					return d, nil
				}
			}
			if _, isOwn := reasonOf(err); err != nil && !isOwn {
				return nil, err
			}
			failure = cmp.Or(err, failure)
		}
	}
	return nil, failure
}

// mostPairs bounds those that Tenon tests one by one, to run the old form.
const mostPairs = 2e9

func (r *rewriter) checkPairs(planned *physical.Join) error {
	inputs := planned.LogicalJoin()
	isIndexed := len(planned.Keys) == 0 && join.Indexing(planned.Condition, inputs.Left.Output(), inputs.Right.Output()) != ""
	if loop := r.found(finding.NestedLoop); loop != nil && loop.Figures["pairs"] > mostPairs && !isIndexed && !derive.ReadsSample(inputs) {
		return refusal("its pairs are too many for Tenon to run the old form; try a sample of the rows")
	}
	return nil
}

// prepare refuses a join that was not measured, and reads the statement once.
func (r *rewriter) prepare() (err error) {
	if !isMeasured(r.advice, r.findings[0]) {
		return refusal("its rows could not be read here, so no rewrite can be checked")
	}
	if r.form == nil {
		if r.form, err = r.q.read(r.q.Source.Text); err != nil {
			r.form = nil
			return err
		}
		r.names = namesIn(r.form)
	}
	return nil
}

// accept verifies a draft, and gives it to its findings.
func (r *rewriter) accept(d *draft, planned *physical.Join) error {
	if err := r.checkPairs(planned); err != nil {
		return err
	}
	var apart bool
	if d.edits, apart = inOrder(d.edits); !apart {
		return refusal("its parts overlap in the text")
	}
	sql, typed := r.typed(edited(r.whole(), d.edits...))
	if !typed {
		return refusal("it would change the text within a variable")
	}
	difference, err := r.verify(d.edits, d)
	if err != nil {
		return err
	}
	offer := &finding.Rewrite{Kind: d.kind, Summary: d.summary, SQL: sql, SameRows: !d.changesRows, Rows: difference.After}
	if d.changesRows {
		offer.Difference = difference
	}
	for _, f := range d.findings {
		f.Rewrite = offer
	}
	return nil
}

func (s *site) draft(kind, summary string) *draft {
	span, _ := s.region()
	return &draft{kind: kind, summary: summary, at: span, findings: s.findings, fromSample: derive.ReadsSample(s.planned.LogicalJoin())}
}

func (r *rewriter) found(code finding.Code) *finding.Finding {
	if i := slices.IndexFunc(r.findings, func(f *finding.Finding) bool { return f.Code == code }); i >= 0 {
		return r.findings[i]
	}
	return nil
}

func (r *rewriter) whole() syntax.Span {
	return syntax.Span{Start: r.q.Source.Offset, End: r.q.Source.Offset + len(r.q.Source.Text)}
}

// longestRun ends a comparison that the bounds on pairs and rows let through, as one with another large join in its FROM.
const longestRun = 2 * time.Minute

func (r *rewriter) run(plan logical.Node, emit func(*vector.Batch) error) error {
	ctx, cancel := context.WithTimeout(r.q.Context, longestRun)
	defer cancel()
	err := r.q.Run(ctx, plan, emit)
	if err != nil && ctx.Err() != nil && r.q.Context.Err() == nil {
		return refusal(fmt.Sprintf("running the forms took over %.0f seconds; try a sample of the rows", longestRun.Seconds()))
	}
	return err
}

// reasonOf words an error that is a refusal, or the query's own. Any other, such as a file that cannot be read, ends the work.
func reasonOf(err error) (reason string, isOwn bool) {
	if refused, ok := errors.AsType[refusal](err); ok {
		return string(refused), true
	}
	_, isOpaque := errors.AsType[opaque.Error](err)
	if _, placed := errors.AsType[*diag.Error](err); placed || isOpaque || errors.Is(err, catalog.ErrNoRows) {
		return fmt.Sprint("the forms could not be run: ", causeOf(err)), true
	}
	return "", false
}

func causeOf(err error) error {
	if placed, ok := errors.AsType[*diag.Error](err); ok {
		return placed.Err
	}
	return err
}
