// Package adaptive predicts the joins that Spark ends with, by planning again after each shuffle as it does.
package adaptive

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Stage is a shuffle whose output is to be measured.
type Stage struct {
	// Rows yields the rows that reach the shuffle, with just the columns that it carries.
	Rows logical.Node
	// Keys are hashed to find a row's partition. Without them the rows are dealt out in turn.
	Keys       []logical.Expr
	Partitions int64
}

// Output is what Spark learns of a stage that has run.
type Output struct {
	Rows int64
	// Bytes is the size of the rows in Spark's memory, with no compression. A broadcast is decided by it.
	Bytes int64
	// Partitions has the compressed size of each, as the map tasks report it. Skew, merging and a switch
	// to a shuffled hash join are decided by these. Just a partition with no rows has the size 0.
	Partitions []int64
}

// Median returns the size of the middle partition, or the mean of the two in the middle.
func (o *Output) Median() int64 {
	sizes := slices.Sorted(slices.Values(o.Partitions))
	return (sizes[(len(sizes)-1)/2] + sizes[len(sizes)/2]) / 2
}

// Measure runs a stage.
type Measure func(Stage) (*Output, error)
