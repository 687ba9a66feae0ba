package xmltree

import "slices"

// step goes from some nodes to others.
type step struct {
	axis       axis
	test       func(*walk, node) bool
	predicates []term
	// most is how many nodes of the axis can matter for each that it starts from, or 0 for all.
	most int
}

func anyNode(*walk, node) bool { return true }

func ofKind(kind Kind) func(*walk, node) bool {
	return func(w *walk, n node) bool { return n.attribute() == 0 && w.event(n).Kind == kind }
}

// named finds the attributes of that axis, or the elements of another, whose names match.
func named(a axis, matches func(name string) bool) func(*walk, node) bool {
	return func(w *walk, n node) bool {
		return (n.attribute() > 0) == (a == attribute) && w.event(n).Kind == Start && matches(w.name(n))
	}
}

// take returns the nodes that the step leads to, in the order of the document.
func (s *step) take(w *walk, from []node) (to []node) {
	ordered := 0
	for _, start := range from {
		first := len(to)
		for n := range w.along(s.axis, start) {
			if s.test(w, n) {
				if to = append(to, n); len(to)-first == s.most {
					break
				}
			}
		}
		to = to[:first+len(filter(w, to[first:], s.predicates))]
		if len(to) > 2*max(ordered, len(w.events)) { // The same nodes may be found again and again.
			to = w.inOrder(to)
			ordered = len(to)
		}
	}
	return w.inOrder(to)
}

func (w *walk) inOrder(nodes []node) []node {
	w.spend(len(nodes))
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// filter keeps, in place, the nodes that pass each predicate in turn.
func filter(w *walk, nodes []node, predicates []term) []node {
	for _, predicate := range predicates {
		kept := nodes[:0]
		for i := 0; i < len(nodes) && w.err == nil; i++ {
			v := predicate.evaluate(w, focus{nodes[i], i + 1, len(nodes)})
			if v.sort == numberSort && v.number == float64(i+1) || v.sort != numberSort && v.truth() {
				kept = append(kept, nodes[i])
			}
		}
		nodes = kept
	}
	return nodes
}

// route returns the term that takes some steps from the nodes of another.
func route(start term, steps []*step) term {
	return term{sort: nodesSort, last: steps[len(steps)-1], run: func(w *walk, f focus) value {
		v := start.evaluate(w, f)
		for _, s := range steps {
			v.nodes = s.take(w, v.nodes)
		}
		return v
	}}
}

// firstOnly lets a route stop early, since nothing but its first node will be used.
func (t term) firstOnly() term {
	if t.last != nil && t.last.axis <= parent {
		return t.anyOnly()
	}
	return t
}

// anyOnly lets a route stop early, since all that matters is whether it finds a node.
func (t term) anyOnly() term {
	if t.last != nil && len(t.last.predicates) == 0 {
		t.last.most = 1
	}
	return t
}
