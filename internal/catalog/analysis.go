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

// AnalysisTime is the layout of a timestamp's Min and Max, which are in UTC.
const AnalysisTime = "2006-01-02 15:04:05.000000"

// Updated returns what Spark stores in place of a, which may be nil, for a size and perhaps a count of rows.
// If either is new, it keeps nothing else: not even a count that is as it was.
func (a *Analysis) Updated(bytes int64, rows *int64) *Analysis {
	if rows != nil && (a == nil || a.Rows == nil || *a.Rows != *rows) {
		return &Analysis{Bytes: bytes, Rows: rows}
	}
	if a == nil || a.Bytes != bytes {
		return &Analysis{Bytes: bytes}
	}
	return a
}
