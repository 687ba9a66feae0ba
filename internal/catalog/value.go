package catalog

import (
	"strconv"
	"time"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// ParseValue reads a partition's value, or a column's Min or Max.
func ParseValue(text string, t types.Type, zone *time.Location) (types.Value, bool) {
	if text == NullPartition {
		return types.NullValue, true
	}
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
		micros, ok := spell.ParseTimestamp(text, zone)
		return types.IntValue(micros), ok
	case types.KindTimestampNTZ:
		micros, ok := spell.ParseTimestampNTZ(text)
		return types.IntValue(micros), ok
	case types.KindTime:
		nanos, ok := spell.ParseTime(text)
		return types.IntValue(nanos), ok
	case types.KindYearMonth, types.KindDayTime:
		n, ok := spell.ParseInterval(text, t)
		return types.IntValue(n), ok
	}
	return types.Value{}, false
}

// StoredBound spells a value as a Min or a Max.
func StoredBound(t types.Type, value types.Value) string {
	if t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ {
		return time.UnixMicro(value.Int).UTC().Format(AnalysisTime)
	}
	return string(spell.AppendCast(nil, vector.Of(t, value), 0, time.UTC))
}

var typicalLengths = map[types.Kind]int64{
	types.KindBool: 1, types.KindInt8: 1, types.KindInt16: 2, types.KindInt32: 4, types.KindInt64: 8, types.KindFloat32: 4, types.KindFloat64: 8,
	types.KindDecimal: 8, types.KindDate: 4, types.KindTimestamp: 8, types.KindTimestampNTZ: 8, types.KindString: 20, types.KindBinary: 100,
}

// TypicalLength returns the bytes that Spark assumes for a value, or 0 if it does not analyse the type.
func TypicalLength(t types.Type) int64 {
	if t.Kind == types.KindDecimal && t.IsWide() {
		return 16
	}
	return typicalLengths[t.Kind]
}
