package source

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Manifest is the files that make up a table at one moment. It is all that a Table needs to know of how they were found.
type Manifest struct {
	Files []storage.File
	// PartitionFields are the columns whose values come from here and not from the files.
	PartitionFields []types.Field
	// Partitions has a row of those values for each partition, and PartitionOf gives each file's row.
	// A table with no such columns has one partition.
	Partitions  *vector.Batch
	PartitionOf []int32
}

// statistics describes one of the partition fields.
func (m *Manifest) statistics(key int) catalog.Statistics {
	return statisticsOf(m.Partitions.Cols[key])
}

// statisticsOf describes a column by the values that its partitions or files have.
func statisticsOf(col *vector.Vector) catalog.Statistics {
	var values []types.Value
	for row := range col.Len {
		if !col.IsNull(row) {
			values = append(values, col.Value(row))
		}
	}
	if len(values) == 0 {
		return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}
	}
	slices.SortFunc(values, col.Type.Compare)
	values = slices.CompactFunc(values, types.Value.Identical)
	return catalog.Statistics{Min: values[0], Max: values[len(values)-1], Distinct: int64(len(values))}
}
