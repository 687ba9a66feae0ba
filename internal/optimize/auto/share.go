package auto

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// mostSharingTrials bounds the time spent on plans that share subplans, each of which has to be priced.
const mostSharingTrials = 24

// shareRepeats computes once the subplans that a program repeats, where that pays: a WITH or a subquery
// that is used twice, or aggregates of one table under different filters. Larger subplans are tried first.
func (p *planner) shareRepeats(whole program) program {
	tried := map[trial]bool{}
	for trials := 0; trials < mostSharingTrials && p.ctx.Err() == nil; {
		repeats, t, ok := nextTrial(whole, tried)
		if !ok {
			break
		}
		tried[t] = true
		for _, group := range fuseAll(repeats, t.exact) {
			own := p.plan(group.views[0].original).cost.total()
			if own*float64(len(group.views)-1) < leastSharedShare*p.programCost(whole) {
				continue
			}
			trials++
			if next := group.share(whole); p.programCost(next) < p.programCost(whole)+benefitOfDoubt*own {
				whole = next
			}
		}
	}
	return whole
}

const (
	// leastSharedShare is the share of a program's cost that repeats must make up to be worth planning it again.
	leastSharedShare = 0.03
	// benefitOfDoubt is the share of a subplan's cost that sharing it may seem to lose. What sharing gives up is
	// run-time filters from the joins above, whose worth is the least certain part of any estimate.
	benefitOfDoubt = 0.1
)

// trial is an attempt to share the subplans of one shape. An exact one shares only those with the same filters.
type trial struct {
	shape shape
	exact bool
}

// shape is alike for subplans that differ only in their filters and columns.
type shape struct {
	hash  uint64
	nodes int
}

func nextTrial(whole program, tried map[trial]bool) (repeats []logical.Node, next trial, ok bool) {
	index := shapeIndex{nodes: map[shape][]logical.Node{}}
	for _, part := range whole {
		index.add(part.plan)
	}
	slices.SortStableFunc(index.shapes, func(a, b shape) int { return cmp.Compare(b.nodes, a.nodes) })
	for _, s := range index.shapes {
		for _, exact := range []bool{true, false} {
			if t := (trial{s, exact}); len(index.nodes[s]) > 1 && !tried[t] {
				return index.nodes[s], t, true
			}
		}
	}
	return nil, trial{}, false
}

// shapeIndex finds the subplans that are worth comparing.
type shapeIndex struct {
	shapes []shape
	nodes  map[shape][]logical.Node
}

var shapeSeed = maphash.MakeSeed()

func (x *shapeIndex) add(n logical.Node) shape {
	type step struct {
		kind   string
		detail int
		table  catalog.Snapshot
		input  uint64
	}
	var own step
	switch n := n.(type) {
	case *logical.Filter, *logical.Project:
		return x.add(logical.Inputs(n)[0])
	case *logical.Recursion:
		// Each level is a run of its own, which can share nothing with this one.
		x.add(n.Anchor)
		return shape{nodes: 1}
	case *logical.Scan:
		own.table = n.Unskipped().Table
	case *logical.Aggregate:
		own.kind, own.detail = "aggregate", len(n.Keys)
	case *logical.Join:
		own.kind, own.detail = "join", int(n.Type)
	case *logical.Window:
		own.kind = "window"
	}
	s := shape{hash: maphash.Comparable(shapeSeed, own), nodes: 1}
	for _, input := range logical.Inputs(n) {
		below := x.add(input)
		own.input = s.hash ^ below.hash
		s = shape{maphash.Comparable(shapeSeed, own), s.nodes + below.nodes}
	}
	if own.kind != "" {
		if x.nodes[s] == nil {
			x.shapes = append(x.shapes, s)
		}
		x.nodes[s] = append(x.nodes[s], n)
	}
	return s
}

// fusedGroup is one plan that has the rows of several.
type fusedGroup struct {
	plan  logical.Node
	views []view
}

// view recovers an original subplan from the fused one.
type view struct {
	original logical.Node
	filter   logical.Expr
	// columns gives the original's columns, in order.
	columns []logical.Item
}

// fuseAll sorts subplans into groups that can be fused, and returns those with more than one.
func fuseAll(plans []logical.Node, exact bool) []fusedGroup {
	var groups []fusedGroup
next:
	for _, plan := range plans {
		for i := range groups {
			if groups[i].admit(plan, exact) {
				continue next
			}
		}
		if len(groups) < mostSharingTrials {
			groups = append(groups, fusedGroup{plan, []view{{original: plan, columns: logical.PassThrough(plan.Output())}}})
		}
	}
	return slices.DeleteFunc(groups, func(g fusedGroup) bool { return len(g.views) < 2 })
}

func (g *fusedGroup) admit(plan logical.Node, exact bool) bool {
	fuser := fuser{names: map[*logical.Column]logical.Expr{}, exact: exact}
	f, ok := fuser.fuse(g.plan, plan)
	if !ok {
		return false
	}
	for i := range g.views {
		g.views[i].filter = logical.AllOf(g.views[i].filter, f.first)
	}
	added := view{original: plan, filter: f.second, columns: logical.PassThrough(plan.Output())}
	for i, item := range added.columns {
		added.columns[i].Expr = fuser.rename(item.Expr)
	}
	g.plan, g.views = f.plan, append(g.views, added)
	return true
}

// share returns the program with the group's plan as a new part, which its members read.
func (g fusedGroup) share(whole program) program {
	var needed []logical.Expr
	for _, v := range g.views {
		needed = append(append(needed, v.filter), logical.Exprs(&logical.Project{Items: v.columns})...)
	}
	var added program
	d := added.define(&logical.Project{Input: g.plan, Items: logical.PassThrough(logical.ColumnsIn(needed...))})
	replacements := map[logical.Node]logical.Node{}
	for _, v := range g.views {
		use := d.use()
		names := renaming(use)
		project := &logical.Project{Input: filter(use, logical.Substitute(v.filter, names)), Items: slices.Clone(v.columns)}
		for i, item := range project.Items {
			project.Items[i].Expr = logical.Substitute(item.Expr, names)
		}
		replacements[v.original] = project
	}
	return append(whole.replaced(replacements), added...)
}
