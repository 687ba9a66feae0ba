package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// pushPredicates moves each condition and sample as near to the tables as it can go.
func pushPredicates(o *optimizer, root logical.Node) logical.Node {
	return down(root, func(n logical.Node) logical.Node {
		if o.stopped() {
			return n
		}
		switch n := n.(type) {
		case *logical.Filter:
			return o.pushFilter(n)
		case *logical.Sample:
			return o.pushSample(n)
		case *logical.Join:
			if !o.isOpaque(n) {
				return o.pushJoinCondition(n)
			}
		}
		return n
	})
}

func (o *optimizer) pushFilter(f *logical.Filter) logical.Node {
	switch input := f.Input.(type) {
	case *logical.Filter:
		return o.combineFilters(f, input)
	case *logical.Project:
		if pushed := inline(f.Condition, input.Items); o.deterministicNode(input) && !growsTooLarge(f.Condition, pushed) {
			return logical.WithInput(input, filtered(input.Input, pushed))
		}
	case *logical.Join:
		if !o.isOpaque(input) {
			return o.pushIntoJoin(f, input)
		}
	case *logical.Union:
		return o.pushIntoUnion(f, input)
	case *logical.Aggregate, *logical.Window, *logical.Generate, *logical.Sort, *logical.Repartition, *logical.Hinted:
		var pushed, kept []logical.Expr
		for _, conjunct := range logical.Conjuncts(f.Condition) {
			if below := o.conditionBelow(input, conjunct); below != nil {
				pushed = append(pushed, below)
			} else {
				kept = append(kept, conjunct)
			}
		}
		if len(pushed) > 0 {
			return filtered(logical.WithInput(input, filtered(logical.Inputs(input)[0], pushed...)), kept...)
		}
	}
	return f
}

// pushSample moves a sample under a projection, which Spark's generated code computes only for the rows that are kept.
// No condition passes a sample, since the rows that are left would draw other numbers.
func (o *optimizer) pushSample(s *logical.Sample) logical.Node {
	if p, ok := s.Input.(*logical.Project); ok && o.deterministicNode(p) {
		return logical.WithInput(p, logical.WithInput(s, p.Input))
	}
	return s
}

// conditionBelow returns a condition on n's input that has the effect of condition on its output, or nil if there is none.
// The condition may also use columns that n does not yield.
func (o *optimizer) conditionBelow(n logical.Node, condition logical.Expr) logical.Expr {
	if !o.deterministic(condition) || !o.deterministicNode(n) {
		return nil
	}
	usesOnly := func(allowed func(*logical.Column) bool) bool {
		return !logical.Uses(condition, func(column *logical.Column) bool { return !allowed(column) && logical.Yields(n, column) })
	}
	switch n := n.(type) {
	case *logical.Aggregate:
		isKey := func(column *logical.Column) bool { return logical.ItemFor(n.Keys, column) != nil }
		below := inline(condition, n.Keys)
		if len(n.Keys) > 0 && usesOnly(isKey) && logical.UsesColumns(below) && !growsTooLarge(condition, below) {
			return below
		}
	case *logical.Window:
		if usesOnly(func(column *logical.Column) bool { return slices.Contains(n.PartitionBy, logical.Expr(column)) }) {
			return condition
		}
	case *logical.Generate:
		if usesOnly(func(column *logical.Column) bool { return !slices.Contains(n.Columns, column) }) {
			return condition
		}
	case *logical.Sort, *logical.Repartition, *logical.Hinted:
		return condition
	}
	return nil
}

// mayRunEarlier reports whether a condition may be tested on rows that a join or another filter would drop.
func (o *optimizer) mayRunEarlier(condition logical.Expr) bool {
	return o.deterministic(condition) && !throwable(condition)
}

// throwable reports whether Spark takes it that e can fail. Of all that can, it knows only of a sequence with a step.
func throwable(e logical.Expr) bool {
	return logical.ContainsExpr(e, func(part logical.Expr) bool {
		call, ok := logical.AsCall(part, logical.Sequence)
		return ok && len(call.Args) == 3
	})
}

func (o *optimizer) combineFilters(upper, lower *logical.Filter) logical.Node {
	movable, fixed := partition(logical.Conjuncts(upper.Condition), o.mayRunEarlier)
	if len(movable) == 0 || !o.deterministic(lower.Condition) {
		return upper
	}
	return filtered(filtered(lower.Input, o.distinct(append(logical.Conjuncts(lower.Condition), movable...))...), fixed...)
}

func (o *optimizer) pushIntoUnion(f *logical.Filter, union *logical.Union) logical.Node {
	movable, fixed := partition(logical.Conjuncts(f.Condition), func(e logical.Expr) bool {
		return o.deterministic(e) && !hasLargeSubquery(e)
	})
	if len(movable) == 0 {
		return f
	}
	condition := logical.AllOf(movable...)
	return filtered(mapInputs(union, func(input logical.Node) logical.Node {
		return filtered(input, inlineByPosition(condition, union.Columns, input.Output()))
	}), fixed...)
}

// splitBySide sorts conjuncts into those for each side that may take some, and the rest.
func (o *optimizer) splitBySide(condition logical.Expr, j *logical.Join, toLeft, toRight bool) (left, right, rest []logical.Expr) {
	for _, conjunct := range logical.Conjuncts(condition) {
		movable := o.mayRunEarlier(conjunct)
		switch onLeft := movable && logical.Evaluable(conjunct, j.Left); {
		case onLeft && toLeft:
			left = append(left, conjunct)
		case movable && !onLeft && toRight && logical.Evaluable(conjunct, j.Right):
			right = append(right, conjunct)
		default:
			rest = append(rest, conjunct)
		}
	}
	return left, right, rest
}

// pushIntoJoin moves a filter's conditions into the sides that the join never pads with NULL,
// and into an inner join's own condition.
func (o *optimizer) pushIntoJoin(f *logical.Filter, j *logical.Join) logical.Node {
	toLeft := j.Type != joinselect.RightOuter && j.Type != joinselect.FullOuter
	left, right, rest := o.splitBySide(f.Condition, j, toLeft, innerLike(j.Type) || j.Type == joinselect.RightOuter)
	var joining []logical.Expr
	if innerLike(j.Type) {
		joining, rest = partition(rest, func(e logical.Expr) bool { return o.fitsJoinCondition(e) && !throwable(e) })
	}
	if len(left)+len(right)+len(joining) == 0 {
		return f
	}
	return filtered(logical.Edited(j, func(j *logical.Join) {
		j.Left, j.Right = filtered(j.Left, left...), filtered(j.Right, right...)
		j.Condition = logical.AllOf(append(joining, j.Condition)...)
	}), rest...)
}

// pushJoinCondition turns the parts of a join's condition that test one side into filters on that side.
func (o *optimizer) pushJoinCondition(j *logical.Join) logical.Node {
	toLeft, toRight := j.DiscardsUnmatched()
	left, right, rest := o.splitBySide(j.Condition, j, toLeft, toRight)
	if len(left)+len(right) == 0 {
		return j
	}
	return logical.Edited(j, func(j *logical.Join) {
		j.Left, j.Right, j.Condition = filtered(j.Left, left...), filtered(j.Right, right...), logical.AllOf(rest...)
	})
}
