package optimize

import (
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// removeSorts drops a sort whose order nothing can observe.
func removeSorts(o *optimizer, root logical.Node) logical.Node {
	if o.volatile {
		return root
	}
	return up(root, func(n logical.Node) logical.Node {
		switch n := n.(type) {
		case *logical.Sort, *logical.Join:
			return mapInputs(n, unsorted)
		case *logical.Aggregate:
			if all(n.Calls, ignoresOrder) {
				return mapInputs(n, unsorted)
			}
		}
		return n
	})
}

// unsorted removes the sorts that decide the order of n's rows and nothing else.
func unsorted(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Sort:
		return unsorted(n.Input)
	case *logical.Filter:
		// Like a sample, a filter that draws keeps other rows of another order.
		if expr.Deterministic(n.Condition) {
			return mapInputs(n, unsorted)
		}
	case *logical.Project, *logical.Repartition, *logical.Hinted:
		return mapInputs(n, unsorted)
	}
	return n
}

func ignoresOrder(call logical.AggregateCall) bool {
	return call.Is(logical.IgnoresOrder) || call.Is(logical.Totals) && !call.Args[0].DataType().IsFloating()
}
