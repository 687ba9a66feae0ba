package auto

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// mostGroupingSets bounds the number of parts that one aggregate becomes.
const mostGroupingSets = 32

// cascadeGroupingSets computes each set of a ROLLUP, CUBE or GROUPING SETS from the groups of a finer one,
// in place of passing every input row through the aggregate once for each set.
func (p *planner) cascadeGroupingSets(whole program) program {
	var aggregates []*logical.Aggregate
	whole.rewritten(func(n logical.Node) logical.Node {
		if a, ok := n.(*logical.Aggregate); ok {
			aggregates = append(aggregates, a)
		}
		return n
	})
	// Outer ones first, since replacing a node makes new ones of those above it.
	for _, a := range aggregates {
		sets, ok := groupingSetsOf(a)
		if !ok || p.ctx.Err() != nil {
			continue
		}
		next := whole
		replacement := sets.cascade(&next)
		next = next.replaced(map[logical.Node]logical.Node{a: replacement})
		if p.programCost(next) < worthwhile*p.programCost(whole) {
			whole = next
		}
	}
	return whole
}

// groupingSets is an aggregate over an Expand, in terms of the Expand's input.
type groupingSets struct {
	original *logical.Aggregate
	input    logical.Node
	// keys has, for each set, a column or a literal for each key of the aggregate.
	keys [][]logical.Expr
	staged
}

func groupingSetsOf(a *logical.Aggregate) (groupingSets, bool) {
	expand, ok := a.Input.(*logical.Expand)
	if !ok || len(expand.Projections) > mostGroupingSets || !allDeterministic(a) || !allDeterministic(expand) {
		return groupingSets{}, false
	}
	sets := groupingSets{original: a, input: expand.Input}
	var calls []logical.AggregateCall
	for i, projection := range expand.Projections {
		values := map[*logical.Column]logical.Expr{}
		for position, column := range expand.Columns {
			values[column] = projection[position]
		}
		set := logical.MapExprs(a, func(e logical.Expr) logical.Expr { return logical.Substitute(e, values) }).(*logical.Aggregate)
		keys := logical.Exprs(&logical.Aggregate{Keys: set.Keys})
		plain := !slices.ContainsFunc(keys, func(key logical.Expr) bool { _, ok := key.(*logical.Literal); return !ok && !isColumn(key) })
		mixes := slices.ContainsFunc(sets.keys, func(other []logical.Expr) bool { return !toldApart(keys, other) })
		if !plain || mixes || i > 0 && !slices.EqualFunc(calls, set.Calls, sameCall) {
			return sets, false
		}
		calls, sets.keys = set.Calls, append(sets.keys, keys)
	}
	sets.staged, ok = stage(calls)
	return sets, ok
}

// toldApart reports whether two sets can have no group in common, as their grouping ids differ.
func toldApart(a, b []logical.Expr) bool {
	for i := range a {
		x, isX := a[i].(*logical.Literal)
		y, isY := b[i].(*logical.Literal)
		if isX && isY && x.Type.Compare(x.Value, y.Value) != 0 {
			return true
		}
	}
	return false
}

// level is the groups of some of the input's columns. Its definition has those columns and then the partial calls.
type level struct {
	columns    []*logical.Column
	definition *definition
}

// cascade adds a part for each level to the program, and returns the union of the sets.
func (s groupingSets) cascade(whole *program) logical.Node {
	all := logical.ColumnsIn(slices.Concat(s.keys...)...)
	finest := &logical.Aggregate{Input: s.input, Keys: groupKeys(all, all), Calls: s.partial}
	levels := []level{{all, whole.define(finest)}}
	slices.SortStableFunc(s.keys, func(a, b []logical.Expr) int {
		return cmp.Compare(len(logical.ColumnsIn(b...)), len(logical.ColumnsIn(a...)))
	})
	union := &logical.Union{Columns: s.original.Output()}
	for _, keys := range s.keys {
		columns := logical.ColumnsIn(keys...)
		var parent level
		for _, candidate := range levels {
			if logical.NewColumnSet(candidate.columns).Covers(logical.AllOf(keys...)) {
				parent = candidate
			}
		}
		if len(parent.columns) > len(columns) {
			parent = level{columns, whole.define(s.coarsen(parent, columns))}
			levels = append(levels, parent)
		}
		union.Inputs = append(union.Inputs, s.branch(parent, keys))
	}
	return union
}

// groupKeys groups by the sources under new names. With none it groups by a constant, since a set has no row for no input.
func groupKeys(columns, sources []*logical.Column) []logical.Item {
	if len(columns) == 0 {
		return []logical.Item{{Column: logical.NewColumn("all", types.Int32), Expr: logical.Int(types.Int32, 0)}}
	}
	keys := pair(columns, sources)
	for i := range keys {
		keys[i].Column = keys[i].Column.Fresh()
	}
	return keys
}

func (s groupingSets) coarsen(parent level, columns []*logical.Column) logical.Node {
	use := parent.definition.use()
	sources := make([]*logical.Column, len(columns))
	for i, column := range columns {
		sources[i] = use.Columns[slices.Index(parent.columns, column)]
	}
	return s.merge(use, groupKeys(columns, sources), s.namesIn(use))
}

// branch returns the rows of one set, with the columns of the original aggregate.
func (s groupingSets) branch(l level, keys []logical.Expr) logical.Node {
	use := l.definition.use()
	names := s.namesIn(use)
	for i, column := range l.columns {
		names[column] = use.Columns[i]
	}
	values := slices.Concat(keys, logical.Exprs(&logical.Project{Items: s.results}))
	project := &logical.Project{Input: use}
	for i, column := range s.original.Output() {
		project.Items = append(project.Items, logical.Item{Column: column.Fresh(), Expr: logical.Substitute(values[i], names)})
	}
	return project
}
