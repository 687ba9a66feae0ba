package auto

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// mostSearched returns the most trees whose every order is tried in a region, so that the search takes
// about a millisecond. Pricing a tree takes longer the more relations it has.
func mostSearched(relations int) int {
	if relations > 12 {
		return 6
	}
	return 8
}

// orderJoins plans a region.
func (p *planner) orderJoins(r *region) planned {
	g := p.newGraph(r)
	forest := make([]*tree, len(r.relations))
	for i := range forest {
		forest[i] = g.leaf(i)
	}
	for len(forest) > 1 {
		var joined *tree
		if len(forest) <= mostSearched(len(r.relations)) {
			joined = g.search(forest)
		} else {
			joined = g.smallestJoin(forest, g.linked)
		}
		if joined == nil {
			joined = g.smallestJoin(forest, func(a, b *tree) bool { return !g.pending(a) && !g.pending(b) })
		}
		forest = append(slices.DeleteFunc(forest, func(t *tree) bool { return t.set.within(joined.set) }), joined)
	}
	best := forest[0]
	// Each relation reads its keys whatever filter comes from above.
	fixed := 0.0
	for _, v := range g.vertices {
		fixed += v.cost.fixed
	}
	return planned{&logical.Project{Input: g.node(best), Items: r.output}, cost{fixed, max(0, best.cost-fixed)}}
}

// search finds, by dynamic programming, the cheapest way to join as many trees as conditions link.
// It returns nil if none are linked.
func (g *graph) search(forest []*tree) *tree {
	best := make([]*tree, 1<<len(forest))
	for i, t := range forest {
		best[1<<i] = t
	}
	var largest uint
	for set := uint(3); set < uint(len(best)); set++ {
		lowest := set & -set
		// Each split is seen once, with the lowest tree in its second part.
		for part := set &^ lowest; part != 0; part = (part - 1) & (set &^ lowest) {
			a, b := best[set&^part], best[part]
			if a == nil || b == nil || !g.linked(a, b) {
				continue
			}
			limit := math.Inf(1)
			if best[set] != nil {
				limit = best[set].cost
			}
			if t := g.join(a, b, limit); t != nil {
				best[set] = t
			}
		}
		if set != lowest && best[set] != nil && bits.OnesCount(set) > bits.OnesCount(largest) {
			largest = set
		}
	}
	return best[largest]
}

// smallestJoin joins the two trees with the fewest rows as a result, among the pairs that are allowed, or returns nil.
func (g *graph) smallestJoin(forest []*tree, allowed func(a, b *tree) bool) *tree {
	var left, right *tree
	fewest := math.Inf(1)
	for i, a := range forest {
		for _, b := range forest[i+1:] {
			if allowed(a, b) && g.size(a.set|b.set) < fewest {
				left, right, fewest = a, b, g.size(a.set|b.set)
			}
		}
	}
	if left == nil {
		return nil
	}
	return g.join(left, right, math.Inf(1))
}
