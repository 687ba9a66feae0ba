package exchange

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// need is an operator's demand that rows with equal keys be in one partition, or without keys that all be.
type need struct {
	keys []term
	// by is the operator, and use what it does with the keys, as in "an earlier aggregate" and "grouped by".
	by, use string
}

// cluster shuffles rows that have a layout, unless it meets a need, and returns their layout then.
func (p *Planner) cluster(in *Input, l Layout, n need, groups *logical.Aggregate) Layout {
	if met, ok := l.find(func(has Partitioning) bool { return has.clusters(n.keys, p.Settings.AllKeysToGroup) }); ok {
		in.Reason = cmp.Or(in.Reason, met.history())
		return l
	}
	to := single(n.by + " has gathered it")
	if len(n.keys) > 0 {
		to = hashed(n.keys, p.Settings.Partitions(), n.by+" has shuffled it")
	}
	if len(in.Shuffles) == 0 {
		in.Reason = l.shortfall(n)
	}
	in.Shuffles = append(in.Shuffles, Shuffle{Partitioning: to, Groups: groups})
	return to.Layout()
}

// sorted sorts each partition of rows that have a layout, unless they are in order, and returns their layout then.
func sorted(in *Input, l Layout, order []orderKey) Layout {
	if !startsWith(l.order, order) {
		in.Sort, l.order = spell(mapped(order, func(key orderKey) term { return key.synonyms[0] })), order
	}
	return l
}

func (p *Planner) aggregate(in *Input, n *logical.Aggregate) Layout {
	keys := mapped(n.Keys, func(key logical.Item) term { return bareTerm(key.Column) })
	l, groups := in.From.Output, n
	switch lists, copies := derive.DistinctLists(n.Calls); {
	case copies:
		l = Unpartitioned("its DISTINCT aggregates copy each row")
		p.clusterDistinct(in, l, n, slices.Concat(lists...))
	case len(lists) == 1:
		l = p.clusterDistinct(in, l, n, lists[0])
	default:
		l = p.projected(l, n.Keys)
	}
	l = p.cluster(in, l, need{keys, "an earlier aggregate", "grouped by"}, groups)
	l.table = nil
	if len(keys) > 0 && sortsToAggregate(n.Calls) || slices.ContainsFunc(keys, isCollated) {
		return sorted(in, l, mapped(keys, ascending))
	}
	return l.unordered()
}

// clusterDistinct is the step in which Spark groups by the arguments of DISTINCT aggregates as well as the keys.
func (p *Planner) clusterDistinct(in *Input, l Layout, n *logical.Aggregate, args []logical.Expr) Layout {
	groups := &logical.Aggregate{Input: n.Input, Keys: slices.Clip(n.Keys)}
	for _, arg := range args {
		if !slices.ContainsFunc(groups.Keys, func(key logical.Item) bool { return logical.SameExpr(key.Expr, arg) }) {
			groups.Keys = append(groups.Keys, logical.Item{Column: logical.NewColumn(spell([]term{bareTerm(arg)}), arg.DataType()), Expr: arg})
		}
	}
	groups.Calls = slices.DeleteFunc(slices.Clone(n.Calls), func(call logical.AggregateCall) bool { return call.Distinct })
	keys := mapped(groups.Keys, func(key logical.Item) term { return bareTerm(key.Column) })
	l = p.cluster(in, p.projected(l, groups.Keys), need{keys, "an earlier aggregate", "grouped by"}, groups)
	return p.projected(l, logical.PassThrough(n.Output()[:len(n.Keys)]))
}

// sortsToAggregate reports whether Spark groups by sorting, as it does if the state of some call has no fixed size.
func sortsToAggregate(calls []logical.AggregateCall) bool {
	varies := func(e logical.Expr) bool { return e.DataType().Layout() > types.LayoutFloat }
	return every(calls, func(call logical.AggregateCall) bool { return !call.Is(logical.Collects) }) &&
		slices.ContainsFunc(calls, func(call logical.AggregateCall) bool {
			return varies(call.Column) || call.Op != logical.Count && len(call.Args) > 1 && varies(call.Args[1])
		})
}

func (p *Planner) window(in *Input, n *logical.Window) Layout {
	keys := mapped(n.PartitionBy, normalizedTerm)
	l := p.cluster(in, in.From.Output, need{keys, "an earlier window", "its window is over"}, nil)
	return sorted(in, l, slices.Concat(mapped(keys, ascending), sortOrder(n.OrderBy)))
}

func (p *Planner) sort(in *Input, n *logical.Sort) Layout {
	l, order := in.From.Output, sortOrder(n.Keys)
	if met, ok := l.find(func(has Partitioning) bool { return has.orders(order) }); ok && !n.Local {
		in.Reason = met.history()
	} else if !n.Local {
		to := ranged(order, p.Settings.Partitions(), "an earlier sort has shuffled it")
		in.Shuffles, in.Reason, l = []Shuffle{{Partitioning: to}}, "the whole result must be in order", to.Layout()
	}
	l.order = order
	return l
}

func (p *Planner) limit(in *Input, n *logical.Limit) Layout {
	if n.Local {
		return in.From.Output
	}
	const by = "an earlier limit"
	gathered := single(by + " has gathered it").Layout()
	if sort := sortUnder(in.From); sort != nil && n.Count != logical.NoLimit {
		// Each task keeps its first rows, and one merges them, with no exchange in the plan.
		*sort.Inputs[0] = Input{From: sort.Inputs[0].From}
		gathered.order = in.From.Output.order
		return gathered
	}
	if n == p.root {
		return gathered // by the driver
	}
	return p.cluster(in, in.From.Output, need{by: by}, nil)
}

func sortUnder(o *Operator) *Operator {
	if _, projects := o.Logical.(*logical.Project); projects {
		o = o.Inputs[0].From
	}
	if sort, ok := o.Logical.(*logical.Sort); ok && !sort.Local {
		return o
	}
	return nil
}

func (p *Planner) repartition(in *Input, n *logical.Repartition) Layout {
	const cause = "the query has repartitioned it"
	count, keys := cmp.Or(n.Partitions, p.Settings.Partitions()), mapped(n.Keys, bareTerm)
	to := Partitioning{Scheme: InTurn, Count: count, cause: cause}
	switch {
	case n.How == logical.Coalesced && count > 1:
		return Unpartitioned("COALESCE keeps no partitioning")
	case n.How == logical.Coalesced:
		return single("COALESCE has gathered it").Layout()
	case count == 1 && n.How != logical.Rebalanced:
		to = single(cause)
	case len(keys) > 0 && n.How == logical.ByRange:
		to = ranged(mapped(keys, ascending), count, cause)
	case len(keys) > 0:
		to = hashed(keys, count, cause)
	}
	same := func(has Partitioning) bool { return has.Scheme == ByHash && has.Count == count && has.hasKeys(keys) }
	if met, ok := in.From.Output.find(same); ok && to.Scheme == ByHash && n.How == logical.ByHash {
		in.Reason = met.history()
		return in.From.Output
	}
	in.Shuffles, in.Reason = []Shuffle{{Partitioning: to, Asked: true}}, "the query asks for it"
	return to.Layout()
}
