package auto

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// tree is one way to join some of a graph's relations: a relation, or a tree that probes the table built of another.
type tree struct {
	set          relationSet
	neighbours   relationSet
	rows, width  float64
	probe, build *tree
	// attached is the position of the relation that this join attaches, or -1 for an inner join.
	attached int
	// table is nil for a nested loop.
	table *table
	// keys has an entry for each class with a member in the tree.
	keys []treeKey
	// filters lists the classes on which the build side filters the probe side's scans.
	filters []treeKey
	cost    float64
}

type treeKey struct {
	class int
	// distinct counts the tree's values, and domain those of which a run-time filter picks some.
	distinct, domain float64
	reachable        bool
}

func (g *graph) leaf(relation int) *tree {
	v := &g.vertices[relation]
	t := &tree{set: only(relation), neighbours: v.neighbours, rows: v.rows, width: v.width, attached: -1, cost: v.cost.total()}
	if g.relations[relation].attached == nil {
		t.rows = g.size(t.set)
	}
	for _, m := range v.keys {
		t.keys = append(t.keys, treeKey{m.class, m.values.distinct, max(m.values.distinct, g.classes[m.class].domain), m.reachable})
	}
	return t
}

// pending reports whether t is an attached relation on its own.
func (g *graph) pending(t *tree) bool {
	return t.build == nil && g.relations[t.set.first()].attached != nil
}

// linked reports whether two trees can be joined on some condition.
func (g *graph) linked(a, b *tree) bool {
	if g.pending(a) {
		a, b = b, a
	}
	if g.pending(b) {
		return !g.pending(a) && g.relations[b.set.first()].needs.within(a.set)
	}
	return a.neighbours&b.set != 0
}

// join returns the cheaper of the two ways to join a and b, if it costs less than limit, and otherwise nil.
func (g *graph) join(a, b *tree, limit float64) *tree {
	if g.pending(a) {
		a, b = b, a
	}
	t := tree{set: a.set | b.set, neighbours: a.neighbours | b.neighbours, width: a.width + b.width, attached: -1}
	t.rows = g.size(t.set)
	mayBuildLeft := true
	if g.pending(b) {
		t.attached = b.set.first()
		t.table, mayBuildLeft = g.vertices[t.attached].table, !g.vertices[t.attached].nullAware
		if g.relations[t.attached].attached.Type != joinselect.LeftOuter {
			t.width = a.width
		}
	} else {
		t.table = g.tableBetween(a, b)
	}
	var best *tree
	for _, build := range []*tree{b, a} {
		if build == a && !mayBuildLeft {
			break
		}
		t.probe, t.build = a, build
		if build == a {
			t.probe = b
		}
		t.filters = g.runTimeFilters(&t)
		if t.cost = g.price(&t, 1); t.cost < limit {
			chosen := t
			best, limit = &chosen, t.cost
		}
	}
	if best != nil {
		best.keys = g.joinedKeys(best, a, b)
	}
	return best
}

// tableBetween returns the kind of table that an inner join of two trees builds, or nil if they share no key.
func (g *graph) tableBetween(a, b *tree) *table {
	var found *table
	add := func(key logical.Expr) {
		if found == nil {
			found = tableFor(key.DataType())
		} else {
			found = &hashTable
		}
	}
	for i := range g.classes {
		if c := &g.classes[i]; c.relations&a.set != 0 && c.relations&b.set != 0 {
			add(c.members[0].expr)
		}
	}
	for _, f := range g.filters {
		x, y := f.sides[0], f.sides[1]
		if x != 0 && y != 0 && f.needs.within(a.set|b.set) && (x.within(a.set) && y.within(b.set) || x.within(b.set) && y.within(a.set)) {
			add(logical.Operands(f.expr)[0])
		}
	}
	return found
}

// keepsUnmatched reports whether t returns the rows of one of its sides that have no match.
func (g *graph) keepsUnmatched(t, side *tree) bool {
	return t.attached >= 0 && !side.set.has(t.attached) && g.relations[t.attached].attached.Type != joinselect.LeftSemi
}

func (g *graph) runTimeFilters(t *tree) []treeKey {
	if g.keepsUnmatched(t, t.probe) {
		return nil
	}
	var filters []treeKey
	for _, key := range t.build.keys {
		if t.probe.key(key.class) != nil {
			filters = append(filters, key)
		}
	}
	return filters
}

func (t *tree) key(class int) *treeKey {
	for i := range t.keys {
		if t.keys[i].class == class {
			return &t.keys[i]
		}
	}
	return nil
}

// joinedKeys describes the keys of t, whose left side is a.
func (g *graph) joinedKeys(t, a, b *tree) []treeKey {
	keys := make([]treeKey, 0, len(a.keys)+len(b.keys))
	for _, key := range a.keys {
		other := b.key(key.class)
		if other != nil && !g.keepsUnmatched(t, a) {
			common := key.distinct * other.distinct / max(key.domain, other.domain)
			key = treeKey{key.class, common, min(key.domain, other.domain), key.reachable || other.reachable}
		}
		key.distinct = min(key.distinct, survivors(a.key(key.class).distinct, a.rows, t.rows/a.rows))
		keys = append(keys, key)
	}
	for _, key := range b.keys {
		if t.attached < 0 && a.key(key.class) == nil {
			key.distinct = survivors(key.distinct, b.rows, t.rows/b.rows)
			keys = append(keys, key)
		}
	}
	return keys
}

// filterLeak is the share of the rows that a run-time filter rejects which still cost what they would without it.
// It covers false positives and the decoding of pages, and makes the most selective joins come first.
const filterLeak = 0.05

// passed returns the share of t's rows that pass the run-time filters in force.
func (g *graph) passed(t *tree) float64 {
	share, least := 1.0, 1.0
	for _, key := range t.keys {
		if passing := g.passing[key.class]; key.reachable && passing < key.domain {
			share, least = share*passing/key.domain, min(least, passing/key.domain)
		}
	}
	// Filters that came from one join select much the same rows.
	share = max(share, least*least)
	return share + filterLeak*(1-share)
}

// price returns the cost of t under the run-time filters in force, which a share of its rows pass.
func (g *graph) price(t *tree, share float64) float64 {
	if t.build == nil {
		own := g.vertices[t.set.first()].cost
		return own.fixed + own.variable*share
	}
	buildShare := g.passed(t.build)
	total := g.price(t.build, buildShare)
	built := t.build.rows * buildShare
	var saved [8]float64
	filters := t.filters[:min(len(t.filters), len(saved))]
	for i, key := range filters {
		saved[i] = g.passing[key.class]
		g.passing[key.class] = min(saved[i], built, key.distinct*min(1, saved[i]/key.domain))
	}
	probeShare := g.passed(t.probe)
	total += g.price(t.probe, probeShare)
	for i, key := range filters {
		g.passing[key.class] = saved[i]
	}
	probes := t.probe.rows * probeShare
	if t.table != nil {
		total += probes*t.table.lookup(built) + built*t.table.build
	} else {
		total += probes * built * pairCost
	}
	return total + built*storeCost*t.build.width + t.rows*share*copyCost*t.width
}

// node returns the plan of t.
func (g *graph) node(t *tree) logical.Node {
	if t.build == nil {
		plan := g.vertices[t.set.first()].node
		if g.pending(t) {
			return plan
		}
		return filter(plan, append(g.equalMembers(t.set), g.newlyReady(t.set, 0, 0)...)...)
	}
	left, right, build := t.probe, t.build, joinselect.Right
	if t.attached >= 0 && left.set == only(t.attached) {
		left, right, build = right, left, joinselect.Left
	}
	rel := relation{origin: g.relations[max(left.set.first(), right.set.first())].origin}
	if t.attached >= 0 {
		rel = g.relations[t.attached]
	}
	rel.plan = g.node(right)
	join := rel.joinTo(g.node(left))
	join.CheaperBuild = build
	if t.attached >= 0 {
		return filter(join, g.newlyReady(t.set, left.set, 0)...)
	}
	var conditions []logical.Expr
	for c := range g.classes {
		if l, r := g.classes[c].memberIn(left.set), g.classes[c].memberIn(right.set); l != nil && r != nil {
			conditions = append(conditions, logical.Test(logical.Equal, l.expr, r.expr))
		}
	}
	join.Condition = logical.AllOf(append(conditions, g.newlyReady(t.set, left.set, right.set)...)...)
	return join
}

// newlyReady returns the predicates that can be applied to set but to neither of its parts.
func (g *graph) newlyReady(set, a, b relationSet) []logical.Expr {
	var ready []logical.Expr
	for _, f := range g.filters {
		if f.needs.within(set) && !f.needs.within(a) && !f.needs.within(b) {
			ready = append(ready, f.expr)
		}
	}
	return ready
}

// equalMembers equates the expressions of one relation that are in the same class.
func (g *graph) equalMembers(relation relationSet) []logical.Expr {
	var equalities []logical.Expr
	for c := range g.classes {
		first := g.classes[c].memberIn(relation)
		for _, m := range g.classes[c].members {
			if relation.has(m.relation) && m.expr != first.expr {
				equalities = append(equalities, logical.Test(logical.Equal, first.expr, m.expr))
			}
		}
	}
	return equalities
}
