package exchange

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

const left, right = 0, 1

func index(side joinselect.Side) int {
	if side == joinselect.Left {
		return left
	}
	return right
}

func (p *Planner) join(o *Operator, n *logical.Join) Layout {
	keys, _ := derive.SplitCondition(n)
	facts := derive.JoinFacts(n, keys, joinselect.Input{Bytes: p.Sizes.Of(n.Left).Bytes}, joinselect.Input{Bytes: p.Sizes.Of(n.Right).Bytes})
	if p.Decide == nil {
		o.Decision = joinselect.Decide(facts, p.Settings.Settings)
	} else {
		o.Decision = p.Decide(n, facts)
	}
	switch o.Decision.Strategy {
	case joinselect.CartesianProduct:
		return Unpartitioned("a cartesian product keeps no partitioning")
	case joinselect.BroadcastHashJoin, joinselect.BroadcastNestedLoopJoin:
		return p.broadcastJoin(o, n, joinTerms(keys))
	}
	return p.shuffledJoin(o, n, joinTerms(keys))
}

func innerLike(t joinselect.JoinType) bool { return t == joinselect.Inner || t == joinselect.Cross }

// keepsStreamedRows reports whether a join yields its rows as those of the side that it does not build go by.
func keepsStreamedRows(t joinselect.JoinType, build joinselect.Side) bool {
	return innerLike(t) || t != joinselect.FullOuter && (t == joinselect.RightOuter) == (build == joinselect.Left)
}

func (p *Planner) broadcastJoin(o *Operator, n *logical.Join, keys [2][]term) Layout {
	built := index(o.Decision.Build)
	o.Inputs[built].Broadcast = true
	l := o.Inputs[1-built].From.Output
	switch {
	case o.Decision.Strategy == joinselect.BroadcastNestedLoopJoin &&
		(!keepsStreamedRows(n.Type, o.Decision.Build) || n.Type == joinselect.ExistenceJoin || n.Type == joinselect.LeftSingle):
		return Unpartitioned("this kind of nested loop keeps no partitioning")
	case o.Decision.Strategy == joinselect.BroadcastHashJoin && innerLike(n.Type) && p.features().PartitionThroughAliases:
		// What is partitioned by a key is so by the other side's too.
		l.partitionings = mapped(l.partitionings, func(has Partitioning) Partitioning {
			if has.Scheme == ByHash {
				has.keys = mapped(has.keys, func(key synonyms) synonyms { return key.with(counterparts(key, keys[1-built], keys[built])...) })
			}
			return has
		})
	}
	return l
}

func counterparts(key synonyms, ours, theirs []term) (equal []term) {
	for i, t := range ours {
		if key.has(t) {
			equal = append(equal, theirs[i])
		}
	}
	return equal
}

func (p *Planner) shuffledJoin(o *Operator, n *logical.Join, keys [2][]term) Layout {
	pair := p.pair(o, n, keys)
	layouts := pair.apply(o.Inputs)
	if o.Decision.Strategy == joinselect.SortMergeJoin {
		for i, in := range o.Inputs {
			layouts[i] = sorted(in, layouts[i], mapped(pair.keys[i], ascending))
			layouts[i].order = layouts[i].order[:len(keys[i])]
		}
	}
	var out Layout
	switch {
	case n.Type == joinselect.FullOuter:
		return Unpartitioned("a full outer join keeps no partitioning")
	case innerLike(n.Type):
		out.partitionings = slices.Concat(layouts[left].partitionings, layouts[right].partitionings)
	case n.Type == joinselect.RightOuter:
		out.partitionings = layouts[right].partitionings
	default:
		out.partitionings = layouts[left].partitionings
	}
	out.order = joinOrder(n.Type, o.Decision, layouts)
	return out
}

func joinOrder(t joinselect.JoinType, decision joinselect.Decision, layouts [2]Layout) []orderKey {
	switch {
	case decision.Strategy == joinselect.ShuffledHashJoin && keepsStreamedRows(t, decision.Build):
		return layouts[1-index(decision.Build)].order
	case decision.Strategy == joinselect.ShuffledHashJoin:
		return nil
	case t == joinselect.RightOuter:
		return layouts[right].order
	}
	order := slices.Clone(layouts[left].order)
	if innerLike(t) {
		for i := range order {
			order[i].synonyms = order[i].with(layouts[right].order[i].synonyms...)
		}
	}
	return order
}
