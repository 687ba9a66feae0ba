package eventlog

import (
	"cmp"
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// spread is how the rows of a side fall to the join's tasks. Tasks that got none do not count, so a few keys of one size are no skew.
type spread struct {
	*tally
	// id is the accumulator that counts them.
	id     accumulator
	source *node
	// reader is the operator by which adaptive execution merges or splits partitions, or nil.
	reader *node
}

func (r *run) spreadOf(side int) spread {
	input := r.inputs[side]
	s := spread{source: input.source()}
	if s.id = s.source.metrics[outputRows]; s.source.isShuffle() {
		s.id = s.source.metrics[recordsRead]
	}
	for n := input; !n.isShuffle() && len(n.inputs) > 0 && s.reader == nil; n = n.inputs[0] {
		if n.is("AQEShuffleRead") {
			s.reader = n
		}
	}
	s.tally = tallyOver(r.counted, s.id)
	// A shuffle that is reused for both sides counts the rows of both.
	if s.source.isShuffle() && r.inputs[1-side].source().metrics[recordsRead] == s.id {
		s.sum, s.most = s.sum/2, s.most/2
		for i := range s.samples {
			s.samples[i] /= 2
		}
	}
	return s
}

func (r *run) splits(s spread) (partitions, tasks int64) {
	if s.reader == nil {
		return 0, 0
	}
	return r.in.fromDriver[s.reader.metrics[skewedPartitions]], r.in.fromDriver[s.reader.metrics[skewedSplits]]
}

// unevenness returns nil for a side that shows no more than a task or a few of about one size.
func (r *run) unevenness(side int, spreads [2]spread) *observed.Tasks {
	// fewTasks is how many merged tasks say little by their median, as the last holds just what was left over.
	const fewTasks = 4
	own := spreads[side]
	if own.source.isJoin() && parseOperator(own.source).isPartitioned() { // the join below has the same tasks, and the blame
		return nil
	}
	if stuck := r.stuck(own); stuck != nil {
		return stuck
	}
	tasks := &observed.Tasks{Most: observed.Count(own.most), Usual: observed.Count(own.usual())}
	switch {
	case r.limited && own.tasks < 2:
		return nil
	case r.finishedTasks() < 2:
		return r.allInOne(own, spreads[1-side])
	case own.reader == nil, own.tasks > fewTasks && tasks.Most.N > r.in.settings.SkewFactor*tasks.Usual.N:
		return tasks
	}
	return r.amongMerged(own, spreads[1-side])
}

// stuck finds the rows that were written for a side and that no finished task read, which lie in the tasks that failed or still run.
func (r *run) stuck(s spread) *observed.Tasks {
	if r.state() == finding.Finished || r.limited || !s.source.isShuffle() || len(r.counted) != 1 {
		return nil
	}
	// A task need not read a side if the other has no rows for it.
	st := r.counted[0]
	if s.tasks == 0 || s.tasks*10 < st.times.tasks*9 {
		return nil
	}
	each := (r.in.total(s.source, recordsWritten).N - float64(s.sum)) / float64(st.unfinished())
	if each <= float64(s.most) || s.reader != nil && s.tasks < 2 {
		return nil
	}
	return &observed.Tasks{
		Most: observed.Count(each), Usual: observed.Count(s.median()),
		Evidence: []string{fmt.Sprintf("that is the least for the fullest of the tasks that did not finish (%d of %d)", st.unfinished(), st.tasks)},
	}
}

// amongMerged finds a hot partition after adaptive execution has merged partitions into tasks of about one size in bytes.
// The log does not say how many a task has, but its share of the other side's rows does.
func (r *run) amongMerged(own, other spread) *observed.Tasks {
	const fewestRulerRows, leastLead, leastExcess = 30, 1.5, 2
	fair, excess := fairShare(own, other)
	if _, otherExcess := fairShare(other, own); own.id == other.id || otherExcess > excess || other.sum < fewestRulerRows ||
		float64(own.most) < leastLead*float64(own.usual()) || float64(own.most) < leastExcess*fair {
		return nil
	}
	partitions := r.partitionsOf(own)
	usual := (float64(own.sum) - excess) / partitions
	if excess+usual <= r.in.settings.SkewFactor*usual {
		return nil
	}
	return &observed.Tasks{
		Most: observed.Count(own.most), Usual: observed.Amount{N: usual, Basis: observed.Estimated}, Merged: true,
		Evidence: []string{fmt.Sprintf("adaptive execution made %d tasks of %.0f partitions; by its part of the other side, this one would have about %s rows",
			r.finishedTasks(), partitions, observed.Spell(fair))},
	}
}

func (r *run) partitionsOf(s spread) float64 {
	return cmp.Or(r.in.fromDriverOf(s.source, partitionCount).N, float64(r.in.settings.Partitions()))
}

// fullestBytes returns the compressed bytes that the fullest task read of a side.
func (s spread) fullestBytes() int64 {
	if s.fullest == nil {
		return 0
	}
	return s.fullest.valueOf(s.source.metrics[localBytesRead]) + s.fullest.valueOf(s.source.metrics[remoteBytesRead])
}

// allInOne judges partitions that were merged into a single task. With two cores Spark makes at least two of even partitions,
// unless one would have under 1 MiB. So a single task of several MiB is one partition, with less than that on each side of it.
func (r *run) allInOne(own, other spread) *observed.Tasks {
	const rest = 2 << 20
	bytes, partitions := own.fullestBytes(), r.partitionsOf(own)
	if !r.in.spreadsTasks || r.state() != finding.Finished || own.reader == nil || partitions < 2 || bytes < 2*rest || bytes < other.fullestBytes() {
		return nil
	}
	return &observed.Tasks{
		Most: observed.Count(own.most), Usual: observed.Amount{N: float64(own.most) * rest / float64(bytes) / partitions, Basis: observed.Estimated}, Merged: true,
		Evidence: []string{fmt.Sprintf("adaptive execution made one task of %.0f partitions, as one of them has nearly all the bytes", partitions)},
	}
}

// mergedIntoOne returns how many partitions adaptive execution made a single task of, or 0.
func (r *run) mergedIntoOne() int64 {
	if !r.operator().isPartitioned() || r.state() != finding.Finished || r.limited || r.finishedTasks() != 1 {
		return 0
	}
	if s := r.spreadOf(0); s.reader != nil && r.partitionsOf(s) > 1 {
		return int64(r.partitionsOf(s))
	}
	return 0
}

// fairShare returns the rows that a side's fullest task would have if it had as many for each row of the other side as the rest have.
func fairShare(own, other spread) (fair, excess float64) {
	if own.fullest == nil {
		return 0, 0
	}
	beside := own.fullest.valueOf(other.id)
	if beside >= other.sum {
		return float64(own.most), 0
	}
	fair = float64(own.sum-own.most) * float64(beside) / float64(other.sum-beside)
	return fair, float64(own.most) - fair
}

// whyNotSplit is for a side that is skewed under adaptive execution.
func (r *run) whyNotSplit(side int, s spread) string {
	settings, joinType := r.in.settings, r.operator().joinType
	bytes := s.fullestBytes()
	switch {
	case !settings.SkewJoin:
		return "spark.sql.adaptive.skewJoin.enabled is false"
	case !r.inputs[0].source().isShuffle() || !r.inputs[1].source().isShuffle():
		return "both sides must come straight out of the join's own shuffles"
	case !adaptive.MaySplit(joinType, observed.BothSides[side]):
		return fmt.Sprintf("the %s side of a %s join cannot be split", observed.BothSides[side], joinType)
	case r.state() == finding.Finished && bytes > 0 && bytes <= settings.SkewThreshold:
		return fmt.Sprintf("the task read %s compressed, and spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes is %s",
			bytesize.Format(bytes), bytesize.Format(settings.SkewThreshold))
	case !settings.ForceSkewJoin:
		return "the log does not say why; if it would cost another shuffle, it takes spark.sql.adaptive.forceOptimizeSkewedJoin"
	}
	return "the log does not say why"
}

// splitSkew tells of skew that the tasks no longer show.
func splitSkew(side joinselect.Side, input *observed.Side, partitions, tasks int64) finding.Finding {
	return finding.Finding{
		Code: finding.Skew, Level: finding.Info, Side: side,
		Message:  fmt.Sprintf("the rows of %s fall unevenly, and adaptive execution makes up for it", input.Name),
		Evidence: []string{fmt.Sprintf("Spark splits its skewed partitions (%d) among %d tasks", partitions, tasks)},
		Figures:  map[string]float64{"skewed_partitions": float64(partitions), "splits": float64(tasks)},
		Fix:      "nothing, as long as spark.sql.adaptive.skewJoin.enabled stays true",
	}
}
