package diag

// The classes of collations.
var (
	CannotAlterBucketCollation         = &Class{"CANNOT_ALTER_COLLATION_BUCKET_COLUMN", "428FR", parameters{{"columnName", name}, {"tableName", name}}}
	CollationInvalidName               = &Class{"COLLATION_INVALID_NAME", "42704", parameters{{"collationName", plain}, {"proposals", plain}}}
	ExplicitCollationMismatch          = &Class{"COLLATION_MISMATCH.EXPLICIT", "42P21", parameters{{"explicitTypes", plain}}}
	IndeterminateCollation             = &Class{"INDETERMINATE_COLLATION", "42P22", nil}
	IndeterminateCollationInExpression = &Class{"INDETERMINATE_COLLATION_IN_EXPRESSION", "42P22", parameters{{"expr", quoted}}}
	IndeterminateCollationInSchema     = &Class{"INDETERMINATE_COLLATION_IN_SCHEMA", "42P22", parameters{{"columnPaths", plain}}}
	InvalidBucketColumnDataType        = &Class{"INVALID_BUCKET_COLUMN_DATA_TYPE", "42601", parameters{{"type", dataType}}}
	MapFunctionDiffTypes               = &Class{"DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}, {"dataType", dataType}, {"leftType", dataType}, {"rightType", dataType}}}
	CollationsInMapKeys                = &Class{"UNSUPPORTED_FEATURE.COLLATIONS_IN_MAP_KEYS", "0A000", nil}
	SchemaLevelCollations              = &Class{"UNSUPPORTED_FEATURE.SCHEMA_LEVEL_COLLATIONS", "0A000", nil}
)
