package source

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// surviving returns the positions of the files whose partitions pass the filters.
func (t *Table) surviving(filters []reading.Filter) ([]int, error) {
	alive := vector.AllRows(t.manifest.Partitions.Len)
	for _, filter := range filters {
		if len(alive) == 0 {
			break
		}
		var err error
		if alive, err = t.passing(filter, alive); err != nil {
			return nil, err
		}
	}
	var files []int
	for file, partition := range t.manifest.PartitionOf {
		if _, ok := slices.BinarySearch(alive, partition); ok {
			files = append(files, file)
		}
	}
	return files, nil
}

func (t *Table) passing(filter reading.Filter, rows []int32) ([]int32, error) {
	predicate, err := filter.New()
	if err != nil {
		return nil, err
	}
	var picked vector.Batch
	for _, column := range filter.Columns {
		picked.Cols = append(picked.Cols, t.manifest.Partitions.Cols[slices.Index(t.partitionColumns, column)])
	}
	input := vector.NewBatch(picked.Types())
	var kept []int32
	for some := range slices.Chunk(rows, vector.BatchRows) {
		input.Gather(&picked, some)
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
