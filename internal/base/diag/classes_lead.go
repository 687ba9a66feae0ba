package diag

var (
	TopKTracksTooMany     = &Class{"APPROX_TOP_K_MAX_ITEMS_TRACKED_EXCEEDS_LIMIT", "22023", parameters{{"maxItemsTracked", plain}, {"limit", plain}}}
	TopKTracksTooFew      = &Class{"APPROX_TOP_K_MAX_ITEMS_TRACKED_LESS_THAN_K", "22023", parameters{{"maxItemsTracked", plain}, {"k", plain}}}
	TopKNotPositive       = &Class{"APPROX_TOP_K_NON_POSITIVE_ARG", "22023", parameters{{"argName", name}, {"argValue", plain}}}
	TopKNull              = &Class{"APPROX_TOP_K_NULL_ARG", "22004", parameters{{"argName", name}}}
	MapZipWithDiffTypes   = &Class{"DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES", "42K09", parameters{{"sqlExpr", quoted}, {"functionName", name}, {"leftType", dataType}, {"rightType", dataType}}}
	FailedTypeCheck       = &Class{"DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT", "42K09", parameters{{"sqlExpr", quoted}, {"msg", plain}, {"hint", plain}}}
	InvalidBitmapPosition = &Class{"INVALID_BITMAP_POSITION", "22003", parameters{{"bitPosition", plain}, {"bitmapNumBits", plain}, {"bitmapNumBytes", plain}}}
	AggregateTakesNoFrame = &Class{"INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", "42601", parameters{{"aggFunc", quoted}}}
)
