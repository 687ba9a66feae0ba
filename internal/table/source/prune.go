package source

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/reading"
)

// surviving returns the positions of the files whose partitions pass the filters.
func (t *Table) surviving(filters []reading.Filter) ([]int, error) {
	alive, err := reading.Passing(filters, t.manifest.Partitions, func(column int) int { return slices.Index(t.partitionColumns, column) })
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

// BytesByPartition returns the size of the files in each partition of the manifest.
func (t *Table) BytesByPartition() []int64 {
	bytes := make([]int64, t.manifest.Partitions.Len)
	for file, partition := range t.manifest.PartitionOf {
		bytes[partition] += t.manifest.Files[file].Size
	}
	return bytes
}
