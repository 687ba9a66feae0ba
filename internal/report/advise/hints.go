package advise

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/joinselect"
)

// ignoredHints leaves out those of other engines, which Spark is meant to ignore.
func ignoredHints(plan *physical.Plan, settings *conf.Settings) []logical.IgnoredHint {
	hints := slices.DeleteFunc(explain.Warnings(plan), func(hint logical.IgnoredHint) bool { return hint.Cause == logical.HintForeign })
	for _, join := range joinsOf(plan) {
		for _, side := range bothSides {
			own := hintsOn(join, side)
			if len(own) == 0 || !ignores(join.Decision, side) || !obeyedElsewhere(join.Facts, side, settings.Settings) {
				continue
			}
			for i, hint := range hints {
				if hint.Pos == own[0].Pos && hint.Text == own[0].Text {
					hints[i].Cause = logical.HintIdle
				}
			}
		}
	}
	return hints
}

func hintsOn(join *physical.Join, side joinselect.Side) []logical.JoinHint {
	return onSide(side, join.LogicalJoin().LeftHints, join.LogicalJoin().RightHints)
}

func ignores(decision joinselect.Decision, side joinselect.Side) bool {
	return slices.ContainsFunc(decision.Checks, func(c joinselect.Check) bool { return c.IgnoredHint == side })
}

// obeyedElsewhere reports whether the latest Spark would obey a side's hint, with the sizes as they are or the other way round.
func obeyedElsewhere(facts joinselect.Facts, side joinselect.Side, settings joinselect.Settings) bool {
	settings.Rules = joinselect.Spark41
	swapped := facts
	swapped.Left.Bytes, swapped.Right.Bytes = facts.Right.Bytes, facts.Left.Bytes
	return !ignores(joinselect.Decide(facts, settings), side) || !ignores(joinselect.Decide(swapped, settings), side)
}

const removeOrRename = "remove the hint, or make it name a relation that the join can use in that way"

// hintFindings gives each finding the fix that needs no trying. The fixer may know a better one.
func hintFindings(q *Query) (findings []finding.Finding) {
	for _, hint := range ignoredHints(q.Plan, q.Settings) {
		f := finding.Finding{
			Code: finding.HintIgnored, Level: finding.Warning, Pos: hint.Pos,
			Message: "Spark ignores the hint " + hint.Text, Evidence: []string{hint.Reason},
			Fix: removeOrRename,
		}
		switch {
		case hint.Cause == logical.HintIdle:
			f.Fix = "keep it if the job also runs with other rules, settings, sizes or values, where Spark may obey it; otherwise remove it"
		case hint.Meant != "":
			f.Fix = hint.Meant + " seems to be meant: write that, and run advise again to see what it does"
		}
		findings = append(findings, f)
	}
	return findings
}

// mostTreatedHints bounds the work on one statement, all of which is planned again for each ignored hint.
const mostTreatedHints = 100

// fixHints goes over the ignored hints until none changes, since one may hide another, or stand in the way of its mending.
func (f *fixer) fixHints(findings []finding.Finding) {
	// A hint that is ignored from the start, and has no finding, has been accepted as it is.
	done, about := map[diag.Pos]bool{}, map[diag.Pos][]*finding.Finding{}
	for _, hint := range ignoredHints(f.plan, f.q.Settings) {
		done[hint.Pos] = true
	}
	for i, found := range findings {
		if found.Code == finding.HintIgnored {
			done[found.Pos], about[found.Pos] = false, append(about[found.Pos], &findings[i])
		}
	}
	for treated, changed := 0, true; changed; {
		changed = false
		edits := f.edits(f.accepted)
		for _, hint := range ignoredHints(f.plan, f.q.Settings) {
			hint.Pos = beforeEdits(hint.Pos, edits)
			site, written := f.locate(hint.Pos)
			if !written || done[hint.Pos] || hint.Cause == logical.HintIdle || treated == mostTreatedHints {
				continue
			}
			m := f.treat(site, hint)
			fixed := m.fate != leftAsTyped && f.try(m.changes, m.joins)
			treated, done[hint.Pos], changed = treated+1, fixed, changed || fixed
			for _, found := range about[hint.Pos] {
				if found.Fix, found.Fixed = m.advice, fixed; fixed {
					found.Mended = m.text
				}
			}
		}
	}
}

func (f *fixer) treat(site hintSite, hint logical.IgnoredHint) mending {
	switch {
	case hint.Cause == logical.HintMisspelt:
		return f.mendSpelling(site, hint.Meant)
	case hint.Cause == logical.HintAstray && site.arg != nil:
		return f.mendRelation(f.accepted, site, site.hint.Name)
	}
	return mending{fate: removed, changes: f.accepted.dropping(hint.Pos), advice: removeOrRename}
}
