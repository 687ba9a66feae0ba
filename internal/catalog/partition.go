package catalog

import "slices"

// NullPartition is how NULL and the empty string are spelled as the value of a partition.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

// Partition is one that a table is known to have. As in Spark, a folder that the catalog has not been told of is none.
type Partition struct {
	// Values has one for each partition column, as a cast to a string spells it.
	Values []string
	// Folder is a path below the table's location, with slashes, unless Location names a folder elsewhere.
	Folder, Location string
	Analysis         *Analysis
}

// Buckets says how each write spreads its rows over files.
type Buckets struct {
	Count             int
	Columns, SortedBy []string
}

// FindPartition returns where among the table's partitions the one with the given values is, or would go.
func (t *Table) FindPartition(values []string) (at int, found bool) {
	return slices.BinarySearchFunc(t.Partitions, values, func(p Partition, values []string) int { return slices.Compare(p.Values, values) })
}

// AddPartitions gives a copy of a description the partitions that it lacks. Of two with the same values the first counts.
func (t *Table) AddPartitions(partitions []Partition) {
	all := slices.Concat(t.Partitions, partitions)
	slices.SortStableFunc(all, ComparePartitions)
	t.Partitions = slices.CompactFunc(all, func(a, b Partition) bool { return slices.Equal(a.Values, b.Values) })
}

// ComparePartitions gives the order of a table's partitions.
func ComparePartitions(a, b Partition) int { return slices.Compare(a.Values, b.Values) }

// Among returns a test of whether a partition has the values of one in a list.
func Among(list []Partition) func(Partition) bool {
	sorted := slices.SortedFunc(slices.Values(list), ComparePartitions)
	return func(p Partition) bool {
		_, found := slices.BinarySearchFunc(sorted, p, ComparePartitions)
		return found
	}
}
