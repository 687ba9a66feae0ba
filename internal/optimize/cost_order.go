package optimize

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
)

// reorderByCost gives each tree of inner joins the order that Spark's cost-based optimiser finds cheapest.
func reorderByCost(o *optimizer, root logical.Node) logical.Node {
	if !o.settings.CostBased || !o.settings.ReorderJoins || o.settings.Rules == conf.Auto {
		return root
	}
	var visit, visitInputs func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node {
		if o.treeLink(n) == nil {
			return mapInputs(n, visit)
		}
		return visitInputs(o.cheapestOrder(n))
	}
	// Spark takes the joins under a computing projection for ordered too, though its search saw them as one input.
	visitInputs = func(n logical.Node) logical.Node {
		if p, ok := n.(*logical.Project); o.isReorderable(n) || ok && o.isReorderable(p.Input) {
			return mapInputs(n, visitInputs)
		}
		return mapInputs(n, visit)
	}
	return visit(root)
}

func (o *optimizer) isReorderable(n logical.Node) bool {
	j, ok := n.(*logical.Join)
	return ok && j.Condition != nil && o.chainLink(j) != nil && o.deterministic(j.Condition)
}

// treeLink returns the join that n is or picks columns from, if a search by cost may take it apart.
func (o *optimizer) treeLink(n logical.Node) *logical.Join {
	if p, ok := n.(*logical.Project); ok && all(p.Items, passesThrough) {
		n = p.Input
	}
	if o.isReorderable(n) {
		return n.(*logical.Join)
	}
	return nil
}

// joinTree is a tree of inner joins, taken apart.
type joinTree struct {
	inputs     []logical.Node
	conditions []logical.Expr
	// origins holds, for each condition, that of the join that had it.
	origins []logical.Origin
	output  []*logical.Column
}

func (o *optimizer) treeOf(root logical.Node) *joinTree {
	tree, seen := &joinTree{output: root.Output()}, o.newSet()
	var collect func(logical.Node)
	collect = func(n logical.Node) {
		j := o.treeLink(n)
		if j == nil {
			tree.inputs = append(tree.inputs, n)
			return
		}
		collect(j.Left)
		collect(j.Right)
		for _, condition := range logical.Conjuncts(j.Condition) {
			if !seen.has(condition) {
				seen.add(condition)
				tree.conditions, tree.origins = append(tree.conditions, condition), append(tree.origins, j.Origin)
			}
		}
	}
	collect(root)
	return tree
}

func (o *optimizer) cheapestOrder(n logical.Node) logical.Node {
	tree := o.treeOf(n)
	count := len(tree.inputs)
	uncounted := func(input logical.Node) bool { return o.sizes.Of(input).Rows == nil }
	if count < 3 || o.unpredicted != nil || int64(count) > o.settings.MostReordered || slices.ContainsFunc(tree.inputs, uncounted) {
		return n
	}
	cheapest, finished := searchOrders(o, tree)
	if !finished {
		o.unpredicted = fmt.Errorf("the cost-based order of a join of %d inputs is not predicted, as there are too many to compare: "+
			"lower spark.sql.cbo.joinReorder.dp.threshold", count)
	}
	if cheapest == nil || o.joinsAlike(n, cheapest) {
		return n
	}
	return cheapest
}

// joinsAlike reports whether two trees join the same inputs in the same way.
func (o *optimizer) joinsAlike(a, b logical.Node) bool {
	x, y := o.treeLink(a), o.treeLink(b)
	if x == nil || y == nil {
		return a == b
	}
	return x.Type == y.Type && o.joinsAlike(x.Left, y.Left) && o.joinsAlike(x.Right, y.Right)
}
