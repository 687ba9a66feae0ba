package advise

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/joinselect"
)

// notableNullShare leaves alone the few NULLs that most foreign keys have.
const notableNullShare = 0.1

func nullKeys(s *subject) []Finding {
	if s.measured == nil || s.Decision.NullAware {
		return nil
	}
	var findings []Finding
	for _, side := range bothSides {
		m := s.actual(side)
		all, level, fate := m.Rows, Info, "they come out unmatched"
		if m.dropsNulls {
			all, fate = all+m.nullRows, "Spark drops them before the join, without a word"
		} else if slices.Contains(s.shuffled(), side) {
			level, fate = Warning, "Spark still shuffles them, all to one task"
		} else if s.isPartitioned() {
			level, fate = Warning, "they need no shuffle here, but all lie in one task's partition"
		}
		if m.nullRows > 0 && float64(m.nullRows) >= notableNullShare*float64(all) && !s.userDropsNulls(side) {
			findings = append(findings, Finding{
				Code: "null-keys", Level: level,
				Message:  fmt.Sprintf("%s of the rows of %s have a NULL key, and can never match", percent(m.nullRows, all), s.name(side)),
				Evidence: []string{fmt.Sprintf("%s of %s rows", count(m.nullRows), count(all)), fate},
				Figures:  map[string]float64{"null_rows": float64(m.nullRows), "rows": float64(all)},
				Fix:      "use <=> if NULL should match NULL; otherwise filter them with IS NOT NULL, and UNION ALL them back if the result needs them",
			})
		}
	}
	return findings
}

func notInNull(s *subject) []Finding {
	if s.measured == nil || s.measured.poisonRows == 0 {
		return nil
	}
	message := "the subquery holds a NULL, so NOT IN is true for no row at all"
	if _, correlated := notInValues(s.Join); correlated {
		message = "the subquery holds a NULL, so NOT IN is true for none of the outer rows that it is correlated with"
	}
	return []Finding{{
		Code: "not-in-null", Level: Error, Message: message,
		Evidence: []string{fmt.Sprintf("NULL is in %s of its %s rows", count(s.measured.poisonRows), count(s.measured.right.Rows))},
		Figures:  map[string]float64{"null_rows": float64(s.measured.poisonRows)},
		Fix:      "add IS NOT NULL to the subquery, or write NOT EXISTS; either changes the rows",
	}}
}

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
	logical.Visit(s.written, func(n logical.Node) {
		for _, term := range logical.Conjuncts(logical.AllOf(logical.Exprs(n)...)) {
			if call, ok := logical.AsCall(term, logical.IsNotNull); ok {
				tested.Add(logical.ColumnsIn(call)...)
			}
		}
	})
	return !slices.ContainsFunc(s.Keys, func(key logical.JoinKey) bool { return !tested.Covers(onSide(side, key.Left, key.Right)) })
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
