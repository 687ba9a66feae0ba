// Package reading is how operators read a table, whatever stores it: which columns and rows they want, and the splits that they share out.
package reading

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Request is what a scan is asked for.
type Request struct {
	// Columns lists the table's columns to return, without repeats. It may be empty.
	Columns []int
	// Filters are applied in order, each only to rows that passed those before it.
	Filters   []Filter
	BatchRows int
	// Workers is how many readers will run, so that the scan can cut enough splits.
	Workers int
	// Sample says that the rows only serve an estimate, so no result depends on them.
	Sample bool
}

// Filter is a deterministic condition on a table's rows: a part of WHERE, or the keys of a join's build side.
type Filter struct {
	// Columns lists the table's columns in the order of the batch that the predicate takes.
	Columns []int
	// New returns a predicate for one goroutine.
	New func() (Predicate, error)
	// Bounds hold for every row that passes, so data outside them can be skipped unread.
	Bounds []Bound
	// Admits, if it is set, reports whether a row of a file may pass. It is finer than Bounds, and costs more.
	Admits func(Contents) bool
	// Exact says that every row within Bounds passes too, as with IS NOT NULL or a comparison with a constant.
	Exact bool
	// Optional says that the result is the same without the filter. One that passes most rows should be dropped.
	Optional bool
	// Share, if it is set, guesses from statistics what share of the rows pass.
	Share func() float64
}

// Bound says that a column is not NULL and lies from Min to Max, both included. A NULL end is open.
type Bound struct {
	Column   int
	Min, Max types.Value
}

// Excludes reports whether no value of type t from low to high is within the bound. A NULL end is unknown.
func (b Bound) Excludes(t types.Type, low, high types.Value) bool {
	return !b.Min.Null && !high.Null && t.Compare(high, b.Min) < 0 ||
		!b.Max.Null && !low.Null && t.Compare(low, b.Max) > 0
}

// Predicate picks rows.
type Predicate interface {
	// Select returns the rows of b that pass, in ascending order. The slice is read-only and lasts until the next call.
	Select(b *vector.Batch) ([]int32, error)
}

// Scan is one pass over a table, cut into splits that its readers share out.
type Scan interface {
	// NewReader returns a reader for one goroutine.
	NewReader() (Reader, error)
	// Progress returns the share of the table that has been claimed, from 0 to 1.
	Progress() float64
	// Close frees the scan and its readers.
	Close() error
}

// SkippingScan is a scan that knows from the start which of its table's files the filters leave.
type SkippingScan interface {
	Scan
	Files() (kept, skipped int)
}

// Reader reads the splits that it claims.
type Reader interface {
	// Next claims the first unclaimed split, or reports false at the end.
	// Splits are numbered 0, 1, 2 and so on in the table's order, without gaps.
	Next() (split int, ok bool, err error)
	// Read passes the claimed split's rows to emit in order, in batches that are not empty and last for the call.
	// An error from emit ends the read and is returned as it is.
	Read(emit func(*vector.Batch) error) error
}
