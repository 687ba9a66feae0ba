package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// pruneColumns drops the columns that nothing uses, with a projection wherever Spark puts one.
// Each projection lowers the estimates above it.
func pruneColumns(_ *optimizer, root logical.Node) logical.Node {
	p := &pruner{used: logical.NewColumnSet(root.Output())}
	p.pruneInput, p.narrowInput, p.markExpr = p.prune, p.narrow, p.mark
	return p.prune(root)
}

// pruner works from the top down. Columns are defined once, so one set can hold the needs of all the nodes above.
type pruner struct {
	used logical.ColumnSet
	// These hold method values, which would otherwise be allocated at each node.
	pruneInput, narrowInput func(logical.Node) logical.Node
	markExpr                func(logical.Expr) logical.Expr
}

func (p *pruner) isUsed(column *logical.Column) bool { return p.used[column] }

func (p *pruner) mark(e logical.Expr) logical.Expr {
	logical.Uses(e, func(column *logical.Column) bool {
		p.used[column] = true
		return false
	})
	return e
}

// narrow is prune, with a projection on top if that leaves unused columns.
func (p *pruner) narrow(n logical.Node) logical.Node {
	if _, ok := n.(*logical.Project); ok {
		return p.prune(n)
	}
	wanted := keeping(n.Output(), p.isUsed)
	return yielding(p.prune(n), wanted)
}

// prune returns a plan that yields at least those of n's columns that are used.
func (p *pruner) prune(n logical.Node) logical.Node {
	switch original := n.(type) {
	case *logical.Scan:
		return n
	case *logical.Project:
		return p.project(original)
	case *logical.Filter:
		p.mark(original.Condition)
		return mapInputs(n, p.pruneInput)
	case *logical.Sample:
		return mapInputs(n, p.pruneInput)
	case *logical.Union:
		return p.union(original)
	case *logical.Limit:
		// A limit stays next to its sort, so that the two can run as one.
		if _, sorted := original.Input.(*logical.Sort); sorted {
			return mapInputs(n, p.pruneInput)
		}
	case *logical.Aggregate:
		if calls := keeping(original.Calls, func(call logical.AggregateCall) bool { return p.used[call.Column] }); len(calls) < len(original.Calls) {
			n = &logical.Aggregate{Input: original.Input, Keys: original.Keys, Calls: calls}
		}
		p.forgetComputed(original.Keys)
	case *logical.Window:
		if calls := keeping(original.Calls, func(call logical.WindowCall) bool { return p.used[call.Column] }); len(calls) == 0 {
			return p.prune(original.Input)
		} else if len(calls) < len(original.Calls) {
			n = logical.Edited(original, func(w *logical.Window) { w.Calls = calls })
		}
	case *logical.Generate:
		if original.RepeatsRows() {
			p.used.Add(original.Input.Output()...)
		}
	case *logical.Expand:
		n = p.expand(original)
	}
	logical.MapExprs(n, p.markExpr)
	return mapInputs(n, p.narrowInput)
}

func (p *pruner) project(n *logical.Project) logical.Node {
	if items := keeping(n.Items, func(item logical.Item) bool { return p.used[item.Column] }); len(items) < len(n.Items) {
		n = &logical.Project{Input: n.Input, Items: items}
	}
	p.forgetComputed(n.Items)
	for _, item := range n.Items {
		if !passesThrough(item) {
			p.mark(item.Expr)
		}
	}
	return mapInputs(n, p.pruneInput)
}

// forgetComputed matters once a literal has been propagated: the item then gives a column that its input still has.
func (p *pruner) forgetComputed(items []logical.Item) {
	for _, item := range items {
		if _, constant := item.Expr.(*logical.Literal); constant {
			delete(p.used, item.Column)
		}
	}
}

// usedAt keeps the elements of list whose counterparts in columns are used.
func usedAt[T any](p *pruner, columns []*logical.Column, list []T) []T {
	var kept []T
	for i, column := range columns {
		if p.used[column] {
			kept = append(kept, list[i])
		}
	}
	return kept
}

func (p *pruner) expand(n *logical.Expand) logical.Node {
	if all(n.Columns, p.isUsed) {
		return n
	}
	pruned := &logical.Expand{Of: n.Of, Input: n.Input, Columns: usedAt(p, n.Columns, n.Columns)}
	for _, projection := range n.Projections {
		pruned.Projections = append(pruned.Projections, usedAt(p, n.Columns, projection))
	}
	return pruned
}

func (p *pruner) union(n *logical.Union) logical.Node {
	inputs := make([]logical.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		wanted := usedAt(p, n.Columns, input.Output())
		p.used.Add(wanted...)
		inputs[i] = yielding(p.prune(input), wanted)
	}
	if slices.Equal(inputs, n.Inputs) {
		return n
	}
	return &logical.Union{Inputs: inputs, Columns: usedAt(p, n.Columns, n.Columns)}
}
