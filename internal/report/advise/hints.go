package advise

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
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

// hintFindings gives each finding the fix that needs no trying. The fixer may know a better one.
func hintFindings(q *Query) (findings []finding.Finding) {
	for _, hint := range ignoredHints(q.Plan, q.Settings) {
		f := finding.Finding{
			Code: finding.HintIgnored, Level: finding.Warning, Pos: hint.Pos, Remedy: finding.Remedy{Drop: hint.Pos},
			Message: "Spark ignores the hint " + hint.Text, Evidence: []string{hint.Reason},
			Fix: "remove the hint, or make it name a relation that the join can use in that way",
		}
		switch {
		case hint.Cause == logical.HintIdle:
			f.Fix = "keep it if the job also runs with other rules, settings, sizes or values, where Spark may obey it; otherwise remove it"
			f.Remedy = finding.Remedy{}
		case hint.Meant != "":
			f.Fix = hint.Meant + " seems to be meant: write that, and run advise again to see what it does"
		}
		findings = append(findings, f)
	}
	return findings
}

// fixHint mends or removes the ignored hint that a finding is about, if it is in the statement's own text.
func (f *fixer) fixHint(found *finding.Finding, hint logical.IgnoredHint) {
	site, written := f.locate(hint.Pos)
	m := mending{fate: removed, changes: f.accepted.dropping(hint.Pos), advice: found.Fix}
	switch {
	case !written:
		return
	case hint.Cause == logical.HintMisspelt:
		m = f.mendSpelling(site, hint.Meant)
	case hint.Cause == logical.HintAstray && site.arg != nil:
		m = f.mendRelation(f.accepted, site, site.hint.Name)
	}
	if found.Fix, found.Fixed = m.advice, m.fate != leftAsTyped && f.try(m.changes, m.joins); found.Fixed {
		found.Mended = m.text
	}
}
