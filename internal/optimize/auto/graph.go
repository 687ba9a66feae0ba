package auto

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// graph is a region with what the search for a join order needs to know of it.
type graph struct {
	*region
	vertices []vertex
	classes  []class
	// filters are the predicates that are not part of a class.
	filters []graphFilter
	// bySize lists the inner relations, those from the largest tables first, and then the attached ones.
	bySize []int
	sizes  map[relationSet]float64
	// passing holds, while a tree is priced, how many values of each class pass the run-time filters in force.
	passing []float64
}

// vertex describes a relation.
type vertex struct {
	planned
	rows, width float64
	keys        []member
	// neighbours holds the relations that an equality or a predicate links it to.
	neighbours relationSet
	// For an attached relation: the table that its join builds, or nil, and the share of rows that it leaves.
	table     *table
	nullAware bool
	growth    float64
}

// class is a set of expressions of inner relations that are equal, by way of each other, in every row of the region.
type class struct {
	members   []member
	relations relationSet
	// domain is the number of values that the members have in common before any filter.
	domain float64
}

// member is a join key of one relation.
type member struct {
	expr            logical.Expr
	relation, class int
	values          distribution
	// reachable says that a run-time filter on it is applied by a scan.
	reachable bool
}

type graphFilter struct {
	predicate
	share float64
	// sides holds the relations of each operand, if it is an equality that a hash join can use.
	sides [2]relationSet
}

func (p *planner) newGraph(r *region) *graph {
	g := &graph{region: r, sizes: map[relationSet]float64{}, vertices: make([]vertex, len(r.relations))}
	for i, rel := range r.relations {
		if rel.attached != nil && !rel.attached.YieldsRight() {
			r.relations[i].plan = p.withoutRepeats(rel.plan)
		}
	}
	g.sortPredicates(p)
	for i, rel := range r.relations {
		v := &g.vertices[i]
		v.planned, v.rows, v.width = p.plan(rel.plan), p.Rows(rel.plan), width(rel.plan.Output())
		if rel.attached != nil {
			g.describeAttached(p, i)
		}
		g.bySize = append(g.bySize, i)
	}
	for c := range g.classes {
		g.describeClass(p, c)
	}
	slices.SortStableFunc(g.bySize, func(a, b int) int { return cmp.Compare(g.tableRows(b), g.tableRows(a)) })
	g.passing = slices.Repeat([]float64{mostRows}, len(g.classes))
	return g
}

// sortPredicates makes classes of the equalities between inner relations, and filters of the other predicates.
func (g *graph) sortPredicates(p *planner) {
	for _, pred := range g.predicates {
		f := graphFilter{predicate: pred}
		if call, ok := equality(pred.expr); ok {
			f.sides = [2]relationSet{g.used(call.Args[0]), g.used(call.Args[1])}
			if call.Op == logical.Equal && g.isInner(f.sides[0]) && g.isInner(f.sides[1]) && f.sides[0]^f.sides[1] == pred.needs {
				g.unite(g.classOf(call.Args[0]), g.classOf(call.Args[1]))
				continue
			}
		}
		f.share = p.pairShare(pred.expr, g.plansOf(g.used(pred.expr))...)
		g.filters = append(g.filters, f)
		for i := range g.vertices {
			if pred.needs.has(i) {
				g.vertices[i].neighbours |= pred.needs
			}
		}
	}
	g.classes = slices.DeleteFunc(g.classes, func(c class) bool { return len(c.members) == 0 })
}

// isInner reports whether set is one relation that is not attached.
func (g *graph) isInner(set relationSet) bool {
	return bits.OnesCount64(uint64(set)) == 1 && g.relations[set.first()].attached == nil
}

func (s relationSet) first() int { return bits.TrailingZeros64(uint64(s)) }

// plansOf returns nodes that yield the columns of some relations.
func (g *graph) plansOf(set relationSet) []logical.Node {
	var plans []logical.Node
	for i, rel := range g.relations {
		if !set.has(i) {
			continue
		}
		if rel.attached != nil && rel.attached.Exists != nil {
			rel.plan = &logical.Values{Columns: []*logical.Column{rel.attached.Exists}}
		}
		plans = append(plans, rel.plan)
	}
	return plans
}

// classOf returns the class of an expression of one inner relation, which is new if it had none.
func (g *graph) classOf(e logical.Expr) int {
	for c, class := range g.classes {
		if slices.ContainsFunc(class.members, func(m member) bool { return logical.SameExpr(m.expr, e) }) {
			return c
		}
	}
	g.classes = append(g.classes, class{members: []member{{expr: e, relation: g.used(e).first()}}})
	return len(g.classes) - 1
}

func (g *graph) unite(a, b int) {
	if a != b {
		g.classes[a].members, g.classes[b].members = append(g.classes[a].members, g.classes[b].members...), nil
	}
}

func (g *graph) newMember(p *planner, e logical.Expr, relation, class int) member {
	plan := g.relations[relation].plan
	return member{expr: e, relation: relation, class: class, values: p.distributionOf(e, plan), reachable: len(storedColumns(e, plan)) > 0}
}

func (g *graph) describeClass(p *planner, c int) {
	class := &g.classes[c]
	class.domain = mostRows
	for i, m := range class.members {
		class.members[i] = g.newMember(p, m.expr, m.relation, c)
		class.relations |= only(m.relation)
		class.domain = min(class.domain, class.members[i].values.domain)
	}
	// The first member that a tree has is the one it is joined by.
	slices.SortStableFunc(class.members, func(a, b member) int { return cmp.Compare(a.values.distinct, b.values.distinct) })
	for _, m := range class.members {
		v := &g.vertices[m.relation]
		v.neighbours |= class.relations
		if !slices.ContainsFunc(v.keys, func(key member) bool { return key.class == c }) {
			v.keys = append(v.keys, m)
		}
	}
}

func (g *graph) describeAttached(p *planner, i int) {
	rel, v := g.relations[i], &g.vertices[i]
	inputs := g.plansOf(rel.needs)
	left := &logical.Values{}
	for _, input := range inputs {
		left.Columns = append(left.Columns, input.Output()...)
	}
	var keys []keyPair
	var hashed []types.Type
	residual := 1.0
	parts := logical.Conjuncts(rel.attached.Condition)
	for _, part := range parts {
		l, r, ok := equatedSides(part, left, rel.plan)
		if !ok {
			residual *= p.pairShare(part, append(inputs, rel.plan)...)
			continue
		}
		keys = append(keys, keyPair{p.distributionOf(l, inputs...), p.distributionOf(r, rel.plan)})
		if isNullAware(part) {
			if v.nullAware = len(parts) == 1 && rel.attached.Type == joinselect.LeftAnti; !v.nullAware {
				continue
			}
		}
		hashed = append(hashed, l.DataType())
		if _, strict := logical.AsCall(part, logical.Equal); strict && g.isInner(g.used(l)) {
			v.keys = append(v.keys, g.newMember(p, r, i, g.classOf(l)))
		}
	}
	v.table = tableFor(hashed...)
	v.growth = joinedRows(rel.attached.Type, 1, v.rows, keys, residual)
}

// tableRows returns the size of the largest table that a relation's keys come from, and 0 for an attached relation.
func (g *graph) tableRows(relation int) float64 {
	if g.relations[relation].attached != nil {
		return 0
	}
	rows := g.vertices[relation].rows
	for _, key := range g.vertices[relation].keys {
		rows = max(rows, key.values.sourceRows)
	}
	return rows
}

// memberIn returns the member of a class that has the fewest values among those of some relations.
func (c *class) memberIn(set relationSet) *member {
	for i := range c.members {
		if set.has(c.members[i].relation) {
			return &c.members[i]
		}
	}
	return nil
}

// size estimates the rows of the join of some relations. It does not depend on the order in which they are joined.
func (g *graph) size(set relationSet) float64 {
	if rows, known := g.sizes[set]; known {
		return rows
	}
	rows, joined := 1.0, relationSet(0)
	var keys []keyPair
	for _, i := range g.bySize {
		if !set.has(i) {
			continue
		}
		v := &g.vertices[i]
		if g.relations[i].attached != nil {
			rows *= v.growth
			continue
		}
		keys = keys[:0]
		for _, key := range v.keys {
			if other := g.classes[key.class].memberIn(joined); other != nil {
				keys = append(keys, keyPair{key.values, other.values})
			}
		}
		rows, joined = min(rows*v.rows/keyValues(keys), mostRows), joined|only(i)
	}
	for _, f := range g.filters {
		if f.needs.within(set) {
			rows *= f.share
		}
	}
	g.sizes[set] = clampRows(rows)
	return g.sizes[set]
}
