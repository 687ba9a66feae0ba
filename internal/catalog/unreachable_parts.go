package catalog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Part is one partition of an Unreachable. If some of its Values are empty, it is any number of partitions that have the others.
type Part struct {
	Values PartitionSpec
	Bytes  int64
	// Apportioned says that its bytes are not known, and are a share of the table's.
	Apportioned bool
}

// UnlistedParts returns those of a table whose partitions are not known.
func UnlistedParts(columns int, bytes int64) []Part {
	return []Part{{Values: make(PartitionSpec, columns), Bytes: bytes}}
}

// ListsPartitions reports whether the table has partitions, and the values of all are known.
func (t *Unreachable) ListsPartitions() bool {
	return t.PartitionedBy > 0 && !slices.ContainsFunc(t.Parts, func(p Part) bool { return !p.Values.IsWhole() })
}

// Matching returns the listed partitions that a spec picks.
func (t *Unreachable) Matching(spec PartitionSpec) (picked []Partition) {
	for _, part := range t.Parts {
		if p := (Partition{Values: part.Values}); spec.Matches(p) {
			picked = append(picked, p)
		}
	}
	return picked
}

// BytesOf adds up the bytes of parts.
func BytesOf(parts []Part) (sum int64) {
	for _, p := range parts {
		sum = AddSizes(sum, p.Bytes)
	}
	return sum
}

// Apportion shares evenly among the Apportioned parts what the others leave of a table's bytes.
func Apportion(parts []Part, bytes int64) {
	var sharing int64
	for _, p := range parts {
		if p.Apportioned {
			sharing++
		} else {
			bytes = max(0, bytes-p.Bytes)
		}
	}
	for i, p := range parts {
		if p.Apportioned {
			parts[i].Bytes = bytes / sharing
			bytes, sharing = bytes-parts[i].Bytes, sharing-1
		}
	}
}

// AddSizes adds two counts, and stops at the greatest.
func AddSizes(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// Scale returns a share of a count, which is at most all of it.
func Scale(n int64, share float64) int64 {
	if share >= 1 {
		return n
	}
	return int64(math.Round(float64(n) * max(0, share)))
}

// openParts is the partitions of an Unreachable as one statement sees them.
type openParts struct {
	// values has a row for each part, with NULL where a value is not known.
	values *vector.Batch

	mutex sync.Mutex
	// picks holds the snapshot of each set of partitions, so that equal scans are known to be so.
	picks []*Unreachable
}

type pickedParts struct {
	// whole are the positions of the parts that pass, and partly those that may, of which share is taken to.
	whole, partly []int32
	share         float64
	bytes         int64
	caveat        string
}

func (t *Unreachable) openParts(zone *time.Location) (*openParts, error) {
	fields := types.Plain(t.PartitionFields())
	values := vector.NewBatch(types.Of(fields))
	for _, p := range t.Parts {
		for i, field := range fields {
			value, ok := ParseValue(cmp.Or(p.Values[i], NullPartition), field.Type, zone)
			if !ok {
				return nil, fmt.Errorf("a partition of %s has the value %q for %s, which is not of type %s", t.Name, p.Values[i], field.Name, field.Type)
			}
			values.Cols[i].AppendValue(value)
		}
	}
	values.Len = len(t.Parts)
	return &openParts{values: values}, nil
}

// PartitionColumns implements Partitioned. It is 0 once partitions have been picked.
func (t *Unreachable) PartitionColumns() int {
	if t.picked != nil {
		return 0
	}
	return t.PartitionedBy
}

// Pick implements Partitioned.
func (t *Unreachable) Pick(ctx context.Context, filters ...reading.Filter) (Snapshot, error) {
	if t.PartitionColumns() == 0 || len(filters) == 0 {
		return t, nil
	}
	picked, err := t.passing(filters)
	if err != nil {
		return nil, err
	}
	t.opened.mutex.Lock()
	defer t.opened.mutex.Unlock()
	for _, earlier := range t.opened.picks {
		if e := earlier.picked; e.share == picked.share && slices.Equal(e.whole, picked.whole) && slices.Equal(e.partly, picked.partly) {
			return earlier, nil
		}
	}
	if err := t.weigh(ctx, picked); err != nil {
		return nil, err
	}
	some := *t
	some.picked = picked
	t.opened.picks = append(t.opened.picks, &some)
	return &some, nil
}

func (t *Unreachable) passing(filters []reading.Filter) (*pickedParts, error) {
	first, picked := len(t.Columns)-t.PartitionedBy, &pickedParts{share: 1}
	var decided []int32
	for i, p := range t.Parts {
		lacksValue := func(f reading.Filter) bool {
			return slices.ContainsFunc(f.Columns, func(column int) bool { return p.Values[column-first] == "" })
		}
		if slices.ContainsFunc(filters, lacksValue) {
			picked.partly = append(picked.partly, int32(i))
		} else {
			decided = append(decided, int32(i))
		}
	}
	for _, f := range filters {
		if picked.partly != nil && f.Share != nil && !slices.ContainsFunc(f.Columns, func(column int) bool { return t.statistics(column).Distinct == 0 }) {
			picked.share *= f.Share()
		}
	}
	values := vector.NewBatch(t.opened.values.Types())
	values.Gather(t.opened.values, decided)
	passed, err := reading.Passing(filters, values, func(column int) int { return column - first })
	for _, row := range passed {
		picked.whole = append(picked.whole, decided[row])
	}
	return picked, err
}

// weigh finds the bytes of picked parts, and what makes them doubtful.
func (t *Unreachable) weigh(ctx context.Context, picked *pickedParts) (err error) {
	whole := t.partsAt(picked.whole)
	if t.Measure != nil && len(whole) > 0 {
		picked.bytes, err = t.Measure(ctx, whole)
		return err
	}
	picked.bytes = AddSizes(BytesOf(whole), Scale(BytesOf(t.partsAt(picked.partly)), picked.share))
	switch {
	case picked.partly != nil && picked.share >= 1:
		picked.caveat = "an upper bound, as its partitions are not known"
	case picked.partly != nil:
		picked.caveat = "a share by its statistics, as its partitions are not known"
	case len(whole) < len(t.Parts) && slices.ContainsFunc(whole, func(p Part) bool { return p.Apportioned }):
		picked.caveat = "an even share of the table, as the bytes of its partitions are not known"
	}
	if t.Caveat != "" && picked.caveat != "" {
		picked.caveat = t.Caveat + "; " + picked.caveat
	}
	picked.caveat = cmp.Or(picked.caveat, t.Caveat)
	return nil
}

func (t *Unreachable) partsAt(positions []int32) []Part {
	parts := make([]Part, len(positions))
	for i, at := range positions {
		parts[i] = t.Parts[at]
	}
	return parts
}

// pickedShare returns the share of the table's rows that are in the picked partitions.
func (t *Unreachable) pickedShare() float64 {
	if t.picked == nil {
		return 1
	}
	return float64(t.picked.bytes) / float64(max(1, t.FileBytes))
}

// PartitionValues returns a column's value in each partition of an opened table, and the partition's share of the bytes.
// It returns nil unless the column partitions the table and its values are known.
func (t *Unreachable) PartitionValues(column int) (values *vector.Vector, shares []float64) {
	key := column - (len(t.Columns) - t.PartitionedBy)
	if key < 0 || t.opened == nil {
		return nil, nil
	}
	positions := vector.AllRows(len(t.Parts))
	if t.picked != nil {
		positions = slices.Concat(t.picked.whole, t.picked.partly)
	}
	parts := t.partsAt(positions)
	total := float64(max(1, BytesOf(parts)))
	for _, p := range parts {
		if p.Values[key] == "" {
			return nil, nil
		}
		shares = append(shares, float64(p.Bytes)/total)
	}
	values = vector.New(t.opened.values.Cols[key].Type)
	values.Gather(t.opened.values.Cols[key], positions)
	return values, shares
}

func statisticsOfValues(values *vector.Vector, shares []float64, rows int64) Statistics {
	s := Statistics{Min: types.NullValue, Max: types.NullValue}
	var present []types.Value
	for row, share := range shares {
		if values.IsNull(row) {
			s.Nulls += Scale(rows, share)
		} else {
			present = append(present, values.Value(row))
		}
	}
	slices.SortFunc(present, values.Type.Compare)
	if present = slices.CompactFunc(present, types.Value.Identical); len(present) > 0 {
		s.Min, s.Max, s.Distinct, s.Whole = present[0], present[len(present)-1], int64(len(present)), true
	}
	return s
}
