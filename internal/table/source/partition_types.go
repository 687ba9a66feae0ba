package source

import (
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// The spellings that Spark takes for a type when it infers one. They are stricter than its casts.
var (
	decimalFolder = lazyregexp.New(`^[+-]?(\d*)\.?(\d*)(?:[eE]([+-]?\d{1,9}))?$`)
	doubleFolder  = lazyregexp.New(`^\s*[+-]?(NaN|Infinity|((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|0[xX][\da-fA-F.]+[pP][+-]?\d+)[dDfF]?)\s*$`)
	dateFolder    = lazyregexp.New(`^(\d{4}|-\d{4,}|\+\d{5,})-\d\d-\d\d$`)
	clockFolder   = lazyregexp.New(`^\d\d:\d\d:\d\d(\.\d{1,6})?$`)
	timeFolder    = lazyregexp.New(`^(\d{4}|-\d{4,}|\+\d{5,})-\d\d-\d\d \d\d:\d\d:\d\d(\.\d)?$`)
)

// inferPartitionType returns the type that Spark gives a partition column with these folder values.
func inferPartitionType(texts []string, settings *conf.Settings) types.Type {
	common := types.Null
	for _, text := range texts {
		if text != catalog.NullPartition {
			common = widerPartitionType(common, narrowestType(text, settings))
		}
	}
	return common
}

// narrowestType looks at a value before its escapes are undone, unless it is a time. So %2B7 is a string.
func narrowestType(text string, settings *conf.Settings) types.Type {
	reads := func(t types.Type) bool {
		_, ok := partitionValue(text, t, settings)
		return ok
	}
	if !settings.InferPartitionTypes {
		return types.String
	}
	if reads(types.Int32) {
		return types.Int32
	}
	switch digits := wholeDigits(text); {
	case reads(types.Int64):
		return types.Int64
	case digits > 0 && digits <= types.MaxPrecision:
		return types.Decimal(digits, 0)
	case doubleFolder().MatchString(text) && reads(types.Float64):
		return types.Float64
	case dateFolder().MatchString(text) && reads(types.Date):
		return types.Date
	case timeFolder().MatchString(unescape(text)) && reads(types.TimestampOf(settings.ZonelessTimestamps)):
		return types.TimestampOf(settings.ZonelessTimestamps)
	case settings.TimeType && clockFolder().MatchString(unescape(text)) && reads(types.Time(types.MaxTimePrecision)):
		return types.Time(types.MaxTimePrecision)
	}
	return types.String
}

// wholeDigits returns the precision of a number that is written with no place after the point, such as 1. or 1.5e3, or 0.
func wholeDigits(text string) int {
	parts := decimalFolder().FindStringSubmatch(text)
	if parts == nil || parts[1]+parts[2] == "" {
		return 0
	}
	exponent, _ := strconv.Atoi(parts[3])
	if exponent < len(parts[2]) {
		return 0
	}
	return max(1, len(strings.TrimLeft(parts[1]+parts[2], "0"))) + exponent - len(parts[2])
}

// looksLikeCode reports whether a number is more likely a code, such as 007, 4E2 or 1d, than a month, a day or an amount.
func looksLikeCode(text string) bool {
	return len(text) > 2 && text[0] == '0' && text[1] >= '0' && text[1] <= '9' ||
		strings.ContainsAny(text, "0123456789") && strings.ContainsAny(text, "dDeEfF") && !strings.Contains(text, ".")
}

// widerPartitionType joins two types. Where that could lose digits, the result is a string.
func widerPartitionType(a, b types.Type) types.Type {
	if a.Kind > b.Kind || a.Kind == b.Kind && a.Precision > b.Precision {
		a, b = b, a
	}
	switch {
	case a.Kind == types.KindNull, a.Kind == b.Kind,
		a.Kind == types.KindInt32 && (b.Kind == types.KindInt64 || b.Kind == types.KindFloat64),
		a.Kind == types.KindDate && (b.Kind == types.KindTimestamp || b.Kind == types.KindTimestampNTZ):
		return b
	case a.Kind == types.KindInt32 && b.Kind == types.KindDecimal:
		const intDigits = 10
		return types.Decimal(max(b.Precision, intDigits), 0)
	case a.Kind == types.KindInt64 && b.Kind == types.KindDecimal:
		const bigintDigits = 20
		return types.Decimal(max(b.Precision, bigintDigits), 0)
	}
	return types.String
}

// partitionValue reads a folder's value as a type.
func partitionValue(text string, t types.Type, settings *conf.Settings) (types.Value, bool) {
	switch t.Kind {
	case types.KindBinary:
		text = unescapeWith(text, appendByte)
	case types.KindString, types.KindTimestamp, types.KindTimestampNTZ, types.KindTime, types.KindYearMonth, types.KindDayTime:
		text = unescape(text)
	}
	return catalog.ParseValue(text, t, settings.Zone)
}
