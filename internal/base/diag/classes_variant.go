package diag

// The classes of the VARIANT type.
var (
	HashVariantType               = &Class{"DATATYPE_MISMATCH.HASH_VARIANT_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}}}
	GroupExpressionNotOrderable   = &Class{"GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE", "42822", parameters{{"sqlExpr", quoted}, {"dataType", dataType}}}
	IncomparablePivotColumn       = &Class{"INCOMPARABLE_PIVOT_COLUMN", "42818", parameters{{"columnName", name}}}
	InvalidSingleVariantColumn    = &Class{"INVALID_SINGLE_VARIANT_COLUMN", "42613", parameters{{"schema", dataType}}}
	InvalidVariantCast            = &Class{"INVALID_VARIANT_CAST", "22023", parameters{{"value", plain}, {"dataType", dataType}}}
	InvalidVariantGetPath         = &Class{"INVALID_VARIANT_GET_PATH", "22023", parameters{{"path", plain}, {"functionName", name}}}
	InvalidVariantShreddingSchema = &Class{"INVALID_VARIANT_SHREDDING_SCHEMA", "22023", parameters{{"schema", dataType}}}
	MalformedVariant              = &Class{"MALFORMED_VARIANT", "22023", nil}
	UnknownPrimitiveTypeInVariant = &Class{"UNKNOWN_PRIMITIVE_TYPE_IN_VARIANT", "22023", parameters{{"id", plain}}}
	PartitionByVariant            = &Class{"UNSUPPORTED_FEATURE.PARTITION_BY_VARIANT", "0A000", parameters{{"expr", quoted}, {"dataType", dataType}}}
	SetOperationOnVariantType     = &Class{"UNSUPPORTED_FEATURE.SET_OPERATION_ON_VARIANT_TYPE", "0A000", parameters{{"colName", name}, {"dataType", dataType}}}
	CorrelatedReferenceType       = &Class{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_REFERENCE_DATA_TYPE", "0A000", parameters{{"expr", plain}, {"dataType", plain}}}
	VariantDuplicateKey           = &Class{"VARIANT_DUPLICATE_KEY", "22023", parameters{{"key", plain}}}
	VariantSizeLimit              = &Class{"VARIANT_SIZE_LIMIT", "22023", parameters{{"sizeLimit", plain}, {"functionName", name}}}
)
