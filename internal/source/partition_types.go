package source

import (
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/conf"
	"github.com/tenon-sql/tenon/internal/spell"
	"github.com/tenon-sql/tenon/internal/types"
)

// nullPartition is the folder value that stands for NULL.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// inferPartitionType returns the type that Spark gives a partition column with these folder values.
func inferPartitionType(texts []string, settings *conf.Settings) types.Type {
	common := types.Null
	for _, text := range texts {
		if text != nullPartition && text != "" {
			common = widerPartitionType(common, narrowestType(text, settings))
		}
	}
	return common
}

func narrowestType(text string, settings *conf.Settings) types.Type {
	digits := min(max(1, len(strings.TrimLeft(text, "+-0"))), types.MaxPrecision)
	for _, t := range []types.Type{types.Int32, types.Int64, types.Decimal(digits, 0), types.Float64, types.Date, types.Timestamp} {
		if _, ok := partitionValue(text, t, settings); ok && looksLike(unescape(text), t) {
			return t
		}
	}
	return types.String
}

// looksLike reports whether inference takes text for a type that it can be cast to. It is stricter than the cast.
func looksLike(text string, t types.Type) bool {
	var err error
	switch t.Kind {
	case types.KindDecimal:
		return strings.Trim(text, "+-0123456789") == ""
	case types.KindFloat64:
		return strings.ContainsAny(text, "0123456789") || text == "NaN" || strings.TrimLeft(text, "+-") == "Infinity"
	case types.KindDate:
		_, err = time.Parse(time.DateOnly, text)
	case types.KindTimestamp:
		_, err = time.Parse(time.DateTime, text)
	}
	return err == nil
}

// losesZeros reports whether a number is more likely a code, such as 007, than a month, a day or an hour.
func losesZeros(text string) bool {
	return len(text) > 2 && text[0] == '0' && text[1] >= '0' && text[1] <= '9'
}

// widerPartitionType joins two types. Where that could lose digits, the result is a string.
func widerPartitionType(a, b types.Type) types.Type {
	if a.Kind > b.Kind || a.Kind == b.Kind && a.Precision > b.Precision {
		a, b = b, a
	}
	switch {
	case a.Kind == types.KindNull, a.Kind == b.Kind,
		a.Kind == types.KindInt32 && (b.Kind == types.KindInt64 || b.Kind == types.KindFloat64),
		a.Kind == types.KindDate && b.Kind == types.KindTimestamp:
		return b
	case a.IsIntegral() && b.Kind == types.KindDecimal:
		const bigintDigits = 20
		return types.Decimal(max(b.Precision, bigintDigits), 0)
	}
	return types.String
}

// partitionValue reads a folder's value as a type.
func partitionValue(text string, t types.Type, settings *conf.Settings) (types.Value, bool) {
	if text == nullPartition || text == "" {
		return types.NullValue, true
	}
	text = unescape(text)
	switch t.Kind {
	case types.KindString, types.KindBinary:
		return types.Value{Str: text}, true
	case types.KindBool:
		b, ok := spell.ParseBool(text)
		return types.BoolValue(b), ok
	case types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64:
		n, err := strconv.ParseInt(text, 10, 8<<(t.Kind-types.KindInt8))
		return types.IntValue(n), err == nil
	case types.KindFloat32, types.KindFloat64:
		f, ok := spell.ParseFloat(text, 32<<(t.Kind-types.KindFloat32))
		return types.Value{Float: f}, ok
	case types.KindDecimal:
		n, err := spell.ParseDecimal(text, t.Precision, t.Scale)
		return types.DecimalValue(n), err == nil
	case types.KindDate:
		days, ok := spell.ParseDate(text)
		return types.IntValue(days), ok
	case types.KindTimestamp:
		micros, ok := spell.ParseTimestamp(text, settings.Zone)
		return types.IntValue(micros), ok
	case types.KindTimestampNTZ:
		micros, ok := spell.ParseTimestampNTZ(text)
		return types.IntValue(micros), ok
	case types.KindYearMonth, types.KindDayTime:
		n, ok := spell.ParseInterval(text, t)
		return types.IntValue(n), ok
	}
	return types.Value{}, false
}
