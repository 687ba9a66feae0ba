package source

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// surviving returns the positions of the files whose partitions pass the filters.
func (t *Table) surviving(filters []reading.Filter) ([]int, error) {
	alive, err := passing(filters, t.manifest.Partitions, func(column int) int { return slices.Index(t.partitionColumns, column) })
	if err != nil {
		return nil, err
	}
	var files []int
	for file, partition := range t.manifest.PartitionOf {
		if _, ok := slices.BinarySearch(alive, partition); ok {
			files = append(files, file)
		}
	}
	return files, nil
}

// passing returns the rows of partitions that pass the filters. keyOf finds a column of the table among theirs.
func passing(filters []reading.Filter, partitions *vector.Batch, keyOf func(column int) int) (alive []int32, err error) {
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

func selected(filter reading.Filter, picked *vector.Batch, rows []int32) ([]int32, error) {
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
