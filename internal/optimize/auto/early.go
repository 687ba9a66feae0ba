package auto

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

const (
	// Aggregating before a join is tried only for this many rows or more,
	leastAggregatedRows = 20_000
	// and if it leaves at most this share of them.
	mostGroupsPerRow = 0.5
	// From this many rows on, it pays to sample a table for runs of equal keys.
	leastClusteredRows = 100_000
	// mostEarlyRelations bounds the time that the alternatives take to plan.
	mostEarlyRelations = 6
)

// earlyAggregations returns plans for a that aggregate some relations first, and join the others to the groups.
// That pays where a large table meets others only to be grouped by their columns, or where a join multiplies rows.
func (p *planner) earlyAggregations(original *logical.Aggregate) []logical.Node {
	a := withoutProjection(original)
	if p.settled[original] || !startsRegion(a.Input) || p.Rows(a.Input) < leastAggregatedRows || !allDeterministic(a) || picksSpellings(a) {
		return nil
	}
	r := newRegion(a.Input)
	output := definitions(r.output)
	a = logical.MapExprs(a, func(e logical.Expr) logical.Expr { return logical.Substitute(e, output) }).(*logical.Aggregate)
	s, ok := stage(a.Calls)
	if !ok || len(r.relations) > mostEarlyRelations {
		return nil
	}
	var plans []logical.Node
	for _, early := range p.earlySets(a, r) {
		calls, late, ok := s.split(r, early)
		if !ok {
			continue
		}
		partial := &logical.Aggregate{Keys: logical.PassThrough(r.usedLater(a, early)), Calls: calls}
		var joined logical.Node
		if side := early.first(); r.relations[side].attached != nil {
			partial.Input = r.relations[side].plan
			joined = r.with(side, partial).assemble(r.all(), nil, 0)
		} else {
			partial.Input = &logical.Project{Input: r.assemble(early, nil, 0), Items: logical.PassThrough(logical.ColumnsIn(logical.Exprs(partial)...))}
			p.allowForRuns(partial, r, early)
			joined = r.assemble(r.all(), partial, early)
		}
		if p.isGoodPartial(partial) {
			plans = append(plans, p.settle(s.complete(joined, a.Keys, late), partial))
		}
	}
	return plans
}

// with returns a copy of the region in which a relation has another plan.
func (r *region) with(relation int, plan logical.Node) *region {
	return logical.Edited(r, func(r *region) {
		r.relations = slices.Clone(r.relations)
		r.relations[relation].plan = plan
	})
}

func (p *planner) isGoodPartial(partial *logical.Aggregate) bool {
	return groupable(partial.Output()[:len(partial.Keys)]) && p.Rows(partial) <= mostGroupsPerRow*p.Rows(partial.Input)
}

// groupable reports whether grouping by the columns changes nothing but the number of rows.
// It would make one value of 0.0 and -0.0, or of two spellings, and without keys there would be a row even for no input.
func groupable(keys []*logical.Column) bool {
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key *logical.Column) bool {
		return key.Type.IsFloating() || key.Type.HasCollation() || len(key.Type.Fields) > 0
	})
}

// allowForRuns lowers the estimate of a partial aggregate whose largest table stores equal keys side by side,
// like the lines of one order. The counts of single columns cannot show that.
func (p *planner) allowForRuns(partial *logical.Aggregate, r *region, early relationSet) {
	rows := p.Rows(partial.Input)
	if len(partial.Keys) < 2 || rows < leastClusteredRows || p.Rows(partial) <= mostGroupsPerRow*rows {
		return
	}
	exprs := logical.Exprs(&logical.Aggregate{Keys: partial.Keys})
	for _, pred := range r.predicates {
		if pred.needs.within(early) {
			exprs = append(exprs, pred.expr)
		}
	}
	largest := p.largest(r, early)
	plan := r.relations[largest].plan
	var positions []int
	share := 1.0
	for _, column := range logical.ColumnsIn(exprs...) {
		if r.owners[column] != largest {
			continue
		}
		table := storedTable(p.column(plan, column).source)
		if table == nil || !slices.Contains(table.Columns, column) {
			return
		}
		positions = append(positions, slices.Index(table.Columns, column))
		if share = p.tables.runsPerRow(table.Table, positions...) * p.Rows(table) / p.Rows(plan); share > mostGroupsPerRow {
			return
		}
	}
	p.rows[partial] = min(p.Rows(partial), clampRows(rows*share))
}

// settle keeps the two stages of an aggregate from being split again.
func (p *planner) settle(plan logical.Node, partial *logical.Aggregate) logical.Node {
	final := plan
	for {
		if aggregate, ok := final.(*logical.Aggregate); ok {
			p.settled[aggregate], p.settled[partial] = true, true
			return plan
		}
		final = logical.Inputs(final)[0]
	}
}

// withoutProjection moves the expressions of a projection under a into it.
func withoutProjection(a *logical.Aggregate) *logical.Aggregate {
	project, ok := a.Input.(*logical.Project)
	if !ok || startsRegion(project) || !allDeterministic(project) || !startsRegion(project.Input) {
		return a
	}
	inlined := definitions(project.Items)
	a = logical.Edited(a, func(a *logical.Aggregate) { a.Input = project.Input })
	return logical.MapExprs(a, func(e logical.Expr) logical.Expr { return logical.Substitute(e, inlined) }).(*logical.Aggregate)
}

func allDeterministic(n logical.Node) bool {
	return !slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return !expr.Deterministic(e) })
}

func callExprs(calls ...logical.AggregateCall) []logical.Expr {
	return logical.Exprs(&logical.Aggregate{Calls: calls})
}

// withoutRepeats returns the right side of a semi, anti or existence join, made distinct if that is cheaper.
// It is where the side's own joins can then follow an early aggregate.
func (p *planner) withoutRepeats(side logical.Node) logical.Node {
	if p.distinct[side] != nil {
		return p.distinct[side]
	}
	p.distinct[side] = side
	if !startsRegion(side) || p.Rows(side) < leastAggregatedRows {
		return side
	}
	columns := logical.ColumnsIn(logical.Exprs(&logical.Project{Items: logical.PassThrough(side.Output())})...)
	distinct := &logical.Aggregate{Input: side, Keys: logical.PassThrough(columns)}
	spared := (p.Rows(side) - p.Rows(distinct)) * (directTable.build + storeCost*width(columns))
	if p.isGoodPartial(distinct) && p.plan(distinct).cost.total() < worthwhile*(p.plan(side).cost.total()+spared) {
		p.distinct[side] = distinct
	}
	return p.distinct[side]
}

func isColumn(e logical.Expr) bool {
	_, ok := e.(*logical.Column)
	return ok
}
