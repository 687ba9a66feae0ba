package aggregates

import "github.com/tenon-sql/tenon/internal/base/memory"

// bulkShare is the fraction of the leaves from which it is cheaper to sum the tree afresh than to update it.
const bulkShare = 16

// countTree holds a count for each rank in the leaves of a complete binary tree, whose root is node 1.
type countTree struct {
	nodes []int64
	// byMax makes a node the greater of its children, and not their sum.
	byMax bool
	// stale says that only the leaves are right.
	stale bool
}

func (t *countTree) leaves() int { return len(t.nodes) / 2 }

func (t *countTree) reset(ranks int) {
	leaves := 1
	for leaves < ranks {
		leaves *= 2
	}
	t.nodes, t.stale = memory.Make[int64](2*leaves), true
}

// expect announces some calls of add.
func (t *countTree) expect(updates int) { t.stale = t.stale || updates > t.leaves()/bulkShare+1 }

func (t *countTree) of(rank int32) int64 { return t.nodes[t.leaves()+int(rank)] }

func (t *countTree) root() int64 { return t.nodes[1] }

// add returns the new count.
func (t *countTree) add(rank int32, amount int64) int64 {
	leaf := t.leaves() + int(rank)
	t.nodes[leaf] += amount
	for node := leaf / 2; node > 0 && !t.stale; node /= 2 {
		t.update(node)
	}
	return t.nodes[leaf]
}

func (t *countTree) update(node int) {
	left, right := t.nodes[2*node], t.nodes[2*node+1]
	if t.nodes[node] = left + right; t.byMax {
		t.nodes[node] = max(left, right)
	}
}

func (t *countTree) refresh() {
	for node := t.leaves() - 1; node > 0 && t.stale; node-- {
		t.update(node)
	}
	t.stale = false
}

// nth returns the rank of the occurrence that n others precede.
func (t *countTree) nth(n int64) int32 {
	node := 1
	for node < t.leaves() {
		if node *= 2; t.nodes[node] <= n {
			node, n = node+1, n-t.nodes[node]
		}
	}
	return int32(node - t.leaves())
}

// commonest returns the least or the greatest rank with the highest count, in a tree that is byMax.
func (t *countTree) commonest(greatest bool) int32 {
	node := 1
	for node < t.leaves() {
		if node = 2*node + int(bit(greatest)); t.nodes[node] != t.root() {
			node ^= 1
		}
	}
	return int32(node - t.leaves())
}

// present appends, in order, the ranks whose count is not zero.
func (t *countTree) present(ranks []int32) []int32 { return t.presentUnder(1, ranks) }

func (t *countTree) presentUnder(node int, ranks []int32) []int32 {
	switch {
	case t.nodes[node] == 0:
		return ranks
	case node >= t.leaves():
		return append(ranks, int32(node-t.leaves()))
	}
	return t.presentUnder(2*node+1, t.presentUnder(2*node, ranks))
}
