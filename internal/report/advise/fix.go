package advise

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/joinselect"
)

// fixer changes hints one at a time, and keeps a change only if planning the new text shows that it does what it should.
// That cannot be told from the text: a hint lands on the nearest join, and stops Spark from reordering it.
type fixer struct {
	q *Query
	// original lists the joins as first planned, which findings point into.
	original []*physical.Join
	// harm says why one of those must not get a strategy, or returns "".
	harm     func(join int, to joinselect.Decision) string
	accepted changes
	plan     *physical.Plan // with the accepted changes
	// alone remembers the joins that each added hint gives by itself.
	alone map[addedHint][]*physical.Join
	// recent has the last texts that were planned, as a hint is judged and then accepted on the same ones.
	recent []plannedText
}

type plannedText struct {
	text string
	plan *physical.Plan
}

func newFixer(e *examination) *fixer {
	return &fixer{
		q: e.q, original: e.joins, plan: e.q.Plan, alone: map[addedHint][]*physical.Join{},
		harm: func(join int, to joinselect.Decision) string {
			return check.Harm(*e.records[join], to, *cmp.Or(e.q.Floors, &check.DefaultFloors))
		},
	}
}

// fix makes the changes that findings call for. The user's own hints are mended first, as they may be all that a join needs.
func (f *fixer) fix(findings []finding.Finding) {
	f.fixHints(findings)
	wanted := map[int]finding.Remedy{}
	for _, found := range findings {
		if found.Remedy != (finding.Remedy{}) {
			wanted[*found.Join] = found.Remedy
		}
	}
	for i, found := range findings {
		if found.Remedy != (finding.Remedy{}) {
			findings[i].Fixed = f.remedy(*found.Join, found.Remedy, wanted)
		}
	}
	final := joinsOf(f.plan)
	for i, found := range findings {
		if found.Fixed && found.Join != nil {
			findings[i].Promise = new(strategyOf(final[*found.Join]))
		}
	}
}

// replan returns nil if the changes give no plan, or move any join.
func (f *fixer) replan(c changes) *physical.Plan {
	source, edits := f.q.Parsed.Source, f.edits(c)
	if slices.ContainsFunc(edits, func(edit finding.Edit) bool { return !f.q.Editable(edit.Span) }) {
		return nil
	}
	text := finding.Apply(source.Text, source.Offset, edits)
	if i := slices.IndexFunc(f.recent, func(p plannedText) bool { return p.text == text }); i >= 0 {
		return f.recent[i].plan
	}
	plan, err := f.q.Replan(text)
	if err != nil || !slices.EqualFunc(joinsOf(plan), f.original, sameInputs) {
		plan = nil
	}
	const mostKept = 3
	f.recent = append(f.recent[max(0, len(f.recent)-mostKept+1):], plannedText{text, plan})
	return plan
}

func sameInputs(a, b *physical.Join) bool {
	return a.Type == b.Type && len(a.Keys) == len(b.Keys) &&
		slices.Equal(tablesUnder(a.LogicalJoin().Left), tablesUnder(b.LogicalJoin().Left)) && slices.Equal(tablesUnder(a.LogicalJoin().Right), tablesUnder(b.LogicalJoin().Right))
}

// try accepts changes that give no join but some another strategy.
func (f *fixer) try(c changes, joins []int) bool {
	return f.tryIf(c, func(i int, before, after *physical.Join) bool {
		return strategyOf(before) == strategyOf(after) || slices.Contains(joins, i)
	})
}

// tryIf accepts changes if no more hints are ignored, and what they make of each join is allowed.
func (f *fixer) tryIf(c changes, allowed func(i int, before, after *physical.Join) bool) bool {
	plan := f.replan(c)
	if plan == nil || len(ignoredHints(plan, f.q.Settings)) > len(ignoredHints(f.plan, f.q.Settings)) {
		return false
	}
	before := joinsOf(f.plan)
	for i, after := range joinsOf(plan) {
		if !allowed(i, before[i], after) {
			return false
		}
	}
	f.accepted, f.plan = c, plan
	return true
}

// achieved reports whether a join, as it is now planned, has what a remedy is for.
func (f *fixer) achieved(i int, r finding.Remedy, join *physical.Join) bool {
	switch decision := join.Decision; r.Add {
	case joinselect.Broadcast:
		return decision.Strategy == joinselect.BroadcastHashJoin && decision.Build == r.Side
	case joinselect.Merge:
		return decision.Strategy == joinselect.SortMergeJoin || decision.Strategy == joinselect.ShuffledHashJoin
	default:
		return strategyOf(join) != strategyOf(f.original[i])
	}
}

// remedy changes one join's hints. That may change another join only in the way that is wanted for it.
func (f *fixer) remedy(join int, r finding.Remedy, wanted map[int]finding.Remedy) bool {
	works := func(joins []*physical.Join) bool { return joins != nil && f.achieved(join, r, joins[join]) }
	allowed := func(i int, before, after *physical.Join) bool {
		if i == join {
			return f.achieved(i, r, after)
		}
		other, ok := wanted[i]
		return strategyOf(before) == strategyOf(after) || ok && f.achieved(i, other, after)
	}
	if works(joinsOf(f.plan)) {
		return true
	}
	base := f.accepted
	if r.Drop != 0 {
		if base = base.dropping(r.Drop); f.tryIf(base, allowed) {
			return true
		}
	}
	return r.Add != joinselect.NoHint && slices.ContainsFunc(f.candidates(r.Add), func(hint addedHint) bool {
		return (r.Drop != 0 || works(f.joinsWith(hint))) && f.tryIf(base.adding(hint), allowed)
	})
}

// joinsWith returns the joins as one more hint leaves them, or nil. It spares a query with many findings from planning every hint for each.
func (f *fixer) joinsWith(hint addedHint) []*physical.Join {
	joins, known := f.alone[hint]
	if !known {
		if plan := f.replan(changes{dropped: f.accepted.dropped}.adding(hint)); plan != nil {
			joins = joinsOf(plan)
		}
		f.alone[hint] = joins
	}
	return joins
}

// candidates lists every hint of a kind that the statement could be given: on each name in each FROM clause,
// and failing that on a whole SELECT, which is how a subquery without a name takes one.
func (f *fixer) candidates(kind joinselect.Hint) []addedHint {
	var named, whole []addedHint
	for _, sel := range f.q.Parsed.Selects {
		for _, r := range relationsOf(sel) {
			named = append(named, addedHint{sel, kind.String() + "(" + asName(r.name) + ")"})
		}
		whole = append(whole, addedHint{sel, kind.String()})
	}
	return append(named, whole...)
}
