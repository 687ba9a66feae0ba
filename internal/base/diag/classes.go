package diag

// The classes that Tenon raises, with the SQLSTATE and the parameters that each has in Spark 4.1.2, in the order of Spark's names.
var (
	NondeterministicAggregate  = &Class{"AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", "42845", parameters{{"sqlExpr", quoted}}}
	AmbiguousAliasInNestedCTE  = &Class{"AMBIGUOUS_ALIAS_IN_NESTED_CTE", "42KD0", parameters{{"name", name}, {"config", quoted}, {"docroot", docRoot}}}
	AmbiguousColumnReference   = &Class{"AMBIGUOUS_COLUMN_REFERENCE", "42702", parameters{{"name", quoted}}}
	AmbiguousReference         = &Class{"AMBIGUOUS_REFERENCE", "42704", parameters{{"name", name}, {"referenceNames", names}}}
	AmbiguousReferenceToFields = &Class{"AMBIGUOUS_REFERENCE_TO_FIELDS", "42000", parameters{{"field", name}, {"count", plain}}}
	ArithmeticOverflow         = &Class{"ARITHMETIC_OVERFLOW", "22003", parameters{{"message", plain}, {"alternative", plain}, {"config", ansiKey}}}
	AssignmentArityMismatch    = &Class{"ASSIGNMENT_ARITY_MISMATCH", "42802", parameters{{"numTarget", plain}, {"numExpr", plain}}}

	BinaryArithmeticOverflow = &Class{"BINARY_ARITHMETIC_OVERFLOW", "22003", parameters{{"value1", plain}, {"symbol", plain}, {"value2", plain}, {"functionName", plain}}}

	CannotDecodeURL                 = &Class{"CANNOT_DECODE_URL", "22546", parameters{{"url", plain}}}
	CannotMergeIncompatibleDataType = &Class{"CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", "42825", parameters{{"left", dataType}, {"right", dataType}}}
	CannotMergeSchemas              = &Class{"CANNOT_MERGE_SCHEMAS", "42KD9", parameters{{"left", dataType}, {"right", dataType}}}
	CannotModifyConfig              = &Class{"CANNOT_MODIFY_CONFIG", "46110", parameters{{"key", plain}, {"docroot", docRoot}}}
	CannotModifyStaticConfig        = &Class{"CANNOT_MODIFY_STATIC_CONFIG", "46110", parameters{{"key", plain}}}
	CannotParseTimestamp            = &Class{"CANNOT_PARSE_TIMESTAMP", "22007", parameters{{"message", plain}, {"func", name}}}
	CannotResolveDataframeColumn    = &Class{"CANNOT_RESOLVE_DATAFRAME_COLUMN", "42704", parameters{{"name", quoted}}}
	CannotResolveStarExpand         = &Class{"CANNOT_RESOLVE_STAR_EXPAND", "42704", parameters{{"targetString", name}, {"columns", name}}}
	CastInvalidInput                = &Class{"CAST_INVALID_INPUT", "22018", parameters{{"expression", plain}, {"sourceType", dataType}, {"targetType", dataType}}}
	CastOverflow                    = &Class{"CAST_OVERFLOW", "22003", parameters{{"value", plain}, {"sourceType", dataType}, {"targetType", dataType}}}
	CastOverflowInTableInsert       = &Class{"CAST_OVERFLOW_IN_TABLE_INSERT", "22003", parameters{{"sourceType", dataType}, {"targetType", dataType}, {"columnName", name}}}
	CollectionSizeLimitExceeded     = &Class{"COLLECTION_SIZE_LIMIT_EXCEEDED", "54000", parameters{{"numberOfElements", plain}, {"maxRoundedArrayLength", plain}}}
	ColumnAlreadyExists             = &Class{"COLUMN_ALREADY_EXISTS", "42711", parameters{{"columnName", name}}}
	ColumnNotDefinedInTable         = &Class{"COLUMN_NOT_DEFINED_IN_TABLE", "42703", parameters{{"colType", plain}, {"colName", name}, {"tableName", name}, {"tableCols", name}}}
	ConflictingDirectoryStructures  = &Class{"CONFLICTING_DIRECTORY_STRUCTURES", "KD009", parameters{{"discoveredBasePaths", plain}}}
	ConflictingPartitionColumnNames = &Class{"CONFLICTING_PARTITION_COLUMN_NAMES", "KD009", parameters{{"distinctPartColLists", plain}, {"suspiciousPaths", plain}}}
	ConversionInvalidInput          = &Class{"CONVERSION_INVALID_INPUT", "22018", parameters{{"str", plain}, {"fmt", plain}, {"targetType", dataType}, {"suggestion", name}}}
	ViewQueryTooNarrow              = &Class{"CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS", "21S01", parameters{{"viewName", name}, {"viewColumns", name}, {"dataColumns", name}}}
	ViewQueryTooWide                = &Class{"CREATE_VIEW_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS", "21S01", parameters{{"viewName", name}, {"viewColumns", name}, {"dataColumns", name}}}

	ArrayFunctionDiffTypes            = &Class{"DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}, {"dataType", dataType}, {"leftType", dataType}, {"rightType", dataType}}}
	BinaryOpDiffTypes                 = &Class{"DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", "42K09", parameters{{"sqlExpr", quoted}, {"left", dataType}, {"right", dataType}}}
	BinaryOpWrongType                 = &Class{"DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"inputType", dataType}, {"actualDataType", dataType}}}
	CastWithoutSuggestion             = &Class{"DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "42K09", parameters{{"sqlExpr", quoted}, {"srcType", dataType}, {"targetType", dataType}}}
	CastWithConfSuggestion            = &Class{"DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION", "42K09", parameters{{"sqlExpr", quoted}, {"srcType", dataType}, {"targetType", dataType}, {"config", ansiKey}, {"configVal", text}}}
	DataDiffTypes                     = &Class{"DATATYPE_MISMATCH.DATA_DIFF_TYPES", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}, {"dataType", anyType}}}
	FilterNotBoolean                  = &Class{"DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", "42K09", parameters{{"sqlExpr", quoted}, {"filter", quoted}, {"type", dataType}}}
	HashMapType                       = &Class{"DATATYPE_MISMATCH.HASH_MAP_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}}}
	InputSizeNotOne                   = &Class{"DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE", "42K09", parameters{{"sqlExpr", quoted}, {"exprName", plain}}}
	InvalidArgValue                   = &Class{"DATATYPE_MISMATCH.INVALID_ARG_VALUE", "42K09", parameters{{"sqlExpr", quoted}, {"inputName", plain}, {"requireType", plain}, {"validValues", plain}, {"inputValue", plain}}}
	InvalidJSONMapKeyType             = &Class{"DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"schema", dataType}}}
	InvalidJSONSchema                 = &Class{"DATATYPE_MISMATCH.INVALID_JSON_SCHEMA", "42K09", parameters{{"sqlExpr", quoted}, {"schema", dataType}}}
	InvalidMapKeyType                 = &Class{"DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"keyType", dataType}}}
	InvalidOrderingType               = &Class{"DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}, {"dataType", dataType}}}
	InSubqueryDataTypeMismatch        = &Class{"DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH", "42K09", parameters{{"sqlExpr", quoted}, {"mismatchedColumns", plain}, {"leftType", dataType}, {"rightType", dataType}}}
	InSubqueryLengthMismatch          = &Class{"DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", "42K09", parameters{{"sqlExpr", quoted}, {"leftLength", plain}, {"leftColumns", quoted}, {"rightLength", plain}, {"rightColumns", quoted}}}
	NonFoldableInput                  = &Class{"DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", "42K09", parameters{{"sqlExpr", quoted}, {"inputName", name}, {"inputType", dataType}, {"inputExpr", quoted}}}
	NonStringType                     = &Class{"DATATYPE_MISMATCH.NON_STRING_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"funcName", name}}}
	NullType                          = &Class{"DATATYPE_MISMATCH.NULL_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}}}
	RangeFrameInvalidType             = &Class{"DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"orderSpecType", dataType}, {"valueBoundaryType", dataType}}}
	RangeFrameMultiOrder              = &Class{"DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER", "42K09", parameters{{"sqlExpr", quoted}, {"orderSpec", plain}}}
	RangeFrameWithoutOrder            = &Class{"DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER", "42K09", parameters{{"sqlExpr", quoted}}}
	SequenceWrongInputTypes           = &Class{"DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}, {"startType", dataType}, {"stepType", dataType}, {"otherStartType", dataType}}}
	FrameInvalidBound                 = &Class{"DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "42K09", parameters{{"sqlExpr", quoted}, {"upper", quoted}, {"lower", quoted}}}
	FrameUnacceptedType               = &Class{"DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"location", plain}, {"exprType", dataType}, {"expectedType", dataType}}}
	FrameWrongComparison              = &Class{"DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "42K09", parameters{{"sqlExpr", quoted}, {"comparison", plain}}}
	StackColumnDiffTypes              = &Class{"DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES", "42K09", parameters{{"sqlExpr", quoted}, {"columnIndex", plain}, {"leftType", dataType}, {"leftParamIndex", plain}, {"rightType", dataType}, {"rightParamIndex", plain}}}
	UnexpectedInputType               = &Class{"DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"paramIndex", ordinal}, {"requiredType", dataType}, {"inputSql", quoted}, {"inputType", dataType}}}
	UnexpectedNull                    = &Class{"DATATYPE_MISMATCH.UNEXPECTED_NULL", "42K09", parameters{{"sqlExpr", quoted}, {"exprName", plain}}}
	ValueOutOfRange                   = &Class{"DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "42K09", parameters{{"sqlExpr", quoted}, {"exprName", plain}, {"valueRange", plain}, {"currentValue", plain}}}
	DatatypeMissingSize               = &Class{"DATATYPE_MISSING_SIZE", "42K01", parameters{{"type", quoted}}}
	DataSourceNotFound                = &Class{"DATA_SOURCE_NOT_FOUND", "42K02", parameters{{"provider", plain}}}
	DatetimeFieldOutOfBounds          = &Class{"DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "22023", parameters{{"rangeMessage", plain}, {"ansiConfig", ansiKey}}}
	DatetimeOverflow                  = &Class{"DATETIME_OVERFLOW", "22008", parameters{{"operation", plain}}}
	DecimalPrecisionTooLarge          = &Class{"DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "22003", parameters{{"precision", plain}, {"maxPrecision", plain}}}
	DistinctWindowFunctionUnsupported = &Class{"DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "0A000", parameters{{"windowExpr", quoted}}}
	DivideByZero                      = &Class{"DIVIDE_BY_ZERO", "22012", parameters{{"config", ansiKey}}}
	DuplicatedCTENames                = &Class{"DUPLICATED_CTE_NAMES", "42602", parameters{{"duplicateNames", name}}}
	DuplicatedMapKey                  = &Class{"DUPLICATED_MAP_KEY", "23505", parameters{{"key", plain}, {"mapKeyDedupPolicy", quoted}}}
	DuplicateKey                      = &Class{"DUPLICATE_KEY", "23505", parameters{{"keyColumn", name}}}

	ExceedLimitLength            = &Class{"EXCEED_LIMIT_LENGTH", "54006", parameters{{"limit", plain}}}
	ExceptOverlappingColumns     = &Class{"EXCEPT_OVERLAPPING_COLUMNS", "42702", parameters{{"columns", plain}}}
	ExpressionTypeIsNotOrderable = &Class{"EXPRESSION_TYPE_IS_NOT_ORDERABLE", "42822", parameters{{"expr", quoted}, {"exprType", dataType}}}

	FailedFunctionCall   = &Class{"FAILED_FUNCTION_CALL", "38000", parameters{{"funcName", name}}}
	FileNotExist         = &Class{"FAILED_READ_FILE.FILE_NOT_EXIST", "KD001", parameters{{"path", plain}}}
	FailedReadFileNoHint = &Class{"FAILED_READ_FILE.NO_HINT", "KD001", parameters{{"path", plain}}}
	ParquetTypeMismatch  = &Class{"FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "KD001", parameters{{"path", plain}, {"column", plain}, {"expectedType", plain}, {"actualType", plain}}}
	FieldNotFound        = &Class{"FIELD_NOT_FOUND", "42704", parameters{{"fieldName", name}, {"fields", name}}}

	GroupingColumnMismatch    = &Class{"GROUPING_COLUMN_MISMATCH", "42803", parameters{{"grouping", plain}, {"groupingColumns", plain}}}
	GroupingIDColumnMismatch  = &Class{"GROUPING_ID_COLUMN_MISMATCH", "42803", parameters{{"groupingIdColumn", plain}, {"groupByColumns", plain}}}
	GroupingSizeLimitExceeded = &Class{"GROUPING_SIZE_LIMIT_EXCEEDED", "54000", parameters{{"maxSize", plain}}}
	GroupByAggregate          = &Class{"GROUP_BY_AGGREGATE", "42903", parameters{{"sqlExpr", plain}}}
	GroupByPosAggregate       = &Class{"GROUP_BY_POS_AGGREGATE", "42903", parameters{{"index", plain}, {"aggExpr", plain}}}
	GroupByPosOutOfRange      = &Class{"GROUP_BY_POS_OUT_OF_RANGE", "42805", parameters{{"index", plain}, {"size", plain}}}

	IllegalDayOfWeek                   = &Class{"ILLEGAL_DAY_OF_WEEK", "22009", parameters{{"string", plain}}}
	IncompatibleColumnType             = &Class{"INCOMPATIBLE_COLUMN_TYPE", "42825", parameters{{"operator", plain}, {"columnOrdinalNumber", ordinal}, {"tableOrdinalNumber", ordinal}, {"dataType1", dataType}, {"dataType2", dataType}, {"hint", plain}}}
	CannotFindData                     = &Class{"INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA", "KD000", parameters{{"tableName", name}, {"colName", name}}}
	CannotSafelyCast                   = &Class{"INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "KD000", parameters{{"tableName", name}, {"colName", name}, {"srcType", dataType}, {"targetType", dataType}}}
	ExtraStructFields                  = &Class{"INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS", "KD000", parameters{{"tableName", name}, {"extraFields", name}, {"colName", name}}}
	IncompatibleJoinTypes              = &Class{"INCOMPATIBLE_JOIN_TYPES", "42613", parameters{{"joinType1", plain}, {"joinType2", plain}}}
	IncompleteArray                    = &Class{"INCOMPLETE_TYPE_DEFINITION.ARRAY", "42K01", parameters{{"elementType", plain}}}
	IncompleteMap                      = &Class{"INCOMPLETE_TYPE_DEFINITION.MAP", "42K01", nil}
	IncompleteStruct                   = &Class{"INCOMPLETE_TYPE_DEFINITION.STRUCT", "42K01", nil}
	PatternOfSpark2                    = &Class{"INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", "42K0B", parameters{{"pattern", text}, {"config", quoted}, {"docroot", docRoot}}}
	WeekBasedPattern                   = &Class{"INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN", "42K0B", parameters{{"c", plain}}}
	ParsedOnlyBySpark2                 = &Class{"INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER", "42K0B", parameters{{"datetime", plain}, {"config", quoted}}}
	InsertTooNarrow                    = &Class{"INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS", "21S01", parameters{{"tableName", name}, {"tableColumns", name}, {"dataColumns", name}}}
	InsertTooWide                      = &Class{"INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS", "21S01", parameters{{"tableName", name}, {"tableColumns", name}, {"dataColumns", name}}}
	IntervalOverflow                   = &Class{"INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "22015", nil}
	IntervalOverflowWithTry            = &Class{"INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION", "22015", parameters{{"functionName", name}}}
	IntervalDividedByZero              = &Class{"INTERVAL_DIVIDED_BY_ZERO", "22012", nil}
	InvalidAggregateFilterNotBoolean   = &Class{"INVALID_AGGREGATE_FILTER.NOT_BOOLEAN", "42903", parameters{{"filterExpr", quoted}}}
	InvalidArrayIndex                  = &Class{"INVALID_ARRAY_INDEX", "22003", parameters{{"indexValue", plain}, {"arraySize", plain}}}
	InvalidArrayIndexInElementAt       = &Class{"INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "22003", parameters{{"indexValue", plain}, {"arraySize", plain}}}
	InvalidConfValue                   = &Class{"INVALID_CONF_VALUE", "22022", parameters{{"confValue", plain}, {"confName", plain}}}
	InvalidCursorDisconnected          = &Class{"INVALID_CURSOR.DISCONNECTED", "HY109", nil}
	IllegalPatternLetter               = &Class{"INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", "22007", parameters{{"pattern", plain}, {"c", plain}}}
	InvalidPatternLength               = &Class{"INVALID_DATETIME_PATTERN.LENGTH", "22007", parameters{{"pattern", plain}}}
	InvalidPattern                     = &Class{"INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "22007", parameters{{"pattern", text}, {"docroot", docRoot}}}
	InvalidEsc                         = &Class{"INVALID_ESC", "42604", parameters{{"invalidEscape", text}}}
	InvalidEscapeChar                  = &Class{"INVALID_ESCAPE_CHAR", "42604", parameters{{"sqlExpr", quoted}}}
	InvalidExtractBaseFieldType        = &Class{"INVALID_EXTRACT_BASE_FIELD_TYPE", "42000", parameters{{"base", quoted}, {"other", dataType}}}
	InvalidExtractField                = &Class{"INVALID_EXTRACT_FIELD", "42601", parameters{{"field", name}, {"expr", quoted}}}
	InvalidExtractFieldType            = &Class{"INVALID_EXTRACT_FIELD_TYPE", "42000", parameters{{"extraction", quoted}}}
	InvalidFormat                      = &Class{"INVALID_FORMAT", "42601", parameters{{"format", plain}}}
	EscapeAtEnd                        = &Class{"INVALID_FORMAT.ESC_AT_THE_END", "42601", parameters{{"format", plain}}}
	EscapeInMiddle                     = &Class{"INVALID_FORMAT.ESC_IN_THE_MIDDLE", "42601", parameters{{"format", plain}, {"char", plain}}}
	InputMismatchesFormat              = &Class{"INVALID_FORMAT.MISMATCH_INPUT", "42601", parameters{{"format", text}, {"inputType", dataType}, {"input", plain}}}
	InvalidFractionOfSecond            = &Class{"INVALID_FRACTION_OF_SECOND", "22023", parameters{{"secAndMicros", plain}}}
	SessionChanged                     = &Class{"INVALID_HANDLE.SESSION_CHANGED", "HY000", parameters{{"handle", plain}}}
	SessionClosed                      = &Class{"INVALID_HANDLE.SESSION_CLOSED", "HY000", parameters{{"handle", plain}}}
	SessionNotFound                    = &Class{"INVALID_HANDLE.SESSION_NOT_FOUND", "HY000", parameters{{"handle", plain}}}
	InvalidIdentifier                  = &Class{"INVALID_IDENTIFIER", "42602", parameters{{"ident", plain}}}
	InvalidIndexOfZero                 = &Class{"INVALID_INDEX_OF_ZERO", "22003", nil}
	InlineValueNotConstant             = &Class{"INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE", "42000", parameters{{"expr", quoted}}}
	InlineTypesDiffer                  = &Class{"INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE", "42000", parameters{{"colName", name}}}
	InlineRowWidthDiffers              = &Class{"INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "42000", parameters{{"expectedNumCols", plain}, {"actualNumCols", plain}, {"rowIndex", plain}}}
	InvalidIntervalFormat              = &Class{"INVALID_INTERVAL_FORMAT", "22006", parameters{{"input", plain}}}
	IntervalParsing                    = &Class{"INVALID_INTERVAL_FORMAT.INTERVAL_PARSING", "22006", parameters{{"input", plain}, {"interval", plain}}}
	IntervalUnmatched                  = &Class{"INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING", "22006", parameters{{"input", plain}, {"intervalStr", plain}, {"supportedFormat", plain}, {"typeName", plain}}}
	DayTimeIntervalUnmatched           = &Class{"INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_WITH_NOTICE", "22006", parameters{{"input", plain}, {"intervalStr", plain}, {"supportedFormat", plain}, {"typeName", plain}}}
	IntervalUnsupportedRange           = &Class{"INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION", "22006", parameters{{"input", plain}, {"from", plain}, {"to", plain}}}
	IntervalWithTimeOnDate             = &Class{"INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "22006", nil}
	LambdaDuplicateNames               = &Class{"INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", "42K0D", parameters{{"args", name}, {"caseSensitiveConfig", quoted}}}
	LambdaOutsideFunction              = &Class{"INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", "42K0D", parameters{{"class", plain}}}
	LambdaArityMismatch                = &Class{"INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "42K0D", parameters{{"expectedNumArgs", plain}, {"actualNumArgs", plain}}}
	LambdaNotAccepted                  = &Class{"INVALID_LAMBDA_FUNCTION_CALL.PARAMETER_DOES_NOT_ACCEPT_LAMBDA_FUNCTION", "42K0D", nil}
	InvalidLateralJoinType             = &Class{"INVALID_LATERAL_JOIN_TYPE", "42613", parameters{{"joinType", plain}}}
	LimitOfWrongType                   = &Class{"INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE", "42K0E", parameters{{"expr", quoted}, {"name", plain}, {"dataType", dataType}}}
	LimitIsNegative                    = &Class{"INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE", "42K0E", parameters{{"expr", quoted}, {"name", plain}, {"v", plain}}}
	LimitIsNull                        = &Class{"INVALID_LIMIT_LIKE_EXPRESSION.IS_NULL", "42K0E", parameters{{"expr", quoted}, {"name", plain}}}
	LimitIsUnfoldable                  = &Class{"INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE", "42K0E", parameters{{"expr", quoted}, {"name", plain}}}
	InvalidNonDeterministicExpressions = &Class{"INVALID_NON_DETERMINISTIC_EXPRESSIONS", "42K0E", parameters{{"sqlExprs", quoted}}}
	InvalidNumericLiteralRange         = &Class{"INVALID_NUMERIC_LITERAL_RANGE", "22003", parameters{{"rawStrippedQualifier", plain}, {"typeName", plain}, {"minValue", plain}, {"maxValue", plain}}}
	InvalidOptions                     = &Class{"INVALID_OPTIONS", "42K06", nil}
	InvalidParameterValue              = &Class{"INVALID_PARAMETER_VALUE", "22023", parameters{{"parameter", name}, {"functionName", name}}}
	InvalidBinaryFormat                = &Class{"INVALID_PARAMETER_VALUE.BINARY_FORMAT", "22023", parameters{{"parameter", name}, {"functionName", name}, {"invalidFormat", plain}}}
	InvalidBitPosition                 = &Class{"INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "22023", parameters{{"parameter", name}, {"functionName", name}, {"upper", plain}, {"invalidValue", plain}}}
	InvalidCharset                     = &Class{"INVALID_PARAMETER_VALUE.CHARSET", "22023", parameters{{"parameter", name}, {"functionName", name}, {"charsets", plain}, {"charset", plain}}}
	InvalidDatetimeUnit                = &Class{"INVALID_PARAMETER_VALUE.DATETIME_UNIT", "22023", parameters{{"parameter", name}, {"functionName", name}, {"invalidValue", plain}}}
	InvalidLength                      = &Class{"INVALID_PARAMETER_VALUE.LENGTH", "22023", parameters{{"parameter", name}, {"functionName", name}, {"length", plain}}}
	InvalidRegex                       = &Class{"INVALID_PARAMETER_VALUE.PATTERN", "22023", parameters{{"parameter", name}, {"functionName", name}, {"value", plain}}}
	InvalidRegexGroup                  = &Class{"INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "22023", parameters{{"parameter", name}, {"functionName", name}, {"groupCount", plain}, {"groupIndex", plain}}}
	InvalidStart                       = &Class{"INVALID_PARAMETER_VALUE.START", "22023", parameters{{"parameter", name}, {"functionName", name}}}
	InvalidPartitionValue              = &Class{"INVALID_PARTITION_VALUE", "42846", parameters{{"value", plain}, {"dataType", dataType}, {"columnName", name}}}
	MixedQueryParameters               = &Class{"INVALID_QUERY_MIXED_QUERY_PARAMETERS", "42613", nil}
	InvalidRecursiveCTE                = &Class{"INVALID_RECURSIVE_CTE", "42836", nil}
	MisplacedRecursiveReference        = &Class{"INVALID_RECURSIVE_REFERENCE.PLACE", "42836", nil}
	InvalidRegexpReplace               = &Class{"INVALID_REGEXP_REPLACE", "22023", parameters{{"source", plain}, {"pattern", plain}, {"replacement", plain}, {"position", plain}}}
	InvalidSchemaOrRelationName        = &Class{"INVALID_SCHEMA_OR_RELATION_NAME", "42602", parameters{{"name", plain}}}
	InvalidSetSyntax                   = &Class{"INVALID_SET_SYNTAX", "42000", nil}
	FunctionWithUnsupportedSyntax      = &Class{"INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "42000", parameters{{"prettyName", name}, {"syntax", plain}}}
	LateralWithoutSubquery             = &Class{"INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC", "42000", nil}
	RepetitiveWindowDefinition         = &Class{"INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", "42000", parameters{{"windowName", name}}}
	ScalarSubqueryOfManyColumns        = &Class{"INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN", "42823", parameters{{"number", plain}}}
	InvalidTimezone                    = &Class{"INVALID_TIMEZONE", "22009", parameters{{"timeZone", plain}}}
	InvalidTypedLiteral                = &Class{"INVALID_TYPED_LITERAL", "42604", parameters{{"valueType", dataType}, {"value", text}}}
	InvalidURL                         = &Class{"INVALID_URL", "22P02", parameters{{"url", plain}}}
	InvalidUsageOfStarOrRegex          = &Class{"INVALID_USAGE_OF_STAR_OR_REGEX", "42000", parameters{{"elem", plain}, {"prettyName", plain}}}
	InvalidWhereCondition              = &Class{"INVALID_WHERE_CONDITION", "42903", parameters{{"condition", quoted}, {"expressionList", quoted}}}
	WithinGroupDistinct                = &Class{"INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED", "42K0K", parameters{{"funcName", name}}}
	WithinGroupMismatch                = &Class{"INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT", "42K0K", parameters{{"funcName", name}, {"funcArg", quoted}, {"orderingExpr", quoted}}}
	WithinGroupMissing                 = &Class{"INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING", "42K0K", parameters{{"funcName", name}}}
	WithinGroupWrongCount              = &Class{"INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS", "42K0K", parameters{{"funcName", name}, {"expectedNum", plain}, {"actualNum", plain}}}

	JoinConditionIsNotBooleanType = &Class{"JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", "42K0E", parameters{{"joinCondition", quoted}, {"conditionType", dataType}}}

	MalformedCharacterCoding   = &Class{"MALFORMED_CHARACTER_CODING", "22000", parameters{{"function", name}, {"charset", plain}}}
	MissingAggregation         = &Class{"MISSING_AGGREGATION", "42803", parameters{{"expression", quoted}, {"expressionAnyValue", quoted}}}
	MissingGroupBy             = &Class{"MISSING_GROUP_BY", "42803", nil}
	MissingWindowSpecification = &Class{"MISSING_WINDOW_SPECIFICATION", "42P20", parameters{{"windowName", plain}, {"docroot", docRoot}}}
	MultiAliasWithoutGenerator = &Class{"MULTI_ALIAS_WITHOUT_GENERATOR", "42K0E", parameters{{"names", plain}, {"expr", quoted}}}

	NegativeFrequency          = &Class{"NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "22003", parameters{{"frequencyExpression", quoted}, {"negativeValue", plain}}}
	NestedAggregateFunction    = &Class{"NESTED_AGGREGATE_FUNCTION", "42607", nil}
	NonFoldableArgument        = &Class{"NON_FOLDABLE_ARGUMENT", "42K08", parameters{{"funcName", name}, {"paramName", name}, {"paramType", dataType}}}
	NotNullAssertViolation     = &Class{"NOT_NULL_ASSERT_VIOLATION", "42000", parameters{{"walkedTypePath", plain}}}
	NullMapKey                 = &Class{"NULL_MAP_KEY", "2200E", nil}
	NumericOutOfSupportedRange = &Class{"NUMERIC_OUT_OF_SUPPORTED_RANGE", "22003", parameters{{"value", plain}}}
	NumericValueOutOfRange     = &Class{"NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003", parameters{{"value", plain}, {"precision", plain}, {"scale", plain}, {"config", ansiKey}}}
	NumColumnsMismatch         = &Class{"NUM_COLUMNS_MISMATCH", "42826", parameters{{"operator", plain}, {"firstNumColumns", plain}, {"invalidOrdinalNum", ordinal}, {"invalidNumColumns", plain}}}

	OrderByPosOutOfRange = &Class{"ORDER_BY_POS_OUT_OF_RANGE", "42805", parameters{{"index", plain}, {"size", plain}}}

	ParquetTypeIllegal  = &Class{"PARQUET_TYPE_ILLEGAL", "42846", parameters{{"parquetType", plain}}}
	ParseEmptyStatement = &Class{"PARSE_EMPTY_STATEMENT", "42617", nil}
	ParseSyntaxError    = &Class{"PARSE_SYNTAX_ERROR", "42601", parameters{{"error", plain}, {"hint", plain}}}
	PathAlreadyExists   = &Class{"PATH_ALREADY_EXISTS", "42K04", parameters{{"outputPath", plain}}}
	PathNotFound        = &Class{"PATH_NOT_FOUND", "42K03", parameters{{"path", plain}}}

	RecursionLevelLimitExceeded = &Class{"RECURSION_LEVEL_LIMIT_EXCEEDED", "42836", parameters{{"levelLimit", plain}}}
	RecursionRowLimitExceeded   = &Class{"RECURSION_ROW_LIMIT_EXCEEDED", "42836", parameters{{"rowLimit", plain}}}
	RecursiveCTEInLegacyMode    = &Class{"RECURSIVE_CTE_IN_LEGACY_MODE", "42836", nil}
	RecursiveView               = &Class{"RECURSIVE_VIEW", "42K0H", parameters{{"viewIdent", name}, {"newPath", plain}}}
	RemainderByZero             = &Class{"REMAINDER_BY_ZERO", "22012", parameters{{"config", ansiKey}}}
	RequiresSinglePartNamespace = &Class{"REQUIRES_SINGLE_PART_NAMESPACE", "42K05", parameters{{"sessionCatalog", plain}, {"namespace", plain}}}

	UngroupedScalarSubquery   = &Class{"SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION", "0A000", parameters{{"sqlExpr", quoted}}}
	ScalarSubqueryTooManyRows = &Class{"SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000", nil}
	SchemaNotFound            = &Class{"SCHEMA_NOT_FOUND", "42704", parameters{{"schemaName", plain}}}
	StarGroupByPos            = &Class{"STAR_GROUP_BY_POS", "0A000", nil}
	LimitAndOffsetTooLarge    = &Class{"SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT", "22003", parameters{{"limit", plain}, {"offset", plain}}}
	BangEqualsNot             = &Class{"SYNTAX_DISCONTINUED.BANG_EQUALS_NOT", "42601", parameters{{"clause", plain}}}

	TableOrViewAlreadyExists     = &Class{"TABLE_OR_VIEW_ALREADY_EXISTS", "42P07", parameters{{"relationName", name}}}
	TableOrViewNotFound          = &Class{"TABLE_OR_VIEW_NOT_FOUND", "42P01", parameters{{"relationName", name}}}
	TaskWriteFailed              = &Class{"TASK_WRITE_FAILED", "58030", parameters{{"path", plain}}}
	TempTableOrViewAlreadyExists = &Class{"TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "42P07", parameters{{"relationName", name}}}

	UDTFAliasNumberMismatch          = &Class{"UDTF_ALIAS_NUMBER_MISMATCH", "42802", parameters{{"aliasesSize", plain}, {"aliasesNames", plain}}}
	UnableToInferSchema              = &Class{"UNABLE_TO_INFER_SCHEMA", "42KD9", parameters{{"format", plain}}}
	UnboundSQLParameter              = &Class{"UNBOUND_SQL_PARAMETER", "42P02", parameters{{"name", plain}}}
	UnclosedBracketedComment         = &Class{"UNCLOSED_BRACKETED_COMMENT", "42601", nil}
	UnexpectedTableFunctionInput     = &Class{"UNEXPECTED_INPUT_TYPE", "42K09", parameters{{"paramIndex", ordinal}, {"functionName", name}, {"requiredType", dataType}, {"inputSql", quoted}, {"inputType", dataType}}}
	UnionNotSupportedInRecursiveCTE  = &Class{"UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "42836", nil}
	UnpivotValueDataTypeMismatch     = &Class{"UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "42K09", parameters{{"types", dataType}}}
	UnpivotValueSizeMismatch         = &Class{"UNPIVOT_VALUE_SIZE_MISMATCH", "428C4", parameters{{"names", plain}}}
	UnresolvableTableValuedFunction  = &Class{"UNRESOLVABLE_TABLE_VALUED_FUNCTION", "42883", parameters{{"name", name}}}
	UnresolvedColumnOfNone           = &Class{"UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "42703", parameters{{"objectName", name}}}
	UnresolvedColumn                 = &Class{"UNRESOLVED_COLUMN.WITH_SUGGESTION", "42703", parameters{{"objectName", name}, {"proposal", name}}}
	UnresolvedRoutine                = &Class{"UNRESOLVED_ROUTINE", "42883", parameters{{"routineName", name}, {"searchPath", searchPath}}}
	UnresolvedUsingColumnForJoin     = &Class{"UNRESOLVED_USING_COLUMN_FOR_JOIN", "42703", parameters{{"colName", name}, {"side", plain}, {"suggestion", name}}}
	UnsupportedCharOrVarcharAsString = &Class{"UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", "0A000", nil}
	UnsupportedDatatype              = &Class{"UNSUPPORTED_DATATYPE", "0A000", parameters{{"typeName", quoted}}}
	UnsupportedExprForOperator       = &Class{"UNSUPPORTED_EXPR_FOR_OPERATOR", "42K0E", parameters{{"invalidExprSqls", quoted}}}
	UnsupportedExprForWindow         = &Class{"UNSUPPORTED_EXPR_FOR_WINDOW", "42P20", parameters{{"sqlExpr", quoted}}}
	AliasInGroupBy                   = &Class{"UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY", "0A000", nil}
	LateralJoinUsing                 = &Class{"UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "0A000", nil}
	SetOperationOnMapType            = &Class{"UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE", "0A000", parameters{{"colName", name}, {"dataType", dataType}}}
	NestedGenerator                  = &Class{"UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "42K0E", parameters{{"expression", quoted}}}
	GeneratorOutsideSelect           = &Class{"UNSUPPORTED_GENERATOR.OUTSIDE_SELECT", "42K0E", parameters{{"plan", plain}}}
	UnsupportedGroupingExpression    = &Class{"UNSUPPORTED_GROUPING_EXPRESSION", "42K0E", nil}
	UnsupportedTypedLiteral          = &Class{"UNSUPPORTED_TYPED_LITERAL", "0A000", parameters{{"unsupportedType", quoted}, {"supportedTypes", plain}}}
	UserRaisedException              = &Class{"USER_RAISED_EXCEPTION", "P0001", parameters{{"errorMessage", plain}}}

	WindowFunctionWithoutOverClause = &Class{"WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "42601", parameters{{"funcName", quoted}}}
	WrongCommandForObjectType       = &Class{"WRONG_COMMAND_FOR_OBJECT_TYPE", "42809", parameters{{"operation", plain}, {"requiredType", plain}, {"objectName", plain}, {"foundType", plain}, {"alternative", plain}}}
	WrongNumArgs                    = &Class{"WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "42605", parameters{{"functionName", name}, {"expectedNum", plain}, {"actualNum", plain}, {"docroot", docRoot}}}
	WrongNumArgsUnlessLegacy        = &Class{"WRONG_NUM_ARGS.WITH_SUGGESTION", "42605", parameters{{"functionName", name}, {"expectedNum", plain}, {"actualNum", plain}, {"legacyNum", plain}, {"legacyConfKey", quoted}, {"legacyConfValue", quoted}}}
)

// Spark has only a numbered placeholder for each of these, so the names and the states are Tenon's.
var (
	IllegalSequenceBoundaries = &Class{"ILLEGAL_SEQUENCE_BOUNDARIES", "22023", nil}
	InvalidJoinHint           = &Class{"INVALID_JOIN_HINT", "42601", nil}
	InvalidPivotAggregate     = &Class{"INVALID_PIVOT_AGGREGATE", "42803", nil}
	MapKeyValueDiffSizes      = &Class{"MAP_KEY_VALUE_DIFF_SIZES", "22023", nil}
)
