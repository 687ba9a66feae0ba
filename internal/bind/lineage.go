package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// lineage is what a node of the tree was bound to. It is kept for the nodes that have a plan ID, and those above them.
// A subtree that is used twice is bound twice, so it has two.
type lineage struct {
	id     syntax.PlanID
	bound  *relation
	inputs []*lineage
}

// withLineage adds a node's lineage to those of its siblings, if it needs one.
func withLineage(siblings []*lineage, node syntax.Node, bound *relation, inputs []*lineage) []*lineage {
	if op, ok := node.(*syntax.SetOp); ok && op.Kind == syntax.Union {
		inputs = nil // Spark does not look into a union
	}
	if node.PlanID() == 0 && inputs == nil {
		return siblings
	}
	return append(siblings, &lineage{node.PlanID(), bound, inputs})
}

// planSearch finds the columns that a reference with a plan ID stands for, under the node that holds the reference.
type planSearch struct {
	id syntax.PlanID
	// pick chooses among the columns of a node with the ID, and returns nil if it finds nothing.
	pick func([]slot) []slot
	// seen says that a node has the ID, and ambiguous that the columns of several reach the reference.
	seen, ambiguous bool
}

// among searches nodes and all under them. direct says that they are the inputs of the node with the reference.
func (p *planSearch) among(nodes []*lineage, direct bool) []slot {
	for len(nodes) == 1 && nodes[0].id != p.id {
		nodes, direct = nodes[0].inputs, false
	}
	var here, below [][]slot
	for _, node := range nodes {
		if node.id == p.id {
			p.seen = true
			if picked := p.pick(node.bound.slots); picked != nil {
				here = append(here, picked)
			}
		} else if picked := sameColumns(p.among(node.inputs, false), node.bound.slots); picked != nil {
			below = append(below, picked)
		}
	}
	// In a.join(a.filter(...), a.k == ...), a is the left side.
	if !direct || here == nil {
		here = append(here, below...)
	}
	if here == nil {
		return nil
	}
	p.ambiguous = p.ambiguous || len(here) > 1
	return here[0]
}

// sameColumns returns the slots that have the wanted columns, or nil unless all are there.
// It goes by ID, which a column keeps when an alias qualifies it.
func sameColumns(wanted, slots []slot) []slot {
	found := slices.Clone(wanted)
	for i, w := range wanted {
		j := slices.IndexFunc(slots, func(s slot) bool { return s.column.ID == w.column.ID })
		if j < 0 {
			return nil
		}
		found[i] = slots[j]
	}
	return found
}

// findInPlan looks a name up in the node whose ID it has, and then for that column in the scope.
func (b *binder) findInPlan(name *syntax.Name, s *scope) (found match, ok bool, err error) {
	search := planSearch{id: name.Of, pick: func(slots []slot) []slot {
		matches := b.matches(name.Parts, b.wide.candidates(name.Parts, slots))
		if len(matches) == 0 {
			return nil
		}
		if len(matches) > 1 {
			err = b.ambiguous(name, matches)
		}
		found = matches[0]
		return []slot{found.slot}
	}}
	picked := search.among(b.inputs, true)
	switch {
	case err != nil:
		return match{}, false, err
	case !search.seen:
		return match{}, false, b.foreignColumn(name, name.String())
	case search.ambiguous:
		return match{}, false, b.ambiguousColumn(name, name.String())
	}
	for _, slots := range s.layers() {
		if same := sameColumns(picked, slots); same != nil {
			return match{same[0], found.fields}, true, nil
		}
	}
	for d := s.dropped; d != nil; d = d.below {
		if same := sameColumns(picked, d.slots); same != nil {
			return match{same[0].asHidden(), found.fields}, true, nil
		}
	}
	return match{}, false, nil
}

// planStar lists the columns of the node whose ID a star has.
func (b *binder) planStar(star *syntax.Star, s *scope) ([]named, error) {
	search := planSearch{id: star.Of, pick: func(slots []slot) []slot { return append([]slot{}, visible(slots)...) }}
	slots := sameColumns(search.among(b.inputs, true), s.input)
	switch {
	case search.ambiguous:
		return nil, b.ambiguousColumn(star, "*")
	case slots == nil:
		return nil, b.foreignColumn(star, "*")
	}
	return b.except(star, slots, false)
}

func (b *binder) foreignColumn(at placed, name string) error {
	return b.raise(at, diag.CannotResolveDataframeColumn.With(name), "%s is of a DataFrame whose columns do not reach this one", name)
}

func (b *binder) ambiguousColumn(at placed, name string) error {
	return b.raise(at, diag.AmbiguousColumnReference.With(name), "%s is ambiguous: its DataFrame is on both sides of a join; give each side an alias", name)
}
