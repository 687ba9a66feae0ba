package derive

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// SplitCondition divides a join's condition into the equalities between its sides and the rest, which may be nil.
func SplitCondition(j *logical.Join) (keys []logical.JoinKey, residual logical.Expr) {
	for _, conjunct := range logical.Conjuncts(j.Condition) {
		if key, ok := asKey(conjunct, j); ok {
			keys = append(keys, key)
		} else {
			residual = logical.AllOf(residual, conjunct)
		}
	}
	return keys, residual
}

func asKey(e logical.Expr, j *logical.Join) (logical.JoinKey, bool) {
	call, ok := e.(*logical.Call)
	if !ok || call.Op != logical.Equal && call.Op != logical.NullSafe {
		return logical.JoinKey{}, false
	}
	a, b, nullSafe := call.Args[0], call.Args[1], call.Op == logical.NullSafe
	switch {
	// Spark takes x <=> 1 for a key, though not x = 1.
	case !nullSafe && (!logical.UsesColumns(a) || !logical.UsesColumns(b)):
	case logical.Evaluable(a, j.Left) && logical.Evaluable(b, j.Right):
		return logical.JoinKey{Left: a, Right: b, NullSafe: nullSafe}, true
	case logical.Evaluable(b, j.Left) && logical.Evaluable(a, j.Right):
		return logical.JoinKey{Left: b, Right: a, NullSafe: nullSafe}, true
	}
	return logical.JoinKey{}, false
}

// NullAwareKey recognises the anti join of NOT IN on one column, whose condition is a = b OR (a = b) IS NULL.
func NullAwareKey(j *logical.Join) (logical.JoinKey, bool) {
	if or, ok := logical.AsCall(j.Condition, logical.Or); ok && j.Type == joinselect.LeftAnti {
		if isNull, ok := logical.AsCall(or.Args[1], logical.IsNull); ok && logical.SameExpr(or.Args[0], isNull.Args[0]) {
			key, ok := asKey(or.Args[0], j)
			return key, ok && !key.NullSafe
		}
	}
	return logical.JoinKey{}, false
}
