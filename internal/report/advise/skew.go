package advise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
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
		if s.actual(side).isSkewed(s.partitions(), s.settings.SkewFactor) {
			findings = append(findings, s.skewOf(side))
		}
	}
	return findings
}

// isSkewed goes by rows, as a task's time does. The rows of one key may compress so well that Spark sees no skew in them.
func (m *sideMeasurement) isSkewed(partitions int64, factor float64) bool {
	if len(m.HotKeys) == 0 || m.HotKeys[0].Rows < fewestHotRows || partitions == 1 {
		return false
	}
	hottest, others := m.HotKeys[0], m.Rows
	// The hot keys can fill under half of the partitions and leave the median one alone.
	for _, key := range m.HotKeys[:min(int64(len(m.HotKeys)), (partitions-1)/2)] {
		others -= key.Rows
	}
	usualKey, usualTask := float64(m.Rows)/float64(m.distinctKeys), float64(others)/float64(partitions)
	standsOut := hottest.Share >= dominantShare || float64(hottest.Rows) >= factor*usualKey
	return standsOut && float64(hottest.Rows)+usualTask > factor*usualTask
}

// partitions counts the tasks of a partitioned join.
func (s *subject) partitions() int64 {
	for _, side := range bothSides {
		if shuffle := s.move(side).Last(); shuffle != nil {
			return shuffle.Count
		}
	}
	return cmp.Or(s.moves.Inputs[0].From.Output.Partitions(), s.settings.Partitions())
}

func (s *subject) skewOf(side joinselect.Side) Finding {
	m := s.actual(side)
	var keys []string
	for _, key := range m.HotKeys {
		keys = append(keys, fmt.Sprintf("%s (%s rows, %s)", key.Key, count(key.Rows), percent(key.Rows, m.Rows)))
	}
	f := Finding{
		Code: "skew", Level: Warning, HotKeys: m.HotKeys,
		Message:  fmt.Sprintf("one key has %s of the rows of %s, and one task will get them all", percent(m.HotKeys[0].Rows, m.Rows), s.name(side)),
		Evidence: []string{"hottest keys: " + strings.Join(keys, ", ")},
		Fix:      "join the hot keys apart with a broadcast and UNION ALL the rest, or salt the key",
	}
	outcome := s.forecast.outcomeOf(s.Join)
	if output, err := s.partitionsOf(side, outcome); err != nil {
		f.Evidence = append(f.Evidence, "the partitions could not be measured: "+err.Error())
	} else {
		largest, median := slices.Max(output.Partitions), output.Median()
		f.Figures = map[string]float64{"largest_partition_bytes": float64(largest), "median_partition_bytes": float64(median)}
		f.Evidence = append(f.Evidence, fmt.Sprintf("by Spark's hash the largest of %d partitions is %s compressed, and the median %s",
			len(output.Partitions), bytesize.Format(largest), bytesize.Format(median)))
	}
	verdict, relieved := s.skewHandling(side, outcome)
	if f.Evidence = slices.Concat(f.Evidence, []string{verdict}, outcome.Doubts); relieved {
		f.Level = Info
	}
	// A broadcast needs no shuffle, which is worth a table some times over the threshold.
	const affordable = 10
	if other := side.Other(); s.actual(other).Bytes <= affordable*s.settings.BroadcastThreshold && s.mayBroadcast(other) && obeyedHint(s.Join) == nil {
		f.Fix = fmt.Sprintf("broadcast %s, which is %s, so that no task needs all the rows of a key", s.name(other), bytesize.Format(s.actual(other).Bytes))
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

// skewHandling says what adaptive execution does about a hot key's partition.
func (s *subject) skewHandling(side joinselect.Side, outcome *adaptive.Outcome) (verdict string, relieved bool) {
	const notSplit = "Spark would not split it: "
	switch skew := sideOf(outcome, side).Skew; {
	case !s.settings.Features().Adaptive:
		return notSplit + s.settings.Features().Version + " has no skew handling", false
	case !s.settings.Adaptive:
		return notSplit + "spark.sql.adaptive.enabled is false", false
	case outcome.Gone:
		return "Spark would not need to split it, as " + outcome.Reason, true
	case outcome.Final.Strategy == joinselect.BroadcastHashJoin:
		return "Spark would not need to split it, as adaptive execution turns the join into a broadcast", true
	case skew.IsSplit():
		return "Spark would split it", true
	case skew.Obstacle != "":
		return notSplit + skew.Obstacle, false
	case len(s.shuffled()) < len(bothSides):
		return notSplit + "both sides must come straight out of the join's own shuffles", false
	}
	return "whether Spark would split it is not known", false
}
