package check

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

const (
	// fewestHotRows is the size under which no key holds a task up.
	fewestHotRows = 100
	// dominantShare makes a key hot even if the others are as common.
	dominantShare = 0.2
)

func skew(s subject) (findings []finding.Finding) {
	for _, side := range observed.BothSides {
		if input := s.Side(side); isSkewed(input, s.Settings.SkewFactor) {
			findings = append(findings, s.weighed(s.skewOf(side), s.taskCost(input, input.Tasks.Most))...)
		}
	}
	return findings
}

// isSkewed goes by rows, as a task's time does. The rows of one key may compress so well that Spark sees no skew in them.
func isSkewed(side *observed.Side, factor float64) bool {
	tasks := side.Tasks
	if tasks == nil || tasks.Most.N < fewestHotRows || tasks.Most.N <= factor*tasks.Usual.N {
		return false
	}
	if len(side.HotKeys) == 0 {
		return true
	}
	hottest := side.HotKeys[0]
	return hottest.Rows >= fewestHotRows && (hottest.Share >= dominantShare || hottest.Share*float64(side.DistinctKeys) >= factor)
}

// taskCost weighs some of a side's rows that one task gets, by their number or, if they are wide, by their bytes.
func (s subject) taskCost(side *observed.Side, rows observed.Amount) cost {
	if byBytes := s.bytesCost(observed.Count(side.Bytes.N * rows.N / max(side.Rows.N, 1))); !byBytes.isSmall() {
		return byBytes
	}
	return s.rowsCost(rows)
}

func (s subject) skewOf(side joinselect.Side) finding.Finding {
	input := s.Side(side)
	f := finding.Finding{
		Code: finding.Skew, Level: finding.Warning, Side: side, HotKeys: input.HotKeys,
		Figures: map[string]float64{"largest_task_rows": input.Tasks.Most.N, "median_task_rows": input.Tasks.Usual.N},
	}
	f.Message, f.Evidence = describeSkew(input)
	blurred := false
	if input.Tasks.Sizes != nil {
		if sizes, err := input.Tasks.Sizes(); err != nil {
			f.Evidence = append(f.Evidence, "the partitions could not be measured: "+err.Error())
		} else if blurred = input.Rows.Basis == observed.Scaled && sizes.Largest == sizes.Median; !blurred {
			f.Figures["largest_partition_bytes"], f.Figures["median_partition_bytes"] = float64(sizes.Largest), float64(sizes.Median)
			f.Evidence = append(f.Evidence, fmt.Sprintf("the largest of %d partitions is %s compressed, and the median %s",
				sizes.Count, bytesize.Format(sizes.Largest), bytesize.Format(sizes.Median)))
		}
	}
	outcome := s.Outcome()
	verdict, relieved := s.skewHandling(side, outcome, blurred)
	if f.Evidence = append(append(f.Evidence, verdict), outcome.Doubts...); relieved {
		f.Level = finding.Info
	}
	switch {
	case s.taskCost(input, input.Tasks.Most).isSmall():
		f.Fix = "nothing at this size; watch whether it grows"
	case relieved:
		f.Fix = "nothing, as long as adaptive execution deals with it"
	case len(input.HotKeys) > 0 && input.HotKeys[0].Key == "NULL" && input.Nulls.Rows.N > 0:
		f.Fix = s.nullKeysFix(side)
	default:
		f.Fix = "join the hot keys apart with a broadcast and UNION ALL the rest, or salt the key"
	}
	// A broadcast needs no shuffle, which is worth a table some times over the threshold.
	const affordable = 10
	if other := s.Side(side.Other()); s.mayBroadcast(side.Other()) && other.Bytes.N <= affordable*float64(s.Settings.BroadcastThreshold) {
		f.Fix = fmt.Sprintf("broadcast %s, which is %s, so that no task needs all the rows of a key", other.Name, other.Bytes.Size())
		f.Remedy = finding.Remedy{Add: joinselect.Broadcast, Side: side.Other()}
	}
	return f
}

func describeSkew(side *observed.Side) (message string, evidence []string) {
	if len(side.HotKeys) == 0 {
		message = fmt.Sprintf("one task gets %s of the rows of %s", percent(side.Tasks.Most.N, side.Rows.N), side.Name)
		usual := "the median task"
		if side.Tasks.Merged {
			usual = "a usual partition"
		}
		return message, append([]string{fmt.Sprintf("it has %s rows, and %s %s", side.Tasks.Most, usual, side.Tasks.Usual)}, side.Tasks.Evidence...)
	}
	var keys []string
	for _, key := range side.HotKeys {
		keys = append(keys, fmt.Sprintf("%s (%s rows, %s)", key.Key, observed.Amount{N: float64(key.Rows), Basis: side.Rows.Basis}, percent(key.Share, 1)))
	}
	message = fmt.Sprintf("one key has %s of the rows of %s, and one task gets them all", percent(side.HotKeys[0].Share, 1), side.Name)
	return message, append([]string{"hottest keys: " + strings.Join(keys, ", ")}, side.Tasks.Evidence...)
}

// skewHandling says what adaptive execution does about a hot key's partition.
// The sizes are blurred if a sample's partitions are too small to differ by more than chance.
func (s subject) skewHandling(side joinselect.Side, outcome *adaptive.Outcome, blurred bool) (verdict string, relieved bool) {
	const notSplit = "Spark does not split it: "
	switch skew := observed.OnSide(side, outcome.Sides[0], outcome.Sides[1]).Skew; {
	case !s.Settings.Features().Adaptive:
		return notSplit + s.Settings.Features().Version + " has no skew handling", false
	case !s.Settings.Adaptive:
		return notSplit + "spark.sql.adaptive.enabled is false", false
	case outcome.Gone:
		return "Spark need not split it, as " + outcome.Reason, true
	case outcome.Final.Strategy == joinselect.BroadcastHashJoin:
		return "Spark need not split it, as adaptive execution turns the join into a broadcast", true
	case skew.IsSplit():
		return "Spark splits it", true
	case blurred && skew.IsTooSmall():
		return "the sample is too small to show whether Spark splits it, which goes by compressed sizes", false
	case skew.Obstacle != "":
		return notSplit + skew.Obstacle, false
	case len(s.Shuffled()) < len(observed.BothSides):
		return notSplit + "both sides must come straight out of the join's own shuffles", false
	}
	return "whether Spark splits it is not known", false
}
