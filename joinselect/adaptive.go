package joinselect

import (
	"fmt"
	"math/big"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/features"
)

// Measurement is the true size of an input that has been read to its end.
type Measurement struct {
	Bytes int64
	// LargestPartition is the size of its largest shuffle partition. Zero means that Bytes is spread evenly.
	LargestPartition int64
}

// Reconsider selects again for a join that was planned with a shuffle, now that the true size of one
// or both inputs is known; a nil Measurement leaves that side at its estimate. It reports whether the
// strategy or the build side changes, and returns the planned decision if not.
//
// Only the Spark41 and Spark35 rules re-plan, and only with Settings.Adaptive.
func Reconsider(planned Decision, facts Facts, settings Settings, left, right *Measurement) (Decision, bool) {
	shuffled := planned.Strategy == SortMergeJoin || planned.Strategy == ShuffledHashJoin
	if settings.Rules == Auto || !features.Of(settings.Rules).Adaptive || !settings.Adaptive || !shuffled {
		return planned, false
	}
	s := newSelection(facts, settings)
	s.measured[Left], s.measured[Right] = left, right
	for _, side := range bothSides {
		if m := s.measured[side]; m != nil {
			s.input(side).Bytes = big.NewInt(m.Bytes)
		}
	}
	revised := s.run()
	if revised.Strategy == planned.Strategy && revised.Build == planned.Build {
		return planned, false
	}
	return revised, true
}

func shuffledHashByPartitionSize(s *selection) bool {
	const rule = "shuffled-hash-partitions"
	switch {
	case s.measured[Left] == nil && s.measured[Right] == nil, s.UnhashableKeys:
		return false
	case s.LocalMapThreshold < s.AdvisoryPartitionBytes:
		return s.fail(rule, "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold is under the advisory partition size")
	}
	limit := bytesize.Format(s.LocalMapThreshold)
	return s.buildQualifyingSide(rule, ShuffledHashJoin, s.smaller(), func(side Side) (bool, string) {
		switch m := s.measured[side]; {
		case !s.mayHashPartitions(side):
			return false, s.cannotBuild(side)
		case m == nil:
			return false, fmt.Sprintf("the %s side is not measured yet", side)
		case s.input(side).Hint != NoHint:
			return false, fmt.Sprintf("the %s side has a hint", side)
		case max(m.LargestPartition, m.Bytes/max(s.ShufflePartitions, 1)) > s.LocalMapThreshold:
			return false, fmt.Sprintf("%s has a partition over %s", s.sized(side), limit)
		}
		return true, fmt.Sprintf("every partition of %s is within %s", s.sized(side), limit)
	})
}
