package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// simplifyGrouping takes constants and repeats out of an aggregate's keys.
func simplifyGrouping(o *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		a, ok := n.(*logical.Aggregate)
		if !ok {
			return n
		}
		var keys []logical.Item
		items := logical.PassThrough(a.Output())
		columns := map[exprID]*logical.Column{}
		for i, key := range a.Keys {
			_, constant := key.Expr.(*logical.Literal)
			switch id := o.ids.of(key.Expr); {
			case columns[id] != nil && o.deterministic(key.Expr):
				items[i].Expr = columns[id]
			// With no key left, an empty input would yield a row.
			case constant && (len(keys) > 0 || i < len(a.Keys)-1):
				items[i].Expr = key.Expr
			default:
				keys, columns[id] = append(keys, key), key.Column
			}
		}
		if len(keys) == len(a.Keys) {
			return a
		}
		return &logical.Project{Input: &logical.Aggregate{Input: a.Input, Keys: keys, Calls: a.Calls}, Items: items}
	})
}

// removeAggregates drops a DISTINCT whose rows are distinct already, or whose reader does not mind duplicates.
func removeAggregates(o *optimizer, root logical.Node) logical.Node {
	if !o.features.RemoveAggregates {
		return root
	}
	return up(root, func(n logical.Node) logical.Node {
		a, ok := n.(*logical.Aggregate)
		if !ok || !o.ignoresDuplicates(a) {
			return n
		}
		if input := o.withoutDistinct(a.Input); input != a.Input {
			return logical.WithInput(a, input)
		}
		if onlyGroups(a) && groupsAreSingleRows(a) {
			return &logical.Project{Input: a.Input, Items: a.Keys}
		}
		return a
	})
}

// onlyGroups reports whether the aggregate is a DISTINCT.
func onlyGroups(a *logical.Aggregate) bool { return len(a.Calls) == 0 && len(a.Keys) > 0 }

func groupsAreSingleRows(a *logical.Aggregate) bool {
	var grouping []*logical.Column
	for _, key := range a.Keys {
		if column, ok := key.Expr.(*logical.Column); ok {
			grouping = append(grouping, column)
		}
	}
	return slices.ContainsFunc(derive.UniqueKeys(a.Input), func(key derive.Key) bool { return key.Within(grouping) })
}

func (o *optimizer) withoutDistinct(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Project:
		if o.deterministicNode(n) {
			return mapInputs(n, o.withoutDistinct)
		}
	case *logical.Repartition:
		if o.mergesSpellings { // the auto rules have dropped it
			return mapInputs(n, o.withoutDistinct)
		}
	case *logical.Aggregate:
		if onlyGroups(n) && o.deterministicNode(n) {
			return &logical.Project{Input: n.Input, Items: n.Keys}
		}
	}
	return n
}

// ignoresDuplicates reports whether repeating an input row would leave the aggregate's result as it is.
func (o *optimizer) ignoresDuplicates(a *logical.Aggregate) bool {
	return o.deterministicNode(a) && all(a.Calls, func(call logical.AggregateCall) bool {
		return call.Distinct || call.Is(logical.IgnoresDuplicates)
	})
}
