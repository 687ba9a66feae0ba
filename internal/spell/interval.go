package spell

import (
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/datetime"
	"github.com/tenon-sql/tenon/internal/decimal"
	"github.com/tenon-sql/tenon/internal/types"
)

// intervalFields gives each field's size in months or microseconds, and the character before it when it is not the first.
var intervalFields = [...]struct {
	size      int64
	separator byte
}{
	types.Year: {12, 0}, types.Month: {1, '-'}, types.Day: {datetime.Day, 0},
	types.Hour: {datetime.Hour, ' '}, types.Minute: {datetime.Minute, ':'}, types.Second: {datetime.Second, ':'},
}

// UnitSize returns the months or microseconds in one of an interval's fields.
func UnitSize(unit types.Unit) int64 { return intervalFields[unit].size }

// appendFields appends an interval's sign and whole fields, and returns the microseconds that are left.
func appendFields(dst []byte, n int64, from, to types.Unit) ([]byte, int64) {
	rest := uint64(n)
	if n < 0 {
		dst, rest = append(dst, '-'), -rest
	}
	for unit := from; unit <= to; unit++ {
		field, width := intervalFields[unit], 1
		if unit > from {
			dst = append(dst, field.separator)
		}
		if unit > types.Day {
			width = 2
		}
		dst = datetime.AppendPadded(dst, int64(rest/uint64(field.size)), width)
		rest %= uint64(field.size)
	}
	return dst, int64(rest)
}

// appendInterval appends an interval as a literal: INTERVAL '1 02:03' DAY TO MINUTE.
func appendInterval(dst []byte, n int64, t types.Type) []byte {
	dst, micros := appendFields(append(dst, "INTERVAL '"...), n, t.From, t.To)
	if t.To == types.Second {
		dst = appendFraction(dst, micros)
	}
	return append(append(dst, "' "...), strings.ToUpper(qualifier(t))...)
}

func qualifier(t types.Type) string { return strings.TrimPrefix(t.String(), "interval ") }

// appendHiveInterval appends an interval with all its fields: 1-2, or 1 02:03:04.000000000.
func appendHiveInterval(dst []byte, n int64, t types.Type) []byte {
	if t.Kind == types.KindYearMonth {
		dst, _ = appendFields(dst, n, types.Year, types.Month)
		return dst
	}
	dst, micros := appendFields(dst, n, types.Day, types.Second)
	return datetime.AppendPadded(append(dst, '.'), micros*1000, 9)
}

// appendCalendar appends a calendar interval: 1 years 2 days 3.5 seconds.
func appendCalendar(dst []byte, months, days, micros int64) []byte {
	start := len(dst)
	counts := [...]int64{months / 12, months % 12, days, micros / datetime.Hour, micros / datetime.Minute % 60}
	for unit, count := range counts {
		if count != 0 {
			dst = append(append(append(strconv.AppendInt(dst, count, 10), ' '), types.Unit(unit).String()...), "s "...)
		}
	}
	if micros %= datetime.Minute; micros == 0 && len(dst) > start {
		return dst[:len(dst)-1]
	}
	if micros < 0 {
		dst, micros = append(dst, '-'), -micros
	}
	return append(appendFraction(strconv.AppendInt(dst, micros/datetime.Second, 10), micros%datetime.Second), " seconds"...)
}

// ParseInterval reads the fields of an interval of type t, such as '-1 02:03' for DAY TO MINUTE,
// or a whole literal, as months or microseconds.
func ParseInterval(s string, t types.Type) (int64, bool) {
	const keyword = "interval "
	s = trim(s)
	if len(s) < len(keyword) || !strings.EqualFold(s[:len(keyword)], keyword) {
		return parseFields(s, t, false)
	}
	s, negative := cutSign(trim(s[len(keyword):]))
	quoted, ok := strings.CutPrefix(s, "'")
	fields, units, _ := strings.Cut(quoted, "'")
	if !ok || !strings.EqualFold(strings.Join(strings.Fields(units), " "), qualifier(t)) {
		return 0, false
	}
	return parseFields(fields, t, negative)
}

func parseFields(s string, t types.Type, negated bool) (int64, bool) {
	s, negative := cutSign(s)
	digits, s := cutDigits(s)
	first, ok := ParseInt(digits)
	total := decimal.Mul64(first, UnitSize(t.From))
	for unit := t.From + 1; ok && unit <= t.To; unit++ {
		var n int64
		n, s, ok = cutNumber(s, intervalFields[unit].separator)
		ok = ok && n*UnitSize(unit) < UnitSize(unit-1)
		total = total.Add(types.Widen(n * UnitSize(unit)))
	}
	if t.To == types.Second && len(s) > 1 && len(s) <= len(".123456789") && s[0] == '.' {
		var micros int64
		micros, s = cutFraction(s[1:])
		total = total.Add(types.Widen(micros))
	}
	if negative != negated {
		total = total.Neg()
	}
	n := int64(total.Lo)
	return n, ok && s == "" && total.IsInt64() && (t.Kind == types.KindDayTime || n == int64(int32(n)))
}

// ParseCalendar reads numbers and units in turn, such as '1 year -2 days 3.5 seconds', perhaps after INTERVAL.
func ParseCalendar(s string) (months, days, micros int64, ok bool) {
	words := strings.Fields(strings.TrimPrefix(strings.ToLower(trim(s)), "interval "))
	var totals [3]types.Int128
	for ok = len(words) > 0 && len(words)%2 == 0; ok && len(words) > 0; words = words[2:] {
		field, size, scale := calendarUnit(strings.TrimSuffix(words[1], "s"))
		count, err := ParseDecimal(words[0], types.MaxNarrowPrecision, scale)
		ok = size > 0 && err == nil && (scale > 0 || !strings.Contains(words[0], ".")) && !strings.Contains(words[0], "e")
		totals[field] = totals[field].Add(decimal.Mul64(int64(count.Lo), size))
		ok = ok && totals[field].IsInt64()
	}
	return int64(totals[0].Lo), int64(totals[1].Lo), int64(totals[2].Lo), ok
}

// calendarUnit says which of months, days and microseconds a unit adds to, and how many
// for each step of a number with the given scale. An unknown unit has no size.
func calendarUnit(name string) (field int, size int64, scale int) {
	switch name {
	case "year":
		return 0, 12, 0
	case "month":
		return 0, 1, 0
	case "week":
		return 1, 7, 0
	case "day":
		return 1, 1, 0
	case "hour":
		return 2, datetime.Hour, 0
	case "minute":
		return 2, datetime.Minute, 0
	case "second":
		return 2, 1, 6
	case "millisecond":
		return 2, datetime.Millisecond, 0
	case "microsecond":
		return 2, 1, 0
	}
	return 0, 0, 0
}
