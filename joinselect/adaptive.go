package joinselect

import (
	"cmp"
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
	// FilledShare is the share of its shuffle partitions that hold rows. Zero means that it is not known.
	FilledShare float64
	// Regrouped says that an aggregate stands between the shuffle and the join, so that only Bytes counts.
	Regrouped bool
}

// Reconsider selects again for a join that was planned with a shuffle, now that the true size of one
// or both inputs is known; a nil Measurement leaves that side at its estimate. It reports whether the
// strategy or the build side changes, and returns the planned decision if not.
//
// Only the rules of Spark 3.5 and later re-plan, and only with Settings.Adaptive.
func Reconsider(planned Decision, facts Facts, settings Settings, left, right *Measurement) (Decision, bool) {
	shuffled := planned.Strategy == SortMergeJoin || planned.Strategy == ShuffledHashJoin
	if settings.Rules == Auto || !features.Of(settings.Rules).Adaptive || !settings.Adaptive || !shuffled {
		return planned, false
	}
	revised := DecideMeasured(facts, settings, left, right)
	if revised.Strategy == planned.Strategy && revised.Build == planned.Build {
		return planned, false
	}
	return revised, true
}

// DecideMeasured is [Decide] as adaptive execution repeats it, with the measurements that it has so far, which may be nil.
func DecideMeasured(facts Facts, settings Settings, left, right *Measurement) Decision {
	s := newSelection(facts, settings)
	s.measured[Left], s.measured[Right] = left, right
	for _, side := range bothSides {
		if m := s.measured[side]; m != nil {
			s.input(side).Bytes = big.NewInt(m.Bytes)
		}
	}
	return s.run()
}

// shuffleOf returns the measurement of a side that comes straight out of a shuffle, or nil.
func (s *selection) shuffleOf(side Side) *Measurement {
	if m := s.measured[side]; m != nil && !m.Regrouped {
		return m
	}
	return nil
}

// demotion says why a side is not broadcast however small it is, or returns "". Most tasks of
// a shuffled join end at once if the side that decides whether there are rows has none for them.
func (s *selection) demotion(side Side) string {
	sparse := func(side Side) bool {
		m := s.shuffleOf(side)
		return m != nil && m.FilledShare > 0 && m.FilledShare < s.NonEmptyPartitionRatio
	}
	deciding := side
	if s.Type == LeftOuter || s.Type == RightOuter || s.Type == LeftAnti {
		deciding = side.Other()
	}
	if s.shuffleOf(side) == nil || s.input(side).Hint != NoHint || !sparse(deciding) || deciding != side && sparse(side) {
		return ""
	}
	return fmt.Sprintf("%s is not broadcast, as only %.3g%% of the %s side's partitions have rows", s.sized(side), 100*s.measured[deciding].FilledShare, deciding)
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
		switch m := s.shuffleOf(side); {
		case !s.mayHashPartitions(side):
			return false, s.cannotBuild(side)
		case m == nil:
			return false, fmt.Sprintf("the partitions of the %s side are not measured", side)
		case s.input(side).Hint != NoHint:
			return false, fmt.Sprintf("the %s side has a hint", side)
		case cmp.Or(m.LargestPartition, m.Bytes/max(s.ShufflePartitions, 1)) > s.LocalMapThreshold:
			return false, fmt.Sprintf("%s has a partition over %s", s.sized(side), limit)
		}
		return true, fmt.Sprintf("every partition of %s is within %s", s.sized(side), limit)
	})
}
