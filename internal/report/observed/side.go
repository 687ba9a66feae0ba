package observed

import "fmt"

// Side is one input of a join.
type Side struct {
	// Name is as a sentence has it, such as "the left side (orders)".
	Name string
	// Rows are those that reach the join, and Bytes their size in Spark's memory, before any compression.
	Rows, Bytes Amount
	// Unfiltered is what Bytes would be without the filters whose effect is only guessed at. It is unknown if there are none.
	Unfiltered Amount
	// MayBeFewer, unless it is empty, says why an estimate of the rows may be far too high.
	MayBeFewer string
	// Single says that the plan allows no more than one row.
	Single bool
	// WholeTable says that no row of a table is filtered out, so that Spark's estimate is no overstatement.
	WholeTable bool
	Shuffled   bool
	// LargestTable is the stored size of the largest table that the side reads.
	LargestTable int64
	// Doubt says why the size may not hold on another run.
	Doubt func() Doubt
	// UnusedBuckets is nil unless the side is shuffled although it is joined on the columns that it is bucketed by.
	UnusedBuckets *UnusedBuckets

	// DistinctKeys are those that were seen, and so are not scaled.
	DistinctKeys int64
	// HotKeys are the commonest, in order.
	HotKeys []HotKey
	Nulls   Nulls
	Lookup  Lookup
	// Tasks is nil unless the join is partitioned.
	Tasks *Tasks
}

// Size spells the rows and the bytes.
func (s *Side) Size() string { return fmt.Sprintf("%s rows, %s", s.Rows, s.Bytes.Size()) }

// Doubt is a reason not to rely on a side's measured size.
type Doubt uint8

// The doubts.
const (
	NoDoubt Doubt = iota
	// Hollow is a side that has no rows, or that is made from a step that has none.
	Hollow
	// Fleeting is a side that is filtered by the clock or a variable.
	Fleeting
)

// Doubted returns the doubt about the side's size, if one is known.
func (s *Side) Doubted() Doubt {
	if s.Doubt == nil {
		return NoDoubt
	}
	return s.Doubt()
}

// HotKey is one of the commonest keys of a side.
type HotKey struct {
	Key   string  `json:"key"`
	Rows  int64   `json:"rows"`
	Share float64 `json:"share"`
}

// Nulls tells of the rows with a NULL key, which have no match.
type Nulls struct {
	Rows Amount
	// Dropped says that Spark filters them out before the join, so that they are not among the side's rows.
	Dropped bool
	// Meant says that the query itself tests the keys with IS NOT NULL.
	Meant bool
}

// Tasks tells how a side's rows spread over the join's tasks, before Spark splits any.
type Tasks struct {
	// Most is the rows of the fullest task, and Usual those of the median one.
	Most, Usual Amount
	// Merged says that each task has several partitions. Then Usual is the rows of one partition.
	Merged bool
	// Sizes gives the compressed bytes.
	Sizes func() (Partitions, error)
	// Evidence is whatever else shows how uneven they are.
	Evidence []string
}

// Partitions sums up the compressed sizes of a shuffle's partitions.
type Partitions struct {
	Count           int
	Largest, Median int64
}

// UnusedBuckets says why a bucketed table is shuffled, and perhaps what would spare it that.
type UnusedBuckets struct{ Reason, Remedy string }
