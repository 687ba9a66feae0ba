package join

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// mostBranches bounds the indexes of one join, and the work of telling their pairs apart.
const mostBranches = 16

// sides reads a join's condition for the parts that an index can answer.
type sides struct {
	build, probe []*logical.Column
}

// branch is a part of the condition with one way to find its pairs: keys, bounds, or a test of one side.
type branch struct {
	buildKeys, probeKeys []logical.Expr
	nullSafe             []bool
	bounds               rangeBounds
	buildOnly, probeOnly logical.Expr
	// check passes the pairs of the join that are this branch's and no earlier one's.
	check logical.Expr
}

// rangeBounds says that start <= atMost and end >= atLeast, where start and end come from the build side.
// One of the halves may be missing, and start and end may be the same.
type rangeBounds struct {
	start, atMost logical.Expr
	end, atLeast  logical.Expr
}

// Indexing says how a nested loop with this condition avoids comparing every pair, or returns "".
func Indexing(condition logical.Expr, left, right []*logical.Column) string {
	switch branches := (sides{build: right, probe: left}).branchesOf(condition); {
	case len(branches) == 1:
		return "Tenon does not compare every pair: it sorts one side and searches it for the range"
	case len(branches) > 1:
		return "Tenon does not compare every pair: it looks up each branch of the OR in an index"
	}
	return ""
}

// branchesOf returns nil if the condition needs every pair compared.
func (s sides) branchesOf(condition logical.Expr) []branch {
	if condition == nil || !expr.Deterministic(condition) {
		return nil
	}
	bounds, hasRange := s.rangeIn(condition)
	if bounds.start == nil || bounds.end == nil {
		for _, conjunct := range logical.Conjuncts(condition) {
			if branches := s.branchesOfOr(conjunct, condition); branches != nil {
				return branches
			}
		}
	}
	if !hasRange {
		return nil
	}
	return []branch{{bounds: bounds, check: condition}}
}

func (s sides) branchesOfOr(or, condition logical.Expr) []branch {
	parts := alternatives(or)
	if len(parts) < 2 || len(parts) > mostBranches {
		return nil
	}
	branches, remaining, relatesSides := make([]branch, len(parts)), condition, false
	for i, part := range parts {
		b := &branches[i]
		s.equalitiesIn(part, b)
		var hasRange bool
		b.bounds, hasRange = s.rangeIn(part)
		switch {
		case len(b.buildKeys) > 0 || hasRange:
			relatesSides = true
		case usesOnly(part, s.build):
			b.buildOnly = part
		case usesOnly(part, s.probe):
			b.probeOnly = part
		default:
			return nil
		}
		b.check = logical.AllOf(remaining, part)
		remaining = logical.AllOf(remaining, logical.Test(logical.Not, logical.Test(logical.NullSafe, part, logical.Bool(true))))
	}
	if !relatesSides {
		return nil
	}
	return branches
}

// alternatives splits an OR. NOT IN's "a = b is NULL" becomes a test of each side.
func alternatives(or logical.Expr) []logical.Expr {
	var parts []logical.Expr
	for _, part := range logical.Disjuncts(or) {
		if test, ok := logical.AsCall(part, logical.IsNull); ok {
			if equal, ok := logical.AsCall(test.Args[0], logical.Equal); ok {
				parts = append(parts, logical.Test(logical.IsNull, equal.Args[0]), logical.Test(logical.IsNull, equal.Args[1]))
				continue
			}
		}
		parts = append(parts, part)
	}
	return parts
}

func (s sides) equalitiesIn(condition logical.Expr, b *branch) {
	for _, conjunct := range logical.Conjuncts(condition) {
		if op, build, probe := s.comparison(conjunct); op == logical.Equal || op == logical.NullSafe {
			b.buildKeys, b.probeKeys = append(b.buildKeys, build), append(b.probeKeys, probe)
			b.nullSafe = append(b.nullSafe, op == logical.NullSafe)
		}
	}
}

// rangeIn picks bounds from a condition, two on one build expression if it can.
func (s sides) rangeIn(condition logical.Expr) (rangeBounds, bool) {
	var uppers, lowers []rangeBounds
	for _, conjunct := range logical.Conjuncts(condition) {
		op, build, probe := s.comparison(conjunct)
		if op == logical.NoOp || len(build.DataType().Fields) > 0 || build.DataType().Kind == types.KindNull {
			continue
		}
		switch op {
		case logical.Less, logical.LessEqual:
			uppers = append(uppers, rangeBounds{start: build, atMost: probe})
		case logical.Greater, logical.GreaterEqual:
			lowers = append(lowers, rangeBounds{end: build, atLeast: probe})
		}
	}
	var best rangeBounds
	for _, half := range slices.Concat(uppers, lowers) {
		if half.start != nil && best.start == nil {
			best.start, best.atMost = half.start, half.atMost
		} else if half.end != nil && best.end == nil {
			best.end, best.atLeast = half.end, half.atLeast
		}
	}
	for _, upper := range uppers {
		for _, lower := range lowers {
			if logical.SameExpr(upper.start, lower.end) {
				return rangeBounds{upper.start, upper.atMost, lower.end, lower.atLeast}, true
			}
		}
	}
	return best, best != rangeBounds{}
}

// comparison reads e as "build op probe". The op is NoOp if e is no comparison between the sides.
func (s sides) comparison(e logical.Expr) (op logical.Op, build, probe logical.Expr) {
	call, ok := e.(*logical.Call)
	if !ok || logical.Mirrored(call.Op) == logical.NoOp || !expr.Deterministic(e) {
		return logical.NoOp, nil, nil
	}
	a, b := call.Args[0], call.Args[1]
	switch {
	case usesOnly(a, s.build) && usesOnly(b, s.probe):
		return call.Op, a, b
	case usesOnly(b, s.build) && usesOnly(a, s.probe):
		return logical.Mirrored(call.Op), b, a
	}
	return logical.NoOp, nil, nil
}

// usesOnly reports whether e uses some of the columns and no others.
func usesOnly(e logical.Expr, columns []*logical.Column) bool {
	used := logical.ColumnsIn(e)
	return len(used) > 0 && !slices.ContainsFunc(used, func(c *logical.Column) bool { return !slices.Contains(columns, c) })
}
