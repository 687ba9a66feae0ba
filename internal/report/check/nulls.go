package check

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// notableNullShare leaves alone the few NULLs that most foreign keys have.
const notableNullShare = 0.1

func nullKeys(s subject) (findings []finding.Finding) {
	if s.Decision.NullAware {
		return nil
	}
	for _, side := range observed.BothSides {
		input := s.Side(side)
		nulls, all, level, fate := input.Nulls, input.Rows, finding.Info, "they come out unmatched"
		if nulls.Dropped {
			all, fate = all.Plus(nulls.Rows), "Spark drops them before the join, without a word"
		} else if input.Shuffled {
			level, fate = finding.Warning, "Spark still shuffles them, all to one task"
		} else if s.IsPartitioned() {
			level, fate = finding.Warning, "they need no shuffle here, but all lie in one task's partition"
		}
		if nulls.Rows.N == 0 || nulls.Rows.N < notableNullShare*all.N || nulls.Meant {
			continue
		}
		findings = append(findings, s.weighed(finding.Finding{
			Code: finding.NullKeys, Level: level, Side: side,
			Message:  fmt.Sprintf("%s of the rows of %s have a NULL key, and can never match", percent(nulls.Rows.N, all.N), input.Name),
			Evidence: []string{fmt.Sprintf("%s of %s rows", nulls.Rows, all), fate},
			Figures:  map[string]float64{"null_rows": nulls.Rows.N, "rows": all.N},
			Fix:      s.nullKeysFix(side),
		}, s.taskCost(input, nulls.Rows))...)
	}
	return findings
}

// nullKeysFix offers <=> only where it adds some pairs, and no more than the larger side has rows.
func (s subject) nullKeysFix(side joinselect.Side) string {
	fix := "if they are not wanted, say so with IS NOT NULL"
	if s.keepsUnmatched(side) {
		fix = "join only the rows whose key IS NOT NULL, and UNION ALL the others back"
		if !s.IsPartitioned() {
			fix = "nothing, if they are meant to come out unmatched"
		}
	} else if s.Type == joinselect.Inner || s.Type == joinselect.Cross {
		fix += "; if they are, keep them with an outer join"
	}
	most := 0.0
	for _, input := range s.Sides {
		if most = max(most, input.Rows.N); input.Nulls.Dropped {
			most = max(most, input.Rows.N+input.Nulls.Rows.N)
		}
	}
	switch {
	case !s.NullPairs.IsMeasured() || s.NullPairs.N == 0:
		return fix
	case s.NullPairs.N > most:
		return fmt.Sprintf("%s. Do not let NULL match NULL: that would pair each such row with each on the other side, which makes %s more pairs", fix, s.NullPairs)
	}
	return fmt.Sprintf("%s. If NULL should match NULL, use <=>, which adds %s pairs to the %s that match now", fix, s.NullPairs, s.Pairs)
}

func (s subject) keepsUnmatched(side joinselect.Side) bool {
	if side == joinselect.Right {
		return s.Type == joinselect.RightOuter || s.Type == joinselect.FullOuter
	}
	return slices.Contains([]joinselect.JoinType{joinselect.LeftOuter, joinselect.FullOuter, joinselect.LeftAnti, joinselect.ExistenceJoin}, s.Type)
}

func notInNull(s subject) []finding.Finding {
	if s.NotIn == nil || s.NotIn.NullRows == 0 {
		return nil
	}
	message := "the subquery holds a NULL, so NOT IN is true for no row at all"
	if s.NotIn.Correlated {
		message = "the subquery holds a NULL, so NOT IN is true for none of the outer rows that it is correlated with"
	}
	return []finding.Finding{{
		Code: finding.NotInNull, Level: finding.Error, Message: message,
		Evidence: []string{fmt.Sprintf("NULL is in %s of its %s rows", observed.Spell(s.NotIn.NullRows), s.Sides[1].Rows)},
		Figures:  map[string]float64{"null_rows": float64(s.NotIn.NullRows)},
		Fix:      s.notInFix(),
	}}
}

// notInFix tells the two usual ways apart by the outer rows that are NULL, if those were counted.
func (s subject) notInFix() string {
	const fix = "add IS NOT NULL to the subquery"
	outer := &s.Sides[0]
	if !s.Decision.NullAware || outer.Rows.Basis != observed.Counted {
		return fix + ", or write NOT EXISTS, which also keeps the outer rows that are NULL; either changes the rows"
	}
	nulls := outer.Nulls.Rows
	if s.NotIn.NullRows == s.Sides[1].Rows.Int() { // even NULL is NOT IN an empty list
		nulls.N = 0
	}
	kept := observed.Spell(outer.Rows.Int() - nulls.Int() - s.NotIn.Matched)
	if nulls.N == 0 {
		return fmt.Sprintf("%s, or write NOT EXISTS; either changes the rows, from none to %s of %s", fix, kept, outer.Rows)
	}
	return fmt.Sprintf("%s, which changes the rows from none to %s of %s; NOT EXISTS would also keep the %s outer rows that are NULL", fix, kept, outer.Rows, nulls)
}
