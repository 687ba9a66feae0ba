package auto

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

const (
	// A relation that keeps less than this share of its table counts as a filter.
	filteringShare = 0.5
	// A join multiplies rows if it yields this many times more than its largest relation has.
	multiplyingFactor = 1.5
)

// earlySets proposes sets of relations to aggregate first. They are the largest with all that filter it,
// all but one that supplies keys, and, where the joins multiply rows, each relation on its own.
// The first relation of a set is an inner one, unless the set is just the optional side of an outer join.
func (p *planner) earlySets(a *logical.Aggregate, r *region) []relationSet {
	largest := p.largest(r, r.all())
	core := only(largest)
	for _, call := range a.Calls {
		if used := r.used(callExprs(call)...); used.has(largest) {
			core |= used
		}
	}
	var filtering, attached relationSet
	for i, rel := range r.relations {
		if rel.attached != nil {
			attached |= only(i)
		} else if p.isFiltering(rel.plan) {
			filtering |= only(i)
		}
	}
	// A filter that came after the aggregate would leave it rows that no group needs.
	filtering &= r.reachable(largest, r.all())
	candidates := []relationSet{core | filtering, core | filtering | attached}
	grouped := r.used(logical.Exprs(&logical.Aggregate{Keys: a.Keys})...)
	for i := range r.relations {
		if (grouped &^ core).has(i) {
			candidates = append(candidates, r.all()&^only(i))
		}
	}
	var sets []relationSet
	propose := func(set relationSet) {
		if set != r.all() && !slices.Contains(sets, set) {
			sets = append(sets, set)
		}
	}
	for _, set := range candidates {
		if set = r.reachable(largest, set); (core | filtering).within(set) {
			propose(set)
		}
	}
	if p.Rows(a.Input) > multiplyingFactor*p.Rows(r.relations[largest].plan) {
		for i, rel := range r.relations {
			if rel.attached == nil || rel.attached.Type == joinselect.LeftOuter {
				propose(only(i))
			}
		}
	}
	return sets
}

// largest returns the inner relation of a set that has the most rows.
func (p *planner) largest(r *region, set relationSet) int {
	largest, most := 0, 0.0
	for i, rel := range r.relations {
		if set.has(i) && rel.attached == nil && p.Rows(rel.plan) > most {
			largest, most = i, p.Rows(rel.plan)
		}
	}
	return largest
}

func (p *planner) isFiltering(n logical.Node) bool {
	columns := n.Output()
	return len(columns) > 0 && p.Rows(n) < filteringShare*p.column(n, columns[0]).sourceRows
}

// reachable returns the relations of a set that can be joined to start without a product or any relation outside it.
func (r *region) reachable(start int, set relationSet) relationSet {
	reached := only(start)
	for before := relationSet(0); before != reached; {
		before = reached
		var attached relationSet
		for i, rel := range r.relations {
			if rel.attached != nil && !reached.has(i) {
				if attached |= only(i); set.has(i) && rel.needs.within(reached) {
					reached |= only(i)
				}
			}
		}
		for _, p := range r.predicates {
			if p.needs&reached != 0 && p.needs.within(set&^attached) {
				reached |= p.needs
			}
		}
	}
	return reached
}

// usedLater lists the columns of the early relations that the keys and the remaining joins use.
func (r *region) usedLater(a *logical.Aggregate, early relationSet) []*logical.Column {
	exprs := logical.Exprs(&logical.Aggregate{Keys: a.Keys})
	optional := r.relations[early.first()].attached != nil
	for _, p := range r.predicates {
		if optional || !p.needs.within(early) {
			exprs = append(exprs, p.expr)
		}
	}
	for i, rel := range r.relations {
		if rel.attached != nil && (optional || !early.has(i)) {
			exprs = append(exprs, rel.attached.Condition)
		}
	}
	return slices.DeleteFunc(logical.ColumnsIn(exprs...), func(c *logical.Column) bool { return !early.has(r.owners[c]) })
}
