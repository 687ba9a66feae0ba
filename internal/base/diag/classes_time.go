package diag

// The classes of TIME, and more of those of dates and intervals.
var (
	CannotParseTime          = &Class{"CANNOT_PARSE_TIME", "22010", parameters{{"input", plain}, {"format", plain}}}
	TimeFieldOutOfBounds     = &Class{"DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION", "22023", parameters{{"rangeMessage", plain}}}
	IntervalInvalidFraction  = &Class{"INVALID_INTERVAL_FORMAT.INVALID_FRACTION", "22006", parameters{{"input", plain}, {"unit", plain}}}
	IntervalInvalidPrecision = &Class{"INVALID_INTERVAL_FORMAT.INVALID_PRECISION", "22006", parameters{{"input", plain}, {"value", plain}}}
	IntervalInvalidValue     = &Class{"INVALID_INTERVAL_FORMAT.INVALID_VALUE", "22006", parameters{{"input", plain}, {"value", plain}}}
	InvalidTimeUnit          = &Class{"INVALID_PARAMETER_VALUE.TIME_UNIT", "22023", parameters{{"parameter", name}, {"functionName", name}, {"invalidValue", plain}}}
	SecondArgumentNotInteger = &Class{"SECOND_FUNCTION_ARGUMENT_NOT_INTEGER", "22023", parameters{{"functionName", plain}}}
	UnsupportedTimePrecision = &Class{"UNSUPPORTED_TIME_PRECISION", "0A001", parameters{{"precision", plain}}}
	UnsupportedTimeType      = &Class{"UNSUPPORTED_TIME_TYPE", "0A000", nil}
)
