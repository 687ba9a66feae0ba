package aggregate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
)

// plan says which rows and values reach which state. Calls share what they can.
type plan struct {
	keys, output []types.Type
	// feeds has one entry for each FILTER. The first has none, and its expressions start with the keys.
	feeds   []*feed
	states  []*aggregates.Reducer
	sets    []distinctSet
	results []result

	knownFilters logical.Lookalikes
}

// feed is the rows that pass one filter, and what is computed from them.
type feed struct {
	filter logical.Expr
	exprs  []logical.Expr
	// states and sets are those of the plan that take the rows.
	states, sets []use

	knownExprs, knownStates, knownSets logical.Lookalikes
}

// use passes some of a feed's expressions to a state or a set.
type use struct {
	target int
	args   []int
}

// distinctSet collects the distinct arguments of each group, and passes them to states at the end of the input.
type distinctSet struct {
	args   []types.Type
	states []int
}

type result struct {
	state  int
	finish aggregates.Finisher
}

func newPlan(keys []logical.Item, calls []logical.AggregateCall, settings *conf.Settings) *plan {
	all, output := &feed{}, make([]types.Type, 0, len(keys)+len(calls))
	for i, key := range keys {
		all.knownExprs.Place(i, func(int) bool { return false }, key.Expr)
		all.exprs, output = append(all.exprs, key.Expr), append(output, key.Column.Type)
	}
	p := &plan{keys: logical.TypesOf(all.exprs), output: output, feeds: []*feed{all}}
	for _, call := range calls {
		f := aggregates.Compile(call, settings, sorting.Sort)
		p.results = append(p.results, result{state: p.stateFor(f, p.feedFor(call.Filter)), finish: f.Finish})
		p.output = append(p.output, call.Column.Type)
	}
	return p
}

func (p *plan) feedFor(filter logical.Expr) *feed {
	if filter == nil {
		return p.feeds[0]
	}
	at := p.knownFilters.Place(len(p.feeds), func(i int) bool { return logical.SameExpr(p.feeds[i].filter, filter) }, filter)
	if at == len(p.feeds) {
		p.feeds = append(p.feeds, &feed{filter: filter})
	}
	return p.feeds[at]
}

func (p *plan) stateFor(f *aggregates.Reducer, from *feed) int {
	args, fresh := from.positions(f.Args), len(p.states)
	if f.Distinct {
		set := p.setFor(f, args, from)
		p.states, set.states = append(p.states, f), append(set.states, fresh)
		return fresh
	}
	serves := func(i int) bool { return f.SharesState(p.states[from.states[i].target]) }
	if i := from.knownStates.Place(len(from.states), serves, f.Args...); i < len(from.states) {
		return from.states[i].target
	}
	p.states, from.states = append(p.states, f), append(from.states, use{fresh, args})
	return fresh
}

func (p *plan) setFor(f *aggregates.Reducer, args []int, from *feed) *distinctSet {
	serves := func(i int) bool { return slices.Equal(from.sets[i].args, args) }
	if i := from.knownSets.Place(len(from.sets), serves, f.Args...); i < len(from.sets) {
		return &p.sets[from.sets[i].target]
	}
	var set distinctSet
	for _, arg := range args {
		set.args = append(set.args, from.exprs[arg].DataType())
	}
	from.sets, p.sets = append(from.sets, use{len(p.sets), args}), append(p.sets, set)
	return &p.sets[len(p.sets)-1]
}

func (f *feed) positions(exprs []logical.Expr) []int {
	positions := make([]int, len(exprs))
	for i, e := range exprs {
		positions[i] = f.knownExprs.Place(len(f.exprs), func(at int) bool { return logical.SameExpr(f.exprs[at], e) }, e)
		if positions[i] == len(f.exprs) {
			f.exprs = append(f.exprs, e)
		}
	}
	return positions
}

// onlyDistinct reports whether every group and every value reaches the states by way of a set.
func (p *plan) onlyDistinct() bool {
	return len(p.feeds[0].sets) > 0 && !slices.ContainsFunc(p.feeds, func(f *feed) bool { return len(f.states) > 0 })
}
