// Package check turns the record of a join into findings.
package check

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// checks lists what is asked of each join.
var checks = []func(subject) []finding.Finding{
	notInNull,
	keyCasts,
	duplicateKeys,
	nestedLoop,
	rowExplosion,
	underestimatedBroadcast,
	missedBroadcast,
	unusedBuckets,
	unprunedMerge,
	skew,
	nullKeys,
}

// subject is one join under examination.
type subject struct {
	*observed.Join
	floors Floors
}

// Join returns the findings on a join, which have yet to be given their places.
func Join(join *observed.Join, floors Floors) (findings []finding.Finding) {
	for _, check := range checks {
		findings = slices.Concat(findings, check(subject{join, floors}))
	}
	return findings
}

func percent(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/whole) }

func approximate(n *big.Int) float64 {
	f, _ := new(big.Float).SetInt(n).Float64()
	return min(f, 1e300)
}
