package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// simplifyLimits drops limits that cannot bite, merges adjacent ones, and brings a limit next to its sort.
func simplifyLimits(o *optimizer, root logical.Node) logical.Node {
	return down(root, func(n logical.Node) logical.Node {
		limit, ok := n.(*logical.Limit)
		switch {
		case !ok:
			return n
		case limit.Offset == 0 && limit.Count == logical.NoLimit:
			return limit.Input
		case limit.Count == 0 && o.features.RemoveLimits:
			return emptied(limit)
		case limit.Offset == 0 && o.features.RemoveLimits && derive.MaxRows(limit.Input) <= limit.Count:
			return limit.Input
		}
		switch input := limit.Input.(type) {
		case *logical.Limit:
			if limit.Offset == 0 && input.Count != logical.NoLimit {
				return &logical.Limit{Input: input.Input, Count: min(limit.Count, input.Count), Offset: input.Offset}
			}
		case *logical.Project:
			if isSorted(input.Input) {
				return logical.WithInput(input, logical.WithInput(limit, input.Input))
			}
		}
		if limit.Count == 1 && limit.Offset == 0 && o.features.SimplifyOneRowDistinct {
			// Any one row is distinct.
			return mapInputs(limit, o.withoutDistinct)
		}
		return n
	})
}

// isSorted reports whether n is a sort, or projections of one.
func isSorted(n logical.Node) bool {
	if p, ok := n.(*logical.Project); ok {
		return isSorted(p.Input)
	}
	_, ok := n.(*logical.Sort)
	return ok
}

// pushLimit repeats a limit on the inputs of a union, and on the sides of a join of which every row has a result.
func pushLimit(n logical.Node) logical.Node {
	if limit, ok := n.(*logical.Limit); ok && limit.Count != logical.NoLimit && limit.Offset == 0 {
		return logical.WithInput(limit, limitInputs(limit.Input, limit.Count))
	}
	if j, ok := n.(*logical.Join); ok && j.Condition == nil && !j.YieldsRight() {
		return withSides(j, j.Left, limited(j.Right, 1))
	}
	return n
}

func limitInputs(n logical.Node, count int64) logical.Node {
	switch n := n.(type) {
	case *logical.Project, *logical.Repartition:
		return mapInputs(n, func(input logical.Node) logical.Node { return limitInputs(input, count) })
	case *logical.Union:
		return mapInputs(n, func(input logical.Node) logical.Node { return limited(input, count) })
	case *logical.Join:
		switch {
		case n.Type == joinselect.LeftOuter:
			return withSides(n, limited(n.Left, count), n.Right)
		case n.Type == joinselect.RightOuter:
			return withSides(n, n.Left, limited(n.Right, count))
		case innerLike(n.Type) && n.Condition == nil:
			return withSides(n, limited(n.Left, count), limited(n.Right, count))
		}
	}
	return n
}

func limited(n logical.Node, count int64) logical.Node {
	if derive.MaxRows(n) <= count {
		return n
	}
	return &logical.Limit{Input: limitInputs(n, count), Count: count, Local: true}
}
