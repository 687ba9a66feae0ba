package conf

import "strings"

// Tables holds the settings that say how values enter a table.
type Tables struct {
	// CharAsString makes CHAR and VARCHAR plain strings.
	CharAsString bool
	Assignment   Assignment
	// DefaultFormat is that of a table without USING.
	DefaultFormat string
	MostBuckets   int64
	// EvolveSchemas asks for a write to add the columns that a Delta table lacks, which is refused where it would.
	EvolveSchemas bool
	// CheckReplaceWhere holds the new rows of REPLACE WHERE to its condition.
	CheckReplaceWhere bool
}

var defaultTables = Tables{DefaultFormat: "parquet", MostBuckets: 100_000, CheckReplaceWhere: true}

func lowerCase(text string) (string, error) { return strings.ToLower(text), nil }

// Assignment says which casts INSERT makes.
type Assignment uint8

// The policies of assignment.
const (
	AssignANSI   Assignment = iota // reasonable casts, with an error where one fails
	AssignLegacy                   // any cast, with NULL or a wrapped value where one fails
	AssignStrict                   // only casts that lose nothing
)

func (s *Tables) fields() []field {
	return []field{
		{"spark.sql.sources.default", "the format of a table without USING", typed(&s.DefaultFormat, defaultTables.DefaultFormat, lowerCase, strings.Clone)},
		{"spark.sql.sources.bucketing.maxBuckets", "the most buckets that a table may have", count(&s.MostBuckets, defaultTables.MostBuckets)},
		{"spark.sql.legacy.charVarcharAsString", "CHAR and VARCHAR have no length", flag(&s.CharAsString)},
		{"spark.sql.storeAssignmentPolicy", "LEGACY lets INSERT make any cast, without errors", oneOf(&s.Assignment, "ANSI", "LEGACY", "STRICT")},
		{"spark.databricks.delta.schema.autoMerge.enabled", "the * of MERGE may leave out columns; adding one is refused", flag(&s.EvolveSchemas)},
		{"spark.databricks.delta.replaceWhere.constraintCheck.enabled", "the new rows of REPLACE WHERE must meet its condition", boolean(&s.CheckReplaceWhere, true)},
	}
}
