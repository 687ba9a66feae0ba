package source

// Layout returns the files' format, and how many of the last columns take their values from the names of folders.
// That is none if one of those columns is elsewhere, as it is when the files hold it too.
func (t *Table) Layout() (format string, partitionColumns int) {
	for i, column := range t.partitionColumns {
		if column != len(t.schema)-len(t.partitionColumns)+i {
			return t.spec.Format, 0
		}
	}
	return t.spec.Format, len(t.partitionColumns)
}

// PartitionNames implements catalog.Divided.
func (t *Table) PartitionNames() (names []string) {
	for _, column := range t.partitionColumns {
		names = append(names, t.schema[column].Name)
	}
	return names
}

// PartitionNames implements catalog.Divided.
func (t *Logged) PartitionNames() []string { return t.version.PartitionBy }
