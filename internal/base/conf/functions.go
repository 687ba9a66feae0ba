package conf

import (
	"cmp"
	"errors"
)

// Policy chooses between an old behaviour and the one that replaced it.
type Policy uint8

// The policies. Exception is Corrected, but fails where Legacy could have given something else.
const (
	Corrected Policy = iota
	Legacy
	Exception
)

func policy(place *Policy) access { return oneOf(place, "CORRECTED", "LEGACY", "EXCEPTION") }

// TimeParserKey names the setting of Functions.TimeParser.
const TimeParserKey = "spark.sql.legacy.timeParserPolicy"

// TimeTypeKey names the setting of Functions.TimeType.
const TimeTypeKey = "spark.sql.timeType.enabled"

// Functions holds the settings that change what some functions and operators give. Its zero value is Spark's defaults.
type Functions struct {
	// ZonelessTimestamps makes TIMESTAMP mean TIMESTAMP_NTZ.
	ZonelessTimestamps bool
	// CalendarIntervals gives interval literals, and differences of dates and times, the type of make_interval.
	CalendarIntervals bool
	TimeParser        Policy
	// TimeType allows the type TIME. Without it a time may only be a literal on its way to some other type.
	TimeType bool

	JavaCharsets, ReplaceMiscoded            bool
	ConcatAsString, EltAsString, PadAsString bool
	TruncateSplit, UnchunkedBase64           bool
	BracketedCasts, KeepJSONNulls            bool

	LastKeyWins, HashMaps, EmptyOfStrings bool
	InsertBeforeLast, TwoValuedExists     bool

	FlooredPercentileDisc, NaNStatistics bool
	VariantDuplicateKeys                 bool
	PlainRaisedErrors                    bool

	// corruptColumn is empty for the usual name.
	corruptColumn string
}

const usualCorruptColumn = "_corrupt_record"

// CorruptColumn names the field that gets the text of a malformed record.
func (s *Functions) CorruptColumn() string { return cmp.Or(s.corruptColumn, usualCorruptColumn) }

func corruptColumn(place *string) access {
	parse := func(text string) (string, error) {
		switch text {
		case "":
			return "", errors.New("the name cannot be empty")
		case usualCorruptColumn:
			return "", nil
		}
		return text, nil
	}
	return typed(place, "", parse, func(name string) string { return cmp.Or(name, usualCorruptColumn) })
}

func (s *Functions) fields() []field {
	return []field{
		{"spark.sql.timestampType", "what TIMESTAMP means in types, literals and inferred schemas", either(&s.ZonelessTimestamps, "TIMESTAMP_LTZ", "TIMESTAMP_NTZ")},
		{"spark.sql.legacy.interval.enabled", "interval literals and differences of times have months, days and time", flag(&s.CalendarIntervals)},
		{TimeTypeKey, "allows the type TIME, and its functions", flag(&s.TimeType)},
		{TimeParserKey, "LEGACY reads and writes datetime patterns as Spark 2 did; EXCEPTION fails on text that only it read", policy(&s.TimeParser)},
		{"spark.sql.variant.allowDuplicateKeys", "the last of a key's values in a JSON object goes into a variant, and the others are no error", flag(&s.VariantDuplicateKeys)},
		{"spark.sql.legacy.javaCharsets", "encode and decode take more charsets, and Java's other names for them", flag(&s.JavaCharsets)},
		{"spark.sql.legacy.codingErrorAction", "encode and decode replace what they cannot convert", flag(&s.ReplaceMiscoded)},
		{"spark.sql.function.concatBinaryAsString", "concat of binaries is a string", flag(&s.ConcatAsString)},
		{"spark.sql.function.eltOutputAsString", "elt of binaries is a string", flag(&s.EltAsString)},
		{"spark.sql.legacy.lpadRpadAlwaysReturnString", "lpad and rpad of a binary are strings", flag(&s.PadAsString)},
		{"spark.sql.legacy.truncateForEmptyRegexSplit", "split by '' drops the characters past its limit", flag(&s.TruncateSplit)},
		{"spark.sql.chunkBase64String.enabled", "base64 breaks its lines at 76 characters", negated(&s.UnchunkedBase64)},
		{"spark.sql.legacy.castComplexTypesToString.enabled", "a struct or a map cast to a string is in [], and NULLs are left out", flag(&s.BracketedCasts)},
		{"spark.sql.jsonGenerator.ignoreNullFields", "to_json leaves out fields that are NULL", negated(&s.KeepJSONNulls)},
		{"spark.sql.columnNameOfCorruptRecord", "the field in which from_json, from_csv and from_xml put a malformed text", corruptColumn(&s.corruptColumn)},
		{"spark.sql.mapKeyDedupPolicy", "LAST_WIN gives a repeated key of a map its last value", either(&s.LastKeyWins, "EXCEPTION", "LAST_WIN")},
		{"spark.sql.legacy.allowHashOnMapType", "hash and xxhash64 take maps", flag(&s.HashMaps)},
		{"spark.sql.legacy.createEmptyCollectionUsingStringType", "array() and map() are of strings", flag(&s.EmptyOfStrings)},
		{"spark.sql.legacy.negativeIndexInArrayInsert", "array_insert at -1 inserts before the last element", flag(&s.InsertBeforeLast)},
		{"spark.sql.legacy.followThreeValuedLogicInArrayExists", "exists is NULL if no test is true and one is NULL", negated(&s.TwoValuedExists)},
		{"spark.sql.legacy.percentileDiscCalculation", "percentile_disc rounds the position of percentile_cont down", flag(&s.FlooredPercentileDisc)},
		{"spark.sql.legacy.statisticalAggregate", "a statistic that divides by zero is NaN, not NULL", flag(&s.NaNStatistics)},
		{"spark.sql.legacy.raiseErrorWithoutErrorClass", "raise_error and assert_true give the message alone", flag(&s.PlainRaisedErrors)},
	}
}
