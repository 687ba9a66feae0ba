package check

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

const (
	// fewRows is the size of a side, such as a table of bands, that costs each row of the other no more than a long CASE.
	fewRows = 100
	// ruinousPairs is where a job takes hours.
	ruinousPairs = 1e11
)

func levelOfPairs(pairs observed.Amount) finding.Level {
	if pairs.N >= ruinousPairs {
		return finding.Error
	}
	return finding.Warning
}

func (s subject) comparesAllPairs() bool {
	return s.Uses(joinselect.BroadcastNestedLoopJoin, joinselect.CartesianProduct)
}

func nestedLoop(s subject) []finding.Finding {
	left, right := &s.Sides[0], &s.Sides[1]
	if !s.comparesAllPairs() || left.Single || right.Single {
		return nil
	}
	f := finding.Finding{Code: finding.NestedLoop, Message: fmt.Sprintf("Spark compares every pair of rows, in a %s", s.Decision.Strategy)}
	cause, fix := s.whyNoEquality()
	pairs := left.Rows.Times(right.Rows)
	f.Level, f.Evidence, f.Fix = levelOfPairs(pairs), []string{cause}, fix
	if pairs.IsKnown() {
		f.Figures = map[string]float64{"pairs": pairs.N}
		f.Evidence = append(f.Evidence, fmt.Sprintf("%s × %s rows = %s pairs", left.Rows, right.Rows, pairs))
	}
	weight, meant := s.pairsCost(pairs), s.Type == joinselect.Cross && s.Residual == "" && !s.HasKeys
	switch {
	case s.hasSideOfAtMost(1), meant && weight.isSmall():
		return nil
	case s.HasKeys && s.Hint != nil:
		f.Remedy.Drop = s.Hint.Pos
	case !meant && s.Residual == "", !s.hasSideOfAtMost(fewRows):
	case meant, s.Obstacle.Kind == observed.Range && max(left.Rows.N, right.Rows.N) > fewRows: // two small sides may both be samples
		return nil
	default:
		f.Level, f.Evidence = finding.Info, append(f.Evidence, "this costs little, as one side has few rows")
	}
	return s.weighed(f, weight)
}

func (s subject) hasSideOfAtMost(rows float64) bool {
	left, right := s.Sides[0].Rows, s.Sides[1].Rows
	return left.IsKnown() && left.N <= rows || right.IsKnown() && right.N <= rows
}

// whyNoEquality names the predicate that relates the sides without being a key.
func (s subject) whyNoEquality() (cause, fix string) {
	switch term := s.Obstacle.Text; {
	case s.HasKeys && s.Hint != nil:
		return "the join has an equality, but " + s.Hint.Text + " sets it aside", "remove the hint"
	case s.HasKeys:
		return "the join has an equality, but its keys can be neither sorted nor broadcast", "join on keys of a plain type"
	case s.NotIn != nil:
		return "NOT IN must match a NULL with every row, which is no equality here", "write NOT EXISTS if no NULL can occur"
	case s.Obstacle.Kind == observed.Alternatives:
		return term + " is an OR, and Spark takes keys only from an AND of equalities",
			"join once for each alternative, excluding the earlier ones, and UNION ALL the results"
	case s.Obstacle.Kind == observed.Range:
		return term + " is a range, not an equality",
			"add an equality on a coarse bucket of the values, such as the day, with each interval exploded into its buckets"
	case s.Obstacle.Kind == observed.MixedEquality:
		return term + " uses both sides in one operand", "rearrange it so that each operand uses one side"
	case s.Obstacle.Kind == observed.OtherTerm:
		return term + " is not an equality", "add an equality that the predicate implies, on an expression of each side"
	case s.Type == joinselect.Cross:
		return "it is a CROSS JOIN", "filter or aggregate a side first, or add the condition that relates the two"
	}
	return "no predicate relates the two sides", "add the missing condition, or write CROSS JOIN if every pair is meant"
}

// exceedsInputs reports whether so many pairs need repeats on both sides.
// With unique keys on either, a join yields no more rows than it takes.
func (s subject) exceedsInputs(pairs observed.Amount) bool {
	inputs := s.Sides[0].Rows.Plus(s.Sides[1].Rows)
	return pairs.IsKnown() && inputs.IsKnown() && pairs.N > 2*inputs.N
}

func rowExplosion(s subject) []finding.Finding {
	if !s.HasKeys || !observed.YieldsPairs(s.Type) || s.Matches == nil || s.Pairs.IsKnown() && !s.exceedsInputs(s.Pairs) {
		return nil
	}
	rows := s.Matches()
	if !s.exceedsInputs(rows) {
		return s.coarseKey()
	}
	f := finding.Finding{
		Code: finding.RowExplosion, Level: levelOfPairs(rows), Evidence: s.repeatsOfKeys(),
		Message: fmt.Sprintf("both sides repeat their keys, so the join yields %s rows", rows),
		Figures: map[string]float64{"rows": rows.N, "pairs": max(s.Pairs.N, rows.N), "left_rows": s.Sides[0].Rows.N, "right_rows": s.Sides[1].Rows.N},
		Fix:     "add the missing key column, or aggregate one side to a row for each key first; to test only for a match, use a semi join",
	}
	if s.Residual != "" && s.Pairs.IsKnown() {
		f.Evidence = append(f.Evidence, fmt.Sprintf("%s pairs are tested against %s", s.Pairs, s.Residual))
	}
	return s.weighed(f, s.rowsCost(rows))
}

// coarseKey finds a join that yields few rows, but whose key leaves so many pairs to test that it is a nested loop in all but name.
func (s subject) coarseKey() []finding.Finding {
	const manyTests, manyFloors = 1000, 100
	inputs := s.Sides[0].Rows.Plus(s.Sides[1].Rows)
	if s.comparesAllPairs() || s.Pairs.N < manyTests*inputs.N || s.Pairs.N < manyFloors*s.floors.Pairs || !s.Pairs.IsMeasured() {
		return nil
	}
	return []finding.Finding{{
		Code: finding.NestedLoop, Level: levelOfPairs(s.Pairs),
		Message:  fmt.Sprintf("Spark compares every pair of rows that share a key, which makes %s pairs", s.Pairs),
		Evidence: append(s.repeatsOfKeys(), "each pair is tested against "+s.Residual),
		Figures:  map[string]float64{"pairs": s.Pairs.N},
		Fix:      "add an equality that the rest of the condition implies, such as one on a coarse bucket of a range",
	}}
}

func (s subject) repeatsOfKeys() (evidence []string) {
	for _, side := range s.Sides {
		fact := fmt.Sprintf("%s has %s rows", side.Name, side.Rows)
		if side.Rows.Basis == observed.Counted && side.DistinctKeys == 1 {
			fact += " with one key"
		} else if side.Rows.Basis == observed.Counted && side.DistinctKeys > 1 {
			fact += fmt.Sprintf(" with %s keys", observed.Spell(side.DistinctKeys))
		}
		evidence = append(evidence, fact)
	}
	if worst := s.Worst; worst != nil {
		evidence = append(evidence, fmt.Sprintf("the key %s alone makes %s × %s pairs", worst.Key,
			observed.Amount{N: float64(worst.Left), Basis: s.Sides[0].Rows.Basis}, observed.Amount{N: float64(worst.Right), Basis: s.Sides[1].Rows.Basis}))
	}
	return evidence
}
