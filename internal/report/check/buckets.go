package check

import (
	"cmp"
	"fmt"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// unusedBuckets leaves alone a table that is joined on other columns, as buckets cannot suit every join.
func unusedBuckets(s subject) (findings []finding.Finding) {
	for _, side := range observed.BothSides {
		input := s.Side(side)
		if input.UnusedBuckets == nil {
			continue
		}
		findings = append(findings, s.weighed(finding.Finding{
			Code: finding.BucketsUnused, Level: finding.Warning, Side: side,
			Message:  fmt.Sprintf("Spark shuffles %s, although it is joined on a column that it is bucketed by", input.Name),
			Evidence: []string{input.UnusedBuckets.Reason, "the shuffle has " + input.Size()},
			Figures:  map[string]float64{"rows": input.Rows.N, "bytes": input.Bytes.N},
			Fix:      cmp.Or(input.UnusedBuckets.Remedy, "join with = on the bucket columns as they are, and on nothing else"),
		}, s.bytesCost(input.Bytes))...)
	}
	return findings
}
