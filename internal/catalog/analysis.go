package catalog

// Analysis is what ANALYZE TABLE stores for a table or a partition.
type Analysis struct {
	Bytes int64
	// Rows is nil after NOSCAN.
	Rows *int64
	// Columns goes by the columns' names.
	Columns map[string]ColumnAnalysis
}

// ColumnAnalysis is what Spark stores for a column.
type ColumnAnalysis struct {
	// Min and Max are in Spark's stored spelling, or nil.
	Min, Max                 *string
	Distinct, Nulls          int64
	AverageLength, MaxLength int64
}
