package reading

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Passing returns the rows of partitions that pass the filters. keyOf finds a column of the table among theirs.
func Passing(filters []Filter, partitions *vector.Batch, keyOf func(column int) int) (alive []int32, err error) {
	alive = vector.AllRows(partitions.Len)
	for _, filter := range filters {
		if len(alive) == 0 {
			break
		}
		var picked vector.Batch
		for _, column := range filter.Columns {
			picked.Cols = append(picked.Cols, partitions.Cols[keyOf(column)])
		}
		if alive, err = selected(filter, &picked, alive); err != nil {
			return nil, err
		}
	}
	return alive, nil
}

func selected(filter Filter, picked *vector.Batch, rows []int32) ([]int32, error) {
	predicate, err := filter.New()
	if err != nil {
		return nil, err
	}
	input := vector.NewBatch(picked.Types())
	var kept []int32
	for some := range slices.Chunk(rows, vector.BatchRows) {
		input.Gather(picked, some)
		passed, err := predicate.Select(input)
		if err != nil {
			return nil, err
		}
		for _, row := range passed {
			kept = append(kept, some[row])
		}
	}
	return kept, nil
}
