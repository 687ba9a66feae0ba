package advise

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/joinselect"
)

const (
	// fewestHotRows is the size under which no key holds a task up.
	fewestHotRows = 100
	// dominantShare makes a key hot even if the others are as common.
	dominantShare = 0.2
)

func skew(s *subject) []Finding {
	if s.measured == nil || !s.isPartitioned() {
		return nil
	}
	var findings []Finding
	for _, side := range bothSides {
		m := s.actual(side)
		if len(m.HotKeys) == 0 {
			continue
		}
		largest, median := m.partitionSizes(s.settings.ShufflePartitions)
		hottest, usualRows := m.HotKeys[0], float64(m.Rows)/float64(m.distinctKeys)
		standsOut := hottest.Share >= dominantShare || float64(hottest.Rows) >= s.settings.SkewFactor*usualRows
		if hottest.Rows >= fewestHotRows && standsOut && float64(largest) > s.settings.SkewFactor*float64(median) {
			findings = append(findings, s.skewOf(side, largest, median))
		}
	}
	return findings
}

func (s *subject) skewOf(side joinselect.Side, largest, median int64) Finding {
	m := s.actual(side)
	var keys []string
	for _, key := range m.HotKeys {
		keys = append(keys, fmt.Sprintf("%s (%s rows, %s)", key.Key, count(key.Rows), percent(key.Rows, m.Rows)))
	}
	verdict, relieved := s.skewHandling(side, largest)
	f := Finding{
		Code: "skew", Level: Warning, HotKeys: m.HotKeys,
		Message: fmt.Sprintf("one key has %s of the rows of %s, and one task will get them all", percent(m.HotKeys[0].Rows, m.Rows), s.name(side)),
		Evidence: []string{
			"hottest keys: " + strings.Join(keys, ", "),
			fmt.Sprintf("by Spark's hash the largest of %d partitions is %s, and the median %s",
				s.settings.ShufflePartitions, bytesize.Format(largest), bytesize.Format(median)),
			verdict,
		},
		Figures: map[string]float64{"largest_partition_bytes": float64(largest), "median_partition_bytes": float64(median)},
		Fix:     "join the hot keys apart with a broadcast and UNION ALL the rest, or salt the key",
	}
	if relieved {
		f.Level = Info
	}
	// A broadcast needs no shuffle, which is worth a table some times over the threshold.
	const affordable = 10
	if other := side.Other(); s.actual(other).Bytes <= affordable*s.settings.BroadcastThreshold && s.mayBroadcast(other) && obeyedHint(s.Join) == nil {
		f.Fix = fmt.Sprintf("broadcast %s, which is %s, so that nothing is shuffled", s.name(other), bytesize.Format(s.actual(other).Bytes))
		f.remedy = remedy{add: joinselect.Broadcast, side: other}
	}
	return f
}

func (s *subject) mayBroadcast(side joinselect.Side) bool {
	facts := s.Facts
	facts.Left.Hint, facts.Right.Hint = joinselect.NoHint, joinselect.NoHint
	onSide(side, &facts.Left, &facts.Right).Hint = joinselect.Broadcast
	decision := joinselect.Decide(facts, s.settings.Settings)
	return decision.Strategy == joinselect.BroadcastHashJoin && decision.Build == side
}

// skewHandling says what adaptive execution does about a partition that is far over the median.
func (s *subject) skewHandling(side joinselect.Side, largest int64) (verdict string, relieved bool) {
	const notSplit = "Spark would not split it: "
	switch settings := s.settings; {
	case !settings.Features().Adaptive:
		return notSplit + settings.Features().Version + " has no skew handling", false
	case !settings.Adaptive:
		return notSplit + "spark.sql.adaptive.enabled is false", false
	case s.becomesBroadcast():
		return "Spark would not need to split it, as adaptive execution turns the join into a broadcast", true
	case !settings.SkewJoin:
		return notSplit + "spark.sql.adaptive.skewJoin.enabled is false", false
	case !maySplit(s.Type, side):
		return fmt.Sprintf("%sit cannot split the %s side of a join of type %s", notSplit, side, s.Type), false
	case largest <= settings.SkewThreshold:
		return notSplit + "it is not over spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes, " + bytesize.Format(settings.SkewThreshold), false
	}
	return "Spark would split it, unless that cost a later step another shuffle", true
}

// maySplit reports whether the other side can be copied to each piece, which its unmatched rows must not be.
func maySplit(joinType joinselect.JoinType, side joinselect.Side) bool {
	switch joinType {
	case joinselect.Inner, joinselect.Cross:
		return true
	case joinselect.LeftOuter, joinselect.LeftSemi, joinselect.LeftAnti:
		return side == joinselect.Left
	}
	return joinType == joinselect.RightOuter && side == joinselect.Right
}
