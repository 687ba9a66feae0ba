package spell

import (
	"math"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// intervalFields gives each field's size in months or microseconds, and the character before it when it is not the first.
// As the first, it may have so many digits.
var intervalFields = [...]struct {
	size      int64
	separator byte
	digits    int
}{
	types.Year: {12, 0, math.MaxInt}, types.Month: {1, '-', math.MaxInt}, types.Day: {datetime.Day, 0, 9},
	types.Hour: {datetime.Hour, ' ', 10}, types.Minute: {datetime.Minute, ':', 12}, types.Second: {datetime.Second, ':', 13},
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
	if t.To != types.Second { // a cast from a decimal may have left a part of the last field
		n -= n % UnitSize(t.To)
	}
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
	s, isLiteral := cutKeyword(trim(s), isBlank)
	if !isLiteral {
		return parseFields(s, t, false)
	}
	s, negative := cutSign(s)
	quoted, ok := strings.CutPrefix(s, "'")
	fields, units, _ := strings.Cut(quoted, "'")
	if !ok || strings.IndexFunc(units, isBlank) != 0 || !strings.EqualFold(strings.Join(strings.FieldsFunc(units, isBlank), " "), qualifier(t)) {
		return 0, false
	}
	return parseFields(fields, t, negative)
}

// IntervalFault returns what Spark calls a text that ParseInterval refuses.
func IntervalFault(s string, t types.Type) diag.Condition {
	family, unmatched := "day-time", diag.DayTimeIntervalUnmatched.With(s, "day-time", "", t)
	if t.Kind == types.KindYearMonth {
		family, unmatched = "year-month", diag.IntervalUnmatched.With(s, "year-month", "", t)
	}
	// With ones for its numbers, a text of the right form is in range.
	if _, ok := ParseInterval(runOfDigits().ReplaceAllString(s, "1"), t); ok {
		return diag.IntervalParsing.With(s, family)
	}
	return unmatched
}

var runOfDigits = lazyregexp.New(`\d+`)

// isBlank is Java's \s, and isWhitespace its Character.isWhitespace within ASCII.
func isBlank(c rune) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func isWhitespace(c rune) bool { return isBlank(c) || c >= 0x1c && c <= 0x1f }

// cutKeyword drops INTERVAL and the spaces after it, of which there must be one.
func cutKeyword(s string, isSpace func(rune) bool) (rest string, found bool) {
	const keyword = "interval"
	if len(s) > len(keyword) && isOneOf(s[:len(keyword)], keyword) && isSpace(rune(s[len(keyword)])) {
		return strings.TrimLeftFunc(s[len(keyword):], isSpace), true
	}
	return s, false
}

func parseFields(s string, t types.Type, negated bool) (int64, bool) {
	s, negative := cutSign(s)
	digits, s := cutDigits(s)
	first, ok := ParseInt(digits)
	ok = ok && len(digits) <= intervalFields[t.From].digits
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
	s, _ = cutKeyword(strings.ToLower(trim(s)), isWhitespace)
	var totals [3]int64
	for ok = s != ""; ok && s != ""; {
		var negative bool
		var number, unit string
		s, negative = cutSign(s)
		number, s = cutWord(s)
		unit, s = cutWord(s)
		field, amount, valid := calendarAmount(number, strings.TrimSuffix(unit, "s"))
		if negative {
			amount = amount.Neg()
		}
		total := amount.Add(types.Widen(totals[field]))
		totals[field], s = int64(total.Lo), strings.TrimLeftFunc(s, isWhitespace)
		ok = valid && total.IsInt64() && (field == 2 || totals[field] == int64(int32(total.Lo)))
	}
	return totals[0], totals[1], totals[2], ok
}

func cutWord(s string) (word, rest string) {
	s = strings.TrimLeftFunc(s, isWhitespace)
	if end := strings.IndexFunc(s, isWhitespace); end >= 0 {
		return s[:end], s[end:]
	}
	return s, ""
}

// calendarAmount reads a number without a sign. Only seconds have a fraction, of up to nine digits.
func calendarAmount(number, unit string) (field int, amount types.Int128, ok bool) {
	field, size := calendarUnit(unit)
	digits, rest := cutDigits(number)
	count, ok := ParseInt("0" + digits)
	var micros int64
	if unit == "second" && strings.HasPrefix(rest, ".") && len(rest) <= len(".123456789") && number != "." {
		micros, rest = cutFraction(rest[1:])
	}
	return field, decimal.Mul64(count, size).Add(types.Widen(micros)), ok && size > 0 && rest == ""
}

// calendarUnit says which of months, days and microseconds a unit adds to, and how many. An unknown unit has no size.
func calendarUnit(name string) (field int, size int64) {
	switch name {
	case "year":
		return 0, 12
	case "month":
		return 0, 1
	case "week":
		return 1, 7
	case "day":
		return 1, 1
	case "hour":
		return 2, datetime.Hour
	case "minute":
		return 2, datetime.Minute
	case "second":
		return 2, datetime.Second
	case "millisecond":
		return 2, datetime.Millisecond
	case "microsecond":
		return 2, 1
	}
	return 0, 0
}
