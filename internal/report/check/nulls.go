package check

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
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
			Fix:      "use <=> if NULL should match NULL; otherwise filter them with IS NOT NULL, and UNION ALL them back if the result needs them",
		}, s.taskCost(input, nulls.Rows))...)
	}
	return findings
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
		Fix:      "add IS NOT NULL to the subquery, or write NOT EXISTS; either changes the rows",
	}}
}
