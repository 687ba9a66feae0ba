package delta

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

const (
	// exactDigits of a decimal are left as they are by a writer that passes it through a double.
	exactDigits = 14
	// floatError is more than the share by which a float's shortest spelling, read as a double, differs from it.
	floatError = 1.0 / (1 << 22)
	// wholeMinuteZones is 1973 in microseconds. Before it some zones had offsets with seconds, which writers have dropped.
	wholeMinuteZones = 94_694_400_000_000
)

// side is -1 for a minimum and 1 for a maximum.
type side int64

const (
	lowSide  side = -1
	highSide side = 1
)

// fileRanges reads the statistics of files when they are asked for, and widens them by all that a writer may have lost.
type fileRanges struct {
	files    []*txlog.Add
	physical []types.Field
}

// stats is empty for a text that is cut short, whose last number would be wrong.
func (r fileRanges) stats(file int) string {
	if text := strings.TrimSpace(r.files[file].Stats); strings.HasSuffix(text, "}") {
		return text
	}
	return ""
}

// countIn returns -1 for what is no count.
func countIn(member gjson.Result) int64 {
	if n, ok := spell.ParseInt(member.Raw); ok && n >= 0 {
		return n
	}
	return -1
}

func (r fileRanges) rows(file int) (stored, deleted int64) {
	if v := r.files[file].DeletionVector; v != nil {
		deleted = max(0, v.Cardinality)
	}
	return countIn(gjson.Get(r.stats(file), "numRecords")), deleted
}

func (r fileRanges) lookUp(file, column int, group string) gjson.Result {
	return gjson.Get(r.stats(file), group+"."+gjson.Escape(r.physical[column].Name))
}

func (r fileRanges) rangeOf(file, column int) reading.Range {
	t := r.physical[column].Type
	if len(t.Fields) > 0 {
		return reading.UnknownRange // some writers count the NULLs of an array's elements as its own
	}
	// These are the two counts that hold whatever a deletion vector has taken out since.
	stored, _ := r.rows(file)
	nulls := countIn(r.lookUp(file, column, "nullCount"))
	found := reading.Range{Min: limit(r.lookUp(file, column, "minValues"), t, lowSide), Max: types.NullValue, NoNulls: nulls == 0}
	found.OnlyNulls = nulls > 0 && nulls == stored
	if !t.IsFloating() { // whose maximum may leave out NaN
		found.Max = limit(r.lookUp(file, column, "maxValues"), t, highSide)
	}
	return found
}

// excludes uses the maximum of floats for a bound that NaN is above.
func (r fileRanges) excludes(file int, bound reading.Bound) bool {
	t := r.physical[bound.Column].Type
	return t.IsFloating() && !bound.Max.Null && !math.IsNaN(bound.Max.Float) &&
		bound.Excludes(t, types.NullValue, limit(r.lookUp(file, bound.Column, "maxValues"), t, highSide))
}

// limit returns a value that none in the file is beyond, or NULL.
func limit(member gjson.Result, t types.Type, s side) types.Value {
	text := member.Raw
	if member.Type == gjson.String {
		text = member.Str
	} else if member.Type == gjson.Null || member.Type == gjson.JSON || !t.IsNumeric() && t.Kind != types.KindBool {
		return types.NullValue // delta-rs spells some dates as counts of days, which would pass for years
	}
	value, ok := parseValue(text, t, time.UTC)
	switch {
	case !ok || t.Kind == types.KindBinary:
		return types.NullValue
	case t.Kind == types.KindString:
		return stringLimit(text, s)
	case t.IsFloating():
		return floatLimit(value.Float, s)
	case t.Kind == types.KindDecimal:
		return decimalLimit(text, value.Decimal(), s)
	case t.Kind == types.KindTimestamp && (value.Int < wholeMinuteZones || !spell.HasZone(text)):
		return timeLimit(value.Int, 24*time.Hour, s)
	case t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ:
		return timeLimit(value.Int, time.Millisecond-time.Microsecond, s)
	}
	return value
}

// stringLimit takes any maximum for the start of a longer one, since the length at which writers cut is theirs to choose.
// U+FFFD stands for bytes that are not UTF-8, or is an older Spark's mark of a cut, so only the text before it counts.
func stringLimit(text string, s side) types.Value {
	at := strings.IndexRune(text, utf8.RuneError)
	switch {
	case at < 0 && s == lowSide:
		return types.Value{Str: text}
	case at < 0:
		return types.Value{Str: text + "\xff"}
	case s == lowSide:
		return types.Value{Str: text[:at]}
	case at == 0:
		return types.NullValue
	}
	return types.Value{Str: text[:at-1] + string([]byte{text[at-1] + 1})}
}

func floatLimit(f float64, s side) types.Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return types.NullValue
	}
	return types.Value{Float: f + float64(s)*(math.Abs(f)*floatError+math.SmallestNonzeroFloat32)}
}

func decimalLimit(text string, unscaled types.Int128, s side) types.Value {
	if n, ok := spell.ParseInt(text); ok && (n == math.MinInt64 || n == math.MaxInt64) {
		return types.NullValue // delta-rs writes these for whole numbers that are beyond them
	}
	slack, _ := decimal.DivMod(decimal.Abs(unscaled), uint64(decimal.NarrowPow10(exactDigits)))
	if s == lowSide {
		slack = slack.Neg()
	}
	return types.DecimalValue(unscaled.Add(slack))
}

func timeLimit(micros int64, slack time.Duration, s side) types.Value {
	if moved := micros + int64(s)*slack.Microseconds(); (moved > micros) == (s == highSide) {
		return types.IntValue(moved)
	}
	return types.NullValue
}
