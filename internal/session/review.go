package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Review is a dry run for advice, which takes scripts as they are. What it cannot examine is a finding, and the next statement follows.
type Review struct {
	rehearsal Rehearsal
	reviewer  Reviewer
	texts     texts
	staging   staging
	lost      lostNames
	// deferred has the views whose joins are left for the statements that read them.
	deferred map[string]*Statement
	// inferred has the INSERT that each missing table has its columns from.
	inferred map[string]finding.Place
	// undeclared lists the functions that the statement under examination calls, and that no script has declared.
	undeclared []string
}

// Reviewer is given the statements of a review.
type Reviewer struct {
	// Examine gets each that holds a query. Its error makes the statement unchecked.
	Examine func(*Statement) error
	// Unchecked gets the advice on each that could not be examined or carried out.
	Unchecked func(*finding.Advice)
}

// Script is one step of a job.
type Script struct {
	// Name is that of its file, or empty.
	Name, Text string
	// Prepares says that it is only there for those that follow, and Last that none does.
	Prepares, Last bool
}

// Review starts one, which lasts as long as the dry run.
func (d *DryRun) Review(reviewer Reviewer) *Review {
	return &Review{
		rehearsal: d.rehearsal, reviewer: reviewer, texts: newTexts(), staging: staging{}, lost: lostNames{},
		deferred: map[string]*Statement{}, inferred: map[string]finding.Place{},
	}
}

// Take reviews a script. It fails only if the run cannot go on.
func (r *Review) Take(ctx context.Context, script Script) error {
	readLater := viewsReadLater(script.Text)
	for st := range r.rehearsal.Session().rehearsedStatements(ctx, script.Text) {
		st.review, st.from, st.Last = r, &script, st.Last && script.Last
		if st.argumentError == nil {
			if err := st.guard(ctx, func() error { return r.rehearsal.Before(ctx, st) }); err != nil {
				return err
			}
		}
		if err := r.take(ctx, st, readLater[st.Source.Offset] && !st.aside); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *Review) take(ctx context.Context, st *Statement, readLater bool) error {
	st.simplifyStorage()
	if err := st.guard(ctx, func() error { return st.SyntaxError }); err != nil {
		return r.fail(ctx, st, failure{err, unread})
	}
	if st.isBlock() {
		return r.fail(ctx, st, failure{errBlockOnCluster, unplanned})
	}
	holdsQuery := syntax.QueryIn(st.Tree()) != nil
	isOwn := holdsQuery && !st.from.Prepares && !st.stagesValues()
	if isOwn && !readLater {
		if err := r.examine(st); err != nil {
			return r.fail(ctx, st, failure{err, unplanned})
		}
	}
	if st.Last && holdsQuery || !st.mayChangeSomething() {
		return nil
	}
	err := st.guard(ctx, func() error { return r.carryOut(ctx, st) })
	if err == nil {
		if r.texts.remember(st); isOwn && readLater {
			r.deferred[strings.ToLower(viewIn(st.Tree()).Name.Last())] = st
		}
		return nil
	}
	if isOwn && readLater {
		if err := r.examine(st); err != nil {
			return r.fail(ctx, st, failure{err, unplanned})
		}
	}
	return r.fail(ctx, st, failure{err, notCarriedOut})
}

func (r *Review) examine(st *Statement) error {
	r.undeclared = nil
	err := r.reviewer.Examine(st)
	if err == nil {
		r.takeDeferred(st)
	}
	return err
}

// takeDeferred removes and returns the deferred views that a statement names.
func (r *Review) takeDeferred(st *Statement) (named []*Statement) {
	if len(r.deferred) == 0 {
		return nil
	}
	for _, name := range st.namesMentioned() {
		if view := r.deferred[name]; view != nil {
			named = append(named, view)
			delete(r.deferred, name)
		}
	}
	return named
}

// namesMentioned lists the last part of each name in the statement, in lower case.
func (st *Statement) namesMentioned() (names []string) {
	for _, m := range syntax.Mentions(st.Source) {
		names = append(names, strings.ToLower(m.Parts[len(m.Parts)-1]))
	}
	return names
}

// fail reports a statement, and sees to it that later ones do not rely on it.
func (r *Review) fail(ctx context.Context, st *Statement, f failure) error {
	if ctx.Err() != nil || errors.Is(f.err, errNotSparksRules) {
		return f.err
	}
	if f.stage != notCarriedOut {
		for _, view := range r.takeDeferred(st) {
			if err := r.examine(view); err != nil && ctx.Err() == nil {
				r.reviewer.Unchecked(view.unchecked(failure{err, unplanned}))
			}
		}
	}
	var unreported string
	if st.bearsOnJoins(f) {
		r.reviewer.Unchecked(st.unchecked(f))
	} else {
		unreported, _ = causeOf(f.err)
		st.session.options.Note(fmt.Sprintf("%s: this statement is passed over: %s", st.spotOf(0).Place, unreported))
	}
	r.forget(ctx, st, unreported)
	return ctx.Err()
}

// File returns the name of the statement's script, which is empty outside a review.
func (st *Statement) File() string {
	if st.from == nil {
		return ""
	}
	return st.from.Name
}
