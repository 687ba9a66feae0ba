package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
)

// mapInputs is logical.MapInputs within one query level, and quicker for the commonest nodes.
func mapInputs(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Scan, *logical.Shared, *logical.Recursion:
		return n
	case *logical.Project:
		if input := f(n.Input); input != n.Input {
			return &logical.Project{Input: input, Items: n.Items}
		}
		return n
	case *logical.Filter:
		if input := f(n.Input); input != n.Input {
			return &logical.Filter{Input: input, Condition: n.Condition}
		}
		return n
	case *logical.Join:
		return withSides(n, f(n.Left), f(n.Right))
	}
	return logical.MapInputs(n, f)
}

// up applies f to each node of one query level, inputs first.
func up(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node { return f(mapInputs(n, visit)) }
	return visit(n)
}

// down applies f to n, and then to the inputs of the result, within one query level.
func down(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node { return mapInputs(f(n), visit) }
	return visit(n)
}

// everywhere applies f to each node of every query level, inputs first. A subquery that is used twice stays one.
func everywhere(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	var visit func(logical.Node) logical.Node
	visitPlan := memoized(func(plan logical.Node) logical.Node { return visit(plan) })
	visit = func(n logical.Node) logical.Node { return f(mapSubqueryPlans(logical.MapInputs(n, visit), visitPlan)) }
	return visit(n)
}

func memoized(f func(logical.Node) logical.Node) func(logical.Node) logical.Node {
	done := map[logical.Node]logical.Node{}
	return func(n logical.Node) logical.Node {
		if done[n] == nil {
			done[n] = f(n)
		}
		return done[n]
	}
}
