package iceberg

import (
	"context"
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// The IDs of the columns of a position delete file.
const (
	pathFieldID     = 2147483546
	positionFieldID = 2147483545
)

var positionColumns = []field{
	{id: pathFieldID, Field: types.Field{Name: "file_path", Type: types.String, NotNull: true}},
	{id: positionFieldID, Field: types.Field{Name: "pos", Type: types.Int64, NotNull: true}},
}

// findPositions applies a set of position deletes to the window around a data file.
func (d *deletes) findPositions(ctx context.Context, set *deleteSet, target int) (window, error) {
	w := d.windowAround(set, target)
	// A manifest may list a file twice.
	byPath := make(map[string][]int, len(w.targets))
	for at, target := range w.targets {
		byPath[d.data[target].recorded] = append(byPath[d.data[target].recorded], at)
	}
	var rows []uint64
	return w, d.readSet(ctx, set, w.targets, positionColumns, func(f *file, b *vector.Batch) error {
		if slices.Contains(b.Cols[0].Nulls, true) || slices.Contains(b.Cols[1].Nulls, true) {
			return errors.New("a path or a position is NULL")
		}
		// The rows are sorted by path, so there is one look-up for each run.
		paths, positions := b.Cols[0].Strings(), b.Cols[1].Ints
		for from, to := 0, 0; from < b.Len; from = to {
			for to < b.Len && paths[to] == paths[from] {
				to++
			}
			for _, at := range byPath[paths[from]] {
				if data := d.data[w.targets[at]]; data.sequence <= f.reach() {
					rows = appendBelow(rows[:0], positions[from:to], data.rows)
					w.add(at, rows)
				}
			}
		}
		return nil
	})
}

// appendBelow leaves out the positions that no row has. Early writers gave -1 for a count of rows that they did not know.
func appendBelow(rows []uint64, positions []int64, count int64) []uint64 {
	for _, position := range positions {
		if uint64(position) < uint64(count) {
			rows = append(rows, uint64(position))
		}
	}
	return rows
}
