package joinselect

import (
	"fmt"
	"math/big"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
)

func broadcastBySize(s *selection) bool {
	const rule = "broadcast-size"
	if s.UnhashableKeys {
		return s.fail(rule, cannotHash)
	}
	return s.buildSmallSide(rule, BroadcastHashJoin, s.mayBroadcast, s.smaller())
}

// buildSmallSide builds a side that is within the broadcast threshold.
func (s *selection) buildSmallSide(rule string, strategy Strategy, mayBuild func(Side) bool, preferred Side) bool {
	if s.threshold(Left) < 0 && s.threshold(Right) < 0 {
		return s.fail(rule, "broadcasting by size is off, as the threshold is negative")
	}
	verdict := func(side Side) (bool, string) {
		size, limit := s.input(side).Bytes, big.NewInt(s.threshold(side))
		switch {
		case !mayBuild(side):
			return false, s.cannotBuild(side)
		case limit.Sign() < 0:
			return false, s.sized(side) + " is not broadcast, as its threshold is negative"
		case size.Sign() < 0:
			return false, s.sized(side) + " has no valid size"
		case size.Cmp(limit) > 0:
			return false, s.sized(side) + " is over the threshold of " + bytesize.FormatBig(limit)
		case strategy == BroadcastHashJoin && s.demotion(side) != "":
			return false, s.demotion(side)
		}
		return true, s.sized(side) + " is within the threshold of " + bytesize.FormatBig(limit)
	}
	return s.buildQualifyingSide(rule, strategy, preferred, verdict)
}

// buildQualifyingSide asks verdict about each side, and passes if one qualifies.
func (s *selection) buildQualifyingSide(rule string, strategy Strategy, preferred Side, verdict func(Side) (bool, string)) bool {
	left, leftWhy := verdict(Left)
	right, rightWhy := verdict(Right)
	build, why := pick(left, right, preferred), rightWhy
	if build == Left {
		why = leftWhy
	}
	switch {
	case build == NoSide:
		return s.fail(rule, "%s; %s", leftWhy, rightWhy)
	case !left || !right:
	case build != s.smaller():
		why += "; both sides qualify, and this one suits " + s.Type.phrase()
	case s.Left.Bytes.Cmp(s.Right.Bytes) == 0:
		why += "; both sides qualify, and a tie goes to the right"
	default:
		why += "; both sides qualify, and this is the smaller"
	}
	return s.pass(rule, strategy, build, "%s", why)
}

func (s *selection) threshold(side Side) int64 {
	if s.measured[side] != nil && s.AdaptiveBroadcastThreshold != nil {
		return *s.AdaptiveBroadcastThreshold
	}
	return s.BroadcastThreshold
}

// sized names a side along with its size.
func (s *selection) sized(side Side) string {
	how := ""
	if s.measured[side] != nil {
		how = ", measured"
	}
	return fmt.Sprintf("the %s side (%s%s)", side, bytesize.FormatBig(s.input(side).Bytes), how)
}

func shuffledHashBySize(s *selection) bool {
	const rule = "shuffled-hash-size"
	switch {
	case s.UnhashableKeys:
		return s.fail(rule, cannotHash)
	case s.PreferSortMerge:
		return s.fail(rule, "spark.sql.join.preferSortMergeJoin is true")
	}
	factor := s.ShuffledHashFactor
	if !s.features.HashFactorSetting {
		factor = 3
	}
	// Spark multiplies these as longs, so the product may wrap round.
	limit := big.NewInt(s.BroadcastThreshold * s.ShufflePartitions)
	bound := fmt.Sprintf("threshold × %d partitions = %s", s.ShufflePartitions, bytesize.FormatBig(limit))
	return s.buildQualifyingSide(rule, ShuffledHashJoin, s.smaller(), func(side Side) (bool, string) {
		size := s.input(side).Bytes
		switch {
		case !s.mayHashPartitions(side):
			return false, s.cannotBuild(side)
		case !s.features.HashUnorderableKeysOnEitherSide && s.UnorderableKeys && side == Left:
			return false, "keys that cannot be ordered always build the right side"
		case size.Cmp(limit) >= 0:
			return false, s.sized(side) + " is not under " + bound
		case new(big.Int).Mul(size, big.NewInt(factor)).Cmp(s.input(side.Other()).Bytes) > 0:
			return false, fmt.Sprintf("%s is more than 1/%d of the other", s.sized(side), factor)
		}
		return true, fmt.Sprintf("%s is under %s, and at most 1/%d of the other", s.sized(side), bound, factor)
	})
}

func shuffledHashForUnorderableKeys(s *selection) bool {
	if !s.UnorderableKeys || s.UnhashableKeys {
		return false
	}
	return s.pass("unorderable-keys", ShuffledHashJoin, Right, "the keys cannot be ordered, so they are hashed whatever the sizes")
}

func sortMerge(s *selection) bool {
	const rule = "sort-merge"
	if obstacle := s.cannotMerge(); obstacle != "" {
		return s.fail(rule, "%s", obstacle)
	}
	return s.pass(rule, SortMergeJoin, NoSide, "the keys can be ordered")
}
