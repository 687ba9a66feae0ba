package advise

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

const (
	// manyPairs is where a CROSS JOIN that was asked for becomes worth a word.
	manyPairs = 1e8
	// ruinousPairs is where a job takes hours.
	ruinousPairs = 1e11
)

func levelOfPairs(pairs float64) Level {
	if pairs >= ruinousPairs {
		return Error
	}
	return Warning
}

func nestedLoop(s *subject) []Finding {
	if !s.uses(joinselect.BroadcastNestedLoopJoin, joinselect.CartesianProduct) || min(derive.MaxRows(s.LogicalJoin().Left), derive.MaxRows(s.LogicalJoin().Right)) <= 1 {
		return nil
	}
	f := Finding{Code: "nested-loop", Level: Warning, Message: fmt.Sprintf("Spark will compare every pair of rows, in a %s", s.Decision.Strategy)}
	var cause string
	cause, f.Fix = s.whyNoEquality()
	f.Evidence = []string{cause}
	pairs := 0.0
	if s.measured != nil {
		left, right := s.measured.left.Rows, s.measured.right.Rows
		if min(left, right) <= 1 {
			return nil
		}
		pairs = float64(left) * float64(right)
		f.Level, f.Figures = levelOfPairs(pairs), map[string]float64{"pairs": pairs}
		f.Evidence = append(f.Evidence, fmt.Sprintf("%s × %s rows = %s pairs", count(left), count(right), count(pairs)))
	}
	if s.Type == joinselect.Cross && s.Condition == nil && pairs < manyPairs {
		return nil
	}
	if hint := obeyedHint(s.Join); hint != nil && s.Facts.HasKeys {
		f.remedy.drop = hint.Pos
	}
	return []Finding{f}
}

// whyNoEquality finds the predicate that relates the sides without being a key.
func (s *subject) whyNoEquality() (cause, fix string) {
	if hint := obeyedHint(s.Join); hint != nil && s.Facts.HasKeys {
		return "the join has an equality, but " + hint.Text + " sets it aside", "remove the hint"
	}
	if s.Facts.HasKeys {
		return "the join has an equality, but its keys can be neither sorted nor broadcast", "join on keys of a plain type"
	}
	if s.LogicalJoin().Origin.Construct == "NOT IN" {
		return "NOT IN must match a NULL with every row, which is no equality here", "write NOT EXISTS if no NULL can occur"
	}
	for _, term := range logical.Conjuncts(s.Condition) {
		call, ok := term.(*logical.Call)
		if !ok || logical.Evaluable(term, s.LogicalJoin().Left) || logical.Evaluable(term, s.LogicalJoin().Right) {
			continue
		}
		text := expr.Format(term)
		switch call.Op {
		case logical.Or, logical.In:
			return text + " is an OR, and Spark takes keys only from an AND of equalities",
				"join once for each alternative, excluding the earlier ones, and UNION ALL the results"
		case logical.Less, logical.LessEqual, logical.Greater, logical.GreaterEqual:
			return text + " is a range, not an equality",
				"add an equality on a coarse bucket of the values, such as the day, with each interval exploded into its buckets"
		case logical.Equal, logical.NullSafe:
			return text + " uses both sides in one operand", "rearrange it so that each operand uses one side"
		}
		return text + " is not an equality", "add an equality that the predicate implies, on an expression of each side"
	}
	return "no predicate relates the two sides", "add the missing condition, or write CROSS JOIN if every pair is meant"
}

func rowExplosion(s *subject) []Finding {
	m := s.measured
	if m == nil || !yieldsPairs(s.Join) || len(s.Keys) == 0 {
		return nil
	}
	// With unique keys on either side a join yields no more rows than it takes, so this much needs repeats on both.
	if m.pairs <= 2*float64(m.left.Rows+m.right.Rows) {
		return nil
	}
	outcome := "yields " + count(m.pairs) + " rows"
	if s.Residual != nil {
		outcome = "tests " + count(m.pairs) + " pairs against " + expr.Format(s.Residual)
	}
	return []Finding{{
		Code: "row-explosion", Level: levelOfPairs(m.pairs), Message: "both sides repeat their keys, so the join " + outcome,
		Evidence: []string{
			fmt.Sprintf("%s has %s rows with %s keys", s.name(joinselect.Left), count(m.left.Rows), count(m.left.distinctKeys)),
			fmt.Sprintf("%s has %s rows with %s keys", s.name(joinselect.Right), count(m.right.Rows), count(m.right.distinctKeys)),
			fmt.Sprintf("the key %s alone makes %s × %s pairs", m.worst.key, count(m.worst.left), count(m.worst.right)),
		},
		Figures: map[string]float64{"pairs": m.pairs, "left_rows": float64(m.left.Rows), "right_rows": float64(m.right.Rows)},
		Fix:     "add the missing key column, or aggregate one side to a row for each key first; to test only for a match, use a semi join",
	}}
}
