package diag

// The classes that Tenon raises, with the SQLSTATE and the parameters that each has in Spark 4.1.2, in the order of Spark's names.
var (
	ArithmeticOverflow = &Class{"ARITHMETIC_OVERFLOW", "22003", parameters{{"message", plain}, {"alternative", plain}, {"config", ansiKey}}}

	BinaryArithmeticOverflow = &Class{"BINARY_ARITHMETIC_OVERFLOW", "22003", parameters{{"value1", plain}, {"symbol", plain}, {"value2", plain}, {"functionName", plain}}}

	CannotMergeSchemas              = &Class{"CANNOT_MERGE_SCHEMAS", "42KD9", parameters{{"left", dataType}, {"right", dataType}}}
	CastOverflowInTableInsert       = &Class{"CAST_OVERFLOW_IN_TABLE_INSERT", "22003", parameters{{"sourceType", dataType}, {"targetType", dataType}, {"columnName", name}}}
	ColumnAlreadyExists             = &Class{"COLUMN_ALREADY_EXISTS", "42711", parameters{{"columnName", name}}}
	ConflictingDirectoryStructures  = &Class{"CONFLICTING_DIRECTORY_STRUCTURES", "KD009", parameters{{"discoveredBasePaths", plain}}}
	ConflictingPartitionColumnNames = &Class{"CONFLICTING_PARTITION_COLUMN_NAMES", "KD009", parameters{{"distinctPartColLists", plain}, {"suspiciousPaths", plain}}}

	DivideByZero = &Class{"DIVIDE_BY_ZERO", "22012", parameters{{"config", ansiKey}}}

	ParquetTypeMismatch = &Class{"FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "KD001", parameters{{"path", plain}, {"column", plain}, {"expectedType", plain}, {"actualType", plain}}}

	IntervalOverflow      = &Class{"INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "22015", nil}
	InvalidConfValue      = &Class{"INVALID_CONF_VALUE", "22022", parameters{{"confValue", plain}, {"confName", plain}}}
	InvalidPartitionValue = &Class{"INVALID_PARTITION_VALUE", "42846", parameters{{"value", plain}, {"dataType", dataType}, {"columnName", name}}}

	NegativeFrequency = &Class{"NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "22003", parameters{{"frequencyExpression", quoted}, {"negativeValue", plain}}}

	ParquetTypeIllegal = &Class{"PARQUET_TYPE_ILLEGAL", "42846", parameters{{"parquetType", plain}}}
	PathAlreadyExists  = &Class{"PATH_ALREADY_EXISTS", "42K04", parameters{{"outputPath", plain}}}
	PathNotFound       = &Class{"PATH_NOT_FOUND", "42K03", parameters{{"path", plain}}}

	RecursionLevelLimitExceeded = &Class{"RECURSION_LEVEL_LIMIT_EXCEEDED", "42836", parameters{{"levelLimit", plain}}}
	RecursionRowLimitExceeded   = &Class{"RECURSION_ROW_LIMIT_EXCEEDED", "42836", parameters{{"rowLimit", plain}}}

	ScalarSubqueryTooManyRows = &Class{"SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000", nil}

	UnableToInferSchema = &Class{"UNABLE_TO_INFER_SCHEMA", "42KD9", parameters{{"format", plain}}}
)
