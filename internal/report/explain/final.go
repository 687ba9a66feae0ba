package explain

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/joinselect"
)

// FinalJoin is a join that Spark would end with.
type FinalJoin struct {
	Selection
	BuildOrNull *string `json:"build"`
	// Join is the index in Report.Joins of the join that it started as.
	Join int `json:"join"`
}

// Adaptation is what Spark's adaptive execution would do with a join.
type Adaptation struct {
	// Final is nil if the join is gone from the plan.
	Final   *Selection `json:"final"`
	Changed bool       `json:"changed"`
	Reason  string     `json:"reason,omitempty"`
	// Left and Right are set for a side whose size Spark learns from a shuffle.
	Left  *ShuffleSize `json:"left,omitempty"`
	Right *ShuffleSize `json:"right,omitempty"`
	// Doubts tell what else may become of the join, and when.
	Doubts []string `json:"doubts,omitempty"`
}

// ShuffleSize is the output of a shuffle.
type ShuffleSize struct {
	Rows            int64 `json:"rows"`
	Bytes           int64 `json:"bytes"`
	CompressedBytes int64 `json:"compressed_bytes"`
	// SplitPartitions counts the skewed partitions that Spark splits. Skew tells of those, or of any that it leaves whole.
	SplitPartitions int    `json:"split_partitions,omitempty"`
	Skew            string `json:"skew,omitempty"`
}

func newAdaptation(joinType joinselect.JoinType, o *adaptive.Outcome) *Adaptation {
	a := &Adaptation{Changed: true, Reason: o.Reason, Left: newShuffleSize(o.Sides[0]), Right: newShuffleSize(o.Sides[1]), Doubts: o.Doubts}
	if !o.Gone {
		a.Final = new(NewSelection(joinType, o.Final))
		a.Changed = *a.Final != NewSelection(joinType, o.First)
	}
	return a
}

func newShuffleSize(side adaptive.Side) *ShuffleSize {
	if side.Output == nil {
		return nil
	}
	size := &ShuffleSize{Rows: side.Output.Rows, Bytes: side.Output.Bytes}
	for _, bytes := range side.Output.Partitions {
		size.CompressedBytes += bytes
	}
	if side.Skew.Partitions > 0 {
		size.Skew = side.Skew.String()
	}
	if side.Skew.IsSplit() {
		size.SplitPartitions = side.Skew.Partitions
	}
	return size
}

func finalJoins(joins []*Join) *[]FinalJoin {
	finals := []FinalJoin{}
	for i, j := range joins {
		final := FinalJoin{Selection: j.Selection, Join: i}
		if a := j.Adaptive; a != nil && a.Final == nil {
			continue
		} else if a != nil {
			final.Selection = *a.Final
		}
		if final.Build != "" {
			final.BuildOrNull = &final.Build
		}
		finals = append(finals, final)
	}
	return &finals
}

// Lines tell the adaptation in words, each with a label. There are none for a join that Spark does not think about again.
func (a *Adaptation) Lines() (lines [][2]string) {
	for i, size := range []*ShuffleSize{a.Left, a.Right} {
		if size == nil {
			continue
		}
		side := [...]string{"left", "right"}[i]
		lines = append(lines, [2]string{"spark", fmt.Sprintf("shuffles %s on the %s: %s, about %s compressed",
			countRows(float64(size.Rows)), side, bytesize.Format(size.Bytes), bytesize.Format(size.CompressedBytes))})
		if size.Skew != "" {
			lines = append(lines, [2]string{"skew", "on the " + side + ", " + size.Skew})
		}
	}
	switch {
	case a.Final == nil:
		lines = append(lines, [2]string{"final", "no join: " + a.Reason})
	case a.Changed:
		lines = append(lines, [2]string{"final", (&Join{Selection: *a.Final}).title() + ": " + a.Reason})
	case a.Reason != "":
		lines = append(lines, [2]string{"final", "unchanged: " + a.Reason})
	}
	for _, doubt := range a.Doubts {
		lines = append(lines, [2]string{"doubt", doubt})
	}
	return lines
}
