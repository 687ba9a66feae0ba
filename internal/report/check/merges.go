package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

const (
	// smallPart is the most rows that a source has for each of the target's, if it is to be taken for an increment.
	smallPart = 0.1
	// mostLeft is the share of the target past which a restriction is not worth its upkeep.
	mostLeft = 0.5
)

func unprunedMerge(s subject) []finding.Finding {
	target := s.Unpruned
	if target == nil {
		return nil
	}
	rows, source, restrictions := s.Side(target.Side).Rows, s.Side(target.Side.Other()), target.Restrictions()
	at := slices.IndexFunc(restrictions, func(r observed.Restriction) bool {
		// A sample may have few of the partitions that all the source's rows touch.
		isIncrement := source.Rows.N <= smallPart*rows.N
		return r.Left.N <= mostLeft && (isIncrement || r.Left.IsKnown() && source.Rows.Basis == observed.Counted)
	})
	if at < 0 {
		return nil
	}
	best, layout := restrictions[at], "it has several files, and the condition lets none be skipped"
	if len(target.PartitionedBy) > 0 {
		layout = fmt.Sprintf("it is partitioned by %s, and the condition compares none of that with a constant", strings.Join(target.PartitionedBy, ", "))
	}
	f := finding.Finding{
		Code: finding.MergeUnpruned, Level: finding.Warning, Side: target.Side,
		Message:  fmt.Sprintf("the MERGE reads all %s of %s, for a source of %s rows", target.Bytes.Size(), target.Name, source.Rows),
		Evidence: []string{layout},
		Figures:  map[string]float64{"bytes": target.Bytes.N, "rows": rows.N, "source_rows": source.Rows.N},
		Fix: fmt.Sprintf("bound %s by constants in ON, but only if a key never moves between partitions: "+
			"a row outside the bounds is not matched, which changes the rows", best.Column),
	}
	if best.Implied {
		f.Fix = fmt.Sprintf("find the source's values for %s first, and add them to ON as constants; that keeps the rows, as ON equates the two", best.Column)
	}
	if best.Predicate != "" {
		left := "less of the target"
		if best.Left.IsKnown() {
			left, f.Figures["share_left"] = percent(best.Left.N, 1)+" of the target", best.Left.N
		}
		whose := "these rows"
		if source.Rows.Basis == observed.Scaled {
			whose = "the sample's rows"
		}
		f.Evidence = append(f.Evidence, fmt.Sprintf("for %s, %s loses no match and leaves %s", whose, best.Predicate, left))
	}
	return s.weighed(f, s.bytesCost(target.Bytes))
}
