package diag

// The classes of the functions on CSV, JSON and XML.
var (
	InvalidXMLMapKeyType     = &Class{"DATATYPE_MISMATCH.INVALID_XML_MAP_KEY_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"schema", dataType}}}
	InvalidXMLSchema         = &Class{"DATATYPE_MISMATCH.INVALID_XML_SCHEMA", "42K09", parameters{{"sqlExpr", quoted}, {"schema", dataType}}}
	UnwritableInputType      = &Class{"DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}, {"dataType", dataType}}}
	InvalidCorruptRecordType = &Class{"INVALID_CORRUPT_RECORD_TYPE", "42804", parameters{{"columnName", name}, {"actualType", dataType}}}
	InvalidDelimiterEscape   = &Class{"INVALID_DELIMITER_VALUE.UNSUPPORTED_SPECIAL_CHARACTER", "42602", parameters{{"str", plain}}}
	OptionsNotMap            = &Class{"INVALID_OPTIONS.NON_MAP_FUNCTION", "42K06", nil}
	OptionsNotStrings        = &Class{"INVALID_OPTIONS.NON_STRING_TYPE", "42K06", parameters{{"mapType", dataType}}}
	SchemaNotLiteral         = &Class{"INVALID_SCHEMA.NON_STRING_LITERAL", "42K07", parameters{{"inputSchema", quoted}}}
	SchemaNotStruct          = &Class{"INVALID_SCHEMA.NON_STRUCT_TYPE", "42K07", parameters{{"inputSchema", quoted}, {"dataType", dataType}}}
	MalformedCSVRecord       = &Class{"MALFORMED_CSV_RECORD", "KD000", parameters{{"badRecord", plain}}}
	MalformedArrayAsStruct   = &Class{"MALFORMED_RECORD_IN_PARSING.CANNOT_PARSE_JSON_ARRAYS_AS_STRUCTS", "22023", parameters{{"badRecord", plain}, {"failFastMode", plain}}}
	MalformedStringAsType    = &Class{"MALFORMED_RECORD_IN_PARSING.CANNOT_PARSE_STRING_AS_DATATYPE", "22023", parameters{{"badRecord", plain}, {"failFastMode", plain}, {"fieldName", name}, {"fieldValue", text}, {"targetType", plain}, {"inputType", plain}}}
	MalformedRecord          = &Class{"MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "22023", parameters{{"badRecord", plain}, {"failFastMode", plain}}}
	InferredNegativeScale    = &Class{"NEGATIVE_SCALE_DISALLOWED", "0A000", parameters{{"scale", plain}, {"sqlConf", quoted}}}
	ParseModeUnsupported     = &Class{"PARSE_MODE_UNSUPPORTED", "42601", parameters{{"funcName", name}, {"mode", plain}}}
)
