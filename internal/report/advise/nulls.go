package advise

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// dropsNullKeys reports whether Spark filters a side's NULL keys out before the join. Tenon's plan leaves them to the join.
func dropsNullKeys(join *physical.Join, side joinselect.Side, settings *conf.Settings) bool {
	if !settings.ConstraintPropagation || join.Decision.NullAware {
		return false
	}
	switch join.Type {
	case joinselect.Inner, joinselect.Cross, joinselect.LeftSemi:
		return true
	case joinselect.LeftOuter, joinselect.LeftAnti:
		return side == joinselect.Right
	}
	return join.Type == joinselect.RightOuter && side == joinselect.Left
}

// userDropsNulls reports whether the query as written tests each of a side's keys with IS NOT NULL.
func (s *subject) userDropsNulls(side joinselect.Side) bool {
	tested := logical.NewColumnSet()
	logical.Visit(s.q.Written.Root, func(n logical.Node) {
		for _, term := range logical.Conjuncts(logical.AllOf(logical.Exprs(n)...)) {
			if call, ok := logical.AsCall(term, logical.IsNotNull); ok {
				tested.Add(logical.ColumnsIn(call)...)
			}
		}
	})
	return !slices.ContainsFunc(s.Keys, func(key logical.JoinKey) bool { return !tested.Covers(onSide(side, key.Left, key.Right)) })
}

func (s *subject) notIn() *observed.NotIn {
	if s.LogicalJoin().Origin.Construct != "NOT IN" {
		return nil
	}
	notIn := &observed.NotIn{}
	if _, notIn.Correlated = notInValues(s.Join); s.measured != nil {
		notIn.NullRows, notIn.Matched = s.measured.poisonRows, s.measured.left.matchedRows
	}
	return notIn
}

// notInValues returns what a NOT IN's subquery yields, from the join's "a = b OR isnull(a = b)" terms,
// and whether there is more to the condition.
func notInValues(join *physical.Join) (values []logical.Expr, correlated bool) {
	if join.LogicalJoin().Origin.Construct != "NOT IN" || join.Type != joinselect.LeftAnti && join.Type != joinselect.ExistenceJoin {
		return nil, false
	}
	for _, term := range logical.Conjuncts(join.Condition) {
		or, ok := logical.AsCall(term, logical.Or)
		if !ok || !logical.SameExpr(or.Args[1], logical.Test(logical.IsNull, or.Args[0])) {
			correlated = true
			continue
		}
		for _, operand := range logical.Operands(or.Args[0]) {
			if logical.UsesColumns(operand) && logical.Evaluable(operand, join.LogicalJoin().Right) {
				values = append(values, operand)
			}
		}
	}
	return values, correlated
}

func poisonTest(join *physical.Join) logical.Expr {
	values, _ := notInValues(join)
	for i, value := range values {
		values[i] = logical.Test(logical.IsNull, value)
	}
	return logical.AllOf(values...)
}
