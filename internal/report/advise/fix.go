package advise

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// fixer changes hints one at a time, and keeps a change only if planning the new text shows that it does what it should.
// That cannot be told from the text: a hint lands on the nearest join, and stops Spark from reordering it.
type fixer struct {
	q *Query
	// original lists the joins as first planned, which findings point into.
	original []*physical.Join
	accepted changes
	plan     *physical.Plan // with the accepted changes
	// alone remembers the joins that each added hint gives by itself.
	alone map[addedHint][]*physical.Join
}

func newFixer(q *Query, joins []*physical.Join) *fixer {
	return &fixer{q: q, original: joins, plan: q.Plan, alone: map[addedHint][]*physical.Join{}}
}

func (f *fixer) fix(findings []finding.Finding) {
	wanted := map[int]finding.Remedy{}
	for _, found := range findings {
		if found.Join != nil && found.Remedy != (finding.Remedy{}) {
			wanted[*found.Join] = found.Remedy
		}
	}
	for i := range findings {
		found := &findings[i]
		switch r := found.Remedy; {
		case r == finding.Remedy{}:
		case found.Join == nil:
			found.Fixed = f.dropIgnored(r.Drop)
		default:
			found.Fixed = f.mend(*found.Join, r, wanted)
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
	plan, err := f.q.Replan(finding.Apply(source.Text, source.Offset, edits))
	if err != nil || !slices.EqualFunc(joinsOf(plan), f.original, sameInputs) {
		return nil
	}
	return plan
}

func sameInputs(a, b *physical.Join) bool {
	return a.Type == b.Type && len(a.Keys) == len(b.Keys) &&
		slices.Equal(tablesUnder(a.LogicalJoin().Left), tablesUnder(b.LogicalJoin().Left)) && slices.Equal(tablesUnder(a.LogicalJoin().Right), tablesUnder(b.LogicalJoin().Right))
}

// try accepts changes if each join that they give another strategy was wanted so, and no more hints are ignored.
func (f *fixer) try(c changes, wanted map[int]finding.Remedy, works func([]*physical.Join) bool) bool {
	plan := f.replan(c)
	if plan == nil || len(ignoredHints(plan)) > len(ignoredHints(f.plan)) {
		return false
	}
	before, after := joinsOf(f.plan), joinsOf(plan)
	for i, join := range after {
		if r, ok := wanted[i]; strategyOf(join) != strategyOf(before[i]) && (!ok || !achieved(r, join)) {
			return false
		}
	}
	if !works(after) {
		return false
	}
	f.accepted, f.plan = c, plan
	return true
}

func achieved(r finding.Remedy, join *physical.Join) bool {
	switch decision := join.Decision; r.Add {
	case joinselect.Broadcast:
		return decision.Strategy == joinselect.BroadcastHashJoin && decision.Build == r.Side
	case joinselect.Merge:
		return decision.Strategy == joinselect.SortMergeJoin || decision.Strategy == joinselect.ShuffledHashJoin
	default:
		return decision.Strategy != joinselect.CartesianProduct
	}
}

func (f *fixer) dropIgnored(pos diag.Pos) bool {
	if slices.Contains(f.accepted.dropped, pos) {
		return true
	}
	c := f.accepted.dropping(pos)
	return !slices.Equal(f.edits(c), f.edits(f.accepted)) && f.try(c, nil, func([]*physical.Join) bool { return true })
}

func (f *fixer) mend(join int, r finding.Remedy, wanted map[int]finding.Remedy) bool {
	works := func(joins []*physical.Join) bool { return achieved(r, joins[join]) }
	if works(joinsOf(f.plan)) {
		return true
	}
	base := f.accepted
	if r.Drop != 0 {
		if base = base.dropping(r.Drop); f.try(base, wanted, works) {
			return true
		}
	}
	if r.Add == joinselect.NoHint {
		return false
	}
	for _, hint := range f.candidates(r.Add) {
		if (r.Drop != 0 || f.worksAlone(hint, works)) && f.try(base.adding(hint), wanted, works) {
			return true
		}
	}
	return false
}

// worksAlone spares a query with many findings from planning every hint for each.
func (f *fixer) worksAlone(hint addedHint, works func([]*physical.Join) bool) bool {
	joins, known := f.alone[hint]
	if !known {
		if plan := f.replan(changes{dropped: f.accepted.dropped}.adding(hint)); plan != nil {
			joins = joinsOf(plan)
		}
		f.alone[hint] = joins
	}
	return joins != nil && works(joins)
}

// candidates lists every hint of a kind that the statement could be given: on each name in each FROM clause,
// and failing that on a whole SELECT, which is how a subquery without a name takes one.
func (f *fixer) candidates(kind joinselect.Hint) []addedHint {
	var named, whole []addedHint
	for _, sel := range f.q.Parsed.Selects {
		for _, name := range namesIn(sel.From) {
			named = append(named, addedHint{sel, kind.String() + "(" + asName(name) + ")"})
		}
		whole = append(whole, addedHint{sel, kind.String()})
	}
	return append(named, whole...)
}

var plainName = lazyregexp.New(`^[A-Za-z_][A-Za-z0-9_]*$`)

func asName(name string) string {
	if plainName().MatchString(name) {
		return name
	}
	return syntax.QuoteName(name)
}

func namesIn(from syntax.Node) []string {
	switch from := from.(type) {
	case *syntax.Join:
		return append(namesIn(from.Left), namesIn(from.Right)...)
	case *syntax.LateralView:
		return namesIn(from.Input)
	case *syntax.Table:
		return []string{from.Name.Last()}
	case *syntax.Alias:
		if from.Name.Name != "" {
			return []string{from.Name.Name}
		}
	}
	return nil
}
