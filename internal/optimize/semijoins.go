package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// pushSemiJoins moves semi and anti joins towards the tables, as if they were filters on their left side.
func pushSemiJoins(o *optimizer, root logical.Node) logical.Node {
	if !o.features.PushSemiJoins {
		return root
	}
	return down(root, func(n logical.Node) logical.Node {
		if j, ok := n.(*logical.Join); ok && (j.Type == joinselect.LeftSemi || j.Type == joinselect.LeftAnti) && o.deterministic(j.Condition) {
			if pushed := o.pushSemiJoin(j); pushed != nil {
				return pushed
			}
		}
		return n
	})
}

// joinsUnderAggregate reports whether j moves under the aggregate on its left. There it sees more rows, which pays only
// if they need no shuffle: if it would be a broadcast hash join where it is.
func (o *optimizer) joinsUnderAggregate(j *logical.Join) bool {
	keys, _ := derive.SplitCondition(j)
	if mergesSpellings(j.Left) && j.Condition != nil && tellsSpellingsApart(j.Condition) {
		return len(keys) > 0
	}
	left, right := joinselect.Input{Bytes: o.sizes.Of(j.Left).Bytes}, joinselect.Input{Bytes: o.sizes.Of(j.Right).Bytes}
	facts := derive.JoinFacts(j, keys, left, right)
	facts.HasKeys = facts.HasKeys || !o.features.KeepLoopsAboveAggregates
	return joinselect.Decide(facts, o.settings.Settings).Strategy == joinselect.BroadcastHashJoin
}

// pushSemiJoin moves j under its left input, or returns nil if it cannot.
func (o *optimizer) pushSemiJoin(j *logical.Join) logical.Node {
	switch left := j.Left.(type) {
	case *logical.Project:
		return o.pushSemiJoinThroughProject(j, left)
	case *logical.Join:
		if o.isOpaque(left) {
			return nil
		}
		return pushSemiJoinThroughJoin(j, left)
	case *logical.Union:
		return o.pushSemiJoinIntoUnion(j, left)
	case *logical.Aggregate:
		if len(left.Keys) == 0 || !o.joinsUnderAggregate(j) {
			return nil
		}
	case *logical.Window, *logical.Generate, *logical.Sort, *logical.Repartition:
	default:
		return nil
	}
	var below logical.Expr
	if j.Condition != nil {
		if below = o.conditionBelow(j.Left, j.Condition); below == nil {
			return nil
		}
	} else if !o.deterministicNode(j.Left) {
		return nil
	}
	return logical.WithInput(j.Left, movedOnto(j, logical.Inputs(j.Left)[0], below))
}

func movedOnto(j *logical.Join, left logical.Node, condition logical.Expr) *logical.Join {
	return logical.Edited(j, func(j *logical.Join) { j.Left, j.Condition = left, condition })
}

func (o *optimizer) pushSemiJoinThroughProject(j *logical.Join, p *logical.Project) logical.Node {
	if !o.deterministicNode(p) || slices.ContainsFunc(logical.Exprs(p), logical.BecomesJoin) {
		return nil
	}
	moved := movedOnto(j, p.Input, inline(j.Condition, p.Items))
	if growsTooLarge(j.Condition, moved.Condition) {
		return nil
	}
	// Spark has an aggregate and its projection as one node, and puts a projection that only prunes straight back.
	if isAggregate(p.Input) || all(p.Items, passesThrough) {
		if pushed := o.pushSemiJoin(moved); pushed != nil {
			return logical.WithInput(p, pushed)
		}
		return nil
	}
	simple := func(item logical.Item) bool { return len(logical.Operands(item.Expr)) == 0 }
	if j.Condition != nil && !all(p.Items, simple) {
		return nil
	}
	return logical.WithInput(p, moved)
}

// isAggregate reports whether n is an aggregate, with or without a HAVING.
func isAggregate(n logical.Node) bool {
	if f, ok := n.(*logical.Filter); ok {
		return isAggregate(f.Input)
	}
	_, ok := n.(*logical.Aggregate)
	return ok
}

func pushSemiJoinThroughJoin(j, below *logical.Join) logical.Node {
	onto := func(side logical.Node) logical.Node {
		moved := movedOnto(j, side, j.Condition)
		moved.Origin = noted(j.Origin, "pushed under a join")
		return moved
	}
	forLeft := func(e logical.Expr) bool { return logical.Evaluable(e, below.Left, j.Right) }
	switch {
	case (innerLike(below.Type) || below.Type == joinselect.LeftOuter) && forLeft(j.Condition):
		return withSides(below, onto(below.Left), below.Right)
	case (innerLike(below.Type) || below.Type == joinselect.RightOuter) && logical.Evaluable(j.Condition, below.Right, j.Right) &&
		!slices.ContainsFunc(logical.Conjuncts(j.Condition), forLeft):
		return withSides(below, below.Left, onto(below.Right))
	}
	return nil
}

func (o *optimizer) pushSemiJoinIntoUnion(j *logical.Join, union *logical.Union) logical.Node {
	// Each copy may hold more such joins, so their number could double with every level of a query.
	const maxCopies = 200
	if o.volatile && expr.Volatile(j.Right) || o.semiJoinCopies > maxCopies || derive.TooLargeToCopy(j.Right) {
		return nil
	}
	o.semiJoinCopies += len(union.Inputs)
	return mapInputs(union, func(input logical.Node) logical.Node {
		right, fresh := logical.Clone(j.Right)
		moved := movedOnto(j, input, logical.Substitute(inlineByPosition(j.Condition, union.Columns, input.Output()), fresh))
		moved.Right, moved.Origin = right, noted(j.Origin, "repeated for each input of a union")
		return moved
	})
}
