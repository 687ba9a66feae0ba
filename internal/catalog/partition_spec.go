package catalog

import "slices"

// PartitionSpec picks partitions of a table. It has an entry for each partition column: a value as in Partition.Values,
// or the empty string, which no partition has, for any value. A nil one picks them all.
type PartitionSpec []string

// IsWhole reports whether each column has a value, so that the spec is the Values of one partition.
func (s PartitionSpec) IsWhole() bool { return len(s) > 0 && !slices.Contains(s, "") }

// Matches reports whether the spec picks a partition.
func (s PartitionSpec) Matches(p Partition) bool {
	for i, value := range s {
		if value != "" && value != p.Values[i] {
			return false
		}
	}
	return true
}

// Matching returns the partitions that a spec picks, in order.
func (t *Table) Matching(spec PartitionSpec) (picked []Partition) {
	if spec.IsWhole() {
		if at, found := t.FindPartition(spec); found {
			return []Partition{t.Partitions[at]}
		}
		return nil
	}
	for _, p := range t.Partitions {
		if spec.Matches(p) {
			picked = append(picked, p)
		}
	}
	return picked
}
