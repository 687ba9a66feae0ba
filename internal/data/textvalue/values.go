// Package textvalue reads the single values of CSV, JSON and XML, for files and for functions alike.
package textvalue

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Parser reads the values of one column that is not a string and has no parts. A copy serves one goroutine.
type Parser struct {
	Zone *time.Location
	// Pattern spells dates and times. Nil means ISO 8601.
	Pattern *spell.Pattern
	// DecimalMark, if set, is the point or comma of numbers that may have their digits in groups.
	DecimalMark byte
	// Strict refuses a value that inference would not have given this type, because reading it would change it.
	Strict bool
	// AsSpark reads just what Spark does, where a value that is not read becomes NULL and so decides the rows.
	AsSpark bool

	plain []byte
}

// Set reads s, which is trimmed and not empty, into a row of v. It reports false if s is not of v's type.
func (p *Parser) Set(v *vector.Vector, row int, s string) (ok bool) {
	kind := v.Type.Kind
	if p.AsSpark && p.sparkRefuses(kind, s) {
		return false
	}
	if p.DecimalMark != 0 && kind >= types.KindInt8 && kind <= types.KindDecimal {
		if s, ok = p.PlainNumber(s); !ok {
			return false
		}
	}
	switch kind {
	case types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64:
		v.Ints[row], ok = p.integer(s, 8<<(kind-types.KindInt8))
	case types.KindFloat32:
		v.Floats()[row], ok = spell.ParseFloat(s, 32)
	case types.KindFloat64:
		v.Floats()[row], ok = p.double(s)
	case types.KindDecimal:
		return p.setDecimal(v, row, s)
	case types.KindBool:
		var value bool
		value, ok = ParseBool(s)
		v.Ints[row] = types.BoolValue(value).Int
	case types.KindDate:
		v.Ints[row], ok = p.Date(s)
	case types.KindTimestamp:
		v.Ints[row], ok = p.Timestamp(s)
	case types.KindTimestampNTZ:
		v.Ints[row], ok = p.wallClock(s)
	case types.KindYearMonth, types.KindDayTime:
		v.Ints[row], ok = spell.ParseInterval(s, v.Type)
	}
	return ok
}

// sparkRefuses reports whether s is among the spellings that only Tenon reads.
func (p *Parser) sparkRefuses(kind types.Kind, s string) bool {
	switch kind {
	case types.KindFloat32, types.KindFloat64:
		word := strings.TrimLeft(s, "+-")
		return word != "" && word[0] > '9' && word != "NaN" && word != "Infinity" && s != "Inf" && s != "-Inf"
	case types.KindTimestampNTZ:
		return p.Pattern == nil && spell.HasZone(s)
	}
	return false
}

// PlainNumber returns s with a point and without groups, until the next call.
func (p *Parser) PlainNumber(s string) (plain string, ok bool) {
	p.plain, ok = AppendPlainNumber(p.plain[:0], s, p.DecimalMark)
	return vector.View(p.plain), ok
}

// ParseBool reads true or false in any letter case.
func ParseBool(s string) (value, ok bool) {
	value = len(s) == len("true") && strings.EqualFold(s, "true")
	return value, value || len(s) == len("false") && strings.EqualFold(s, "false")
}

func (p *Parser) integer(s string, bits int) (int64, bool) {
	n, ok := scanNumber(s)
	if !ok || !n.isInteger() || n.isCode && p.Strict {
		return 0, false
	}
	value := int64(n.digits)
	if n.whole > types.MaxNarrowPrecision {
		value, ok = spell.ParseInt(s)
	} else if n.negative {
		value = -value
	}
	return value, ok && value<<(64-bits)>>(64-bits) == value
}

func (p *Parser) double(s string) (float64, bool) {
	n, ok := scanNumber(s)
	switch {
	case p.Strict && (ok && (n.isCode || n.outgrowsDouble(s)) || !ok && !IsNotFinite(s)):
		return 0, false
	case !ok && s == "-nan":
		return math.NaN(), true
	case !ok || n.exponent || n.whole+n.fraction > safeDigits:
		return spell.ParseFloat(s, 64)
	}
	// Both sides of the division are exact, so it rounds once, correctly.
	value := float64(int64(n.digits)) / float64(decimal.NarrowPow10(int(n.fraction)))
	if n.negative {
		value = -value
	}
	return value, true
}

func (p *Parser) setDecimal(v *vector.Vector, row int, s string) bool {
	if p.Strict {
		if n, ok := scanNumber(s); !ok || n.isCode || n.exponent || int(n.fraction) > v.Type.Scale {
			return false
		}
	}
	unscaled, err := spell.ParseDecimal(s, v.Type.Precision, v.Type.Scale)
	if err != nil && p.DecimalMark == 0 && strings.Contains(s, ",") {
		// Spark drops every comma, and so reads 1,5 as 15. Otherwise only those between groups of three digits go.
		grouped := p.AsSpark
		if p.AsSpark {
			p.plain = slices.DeleteFunc(append(p.plain[:0], s...), func(c byte) bool { return c == ',' })
		} else {
			p.plain, grouped = AppendPlainNumber(p.plain[:0], s, '.')
		}
		if grouped {
			unscaled, err = spell.ParseDecimal(vector.View(p.plain), v.Type.Precision, v.Type.Scale)
		}
	}
	v.SetDecimal(row, unscaled)
	return err == nil
}

const isoDateBytes = len("2006-01-02")

// Date reads a date.
func (p *Parser) Date(s string) (days int64, ok bool) {
	switch {
	case p.Pattern != nil:
		micros, ok := p.wallClock(s)
		days, _ = datetime.Split(micros)
		return days, ok
	case len(s) == isoDateBytes && s[4] == '-' && s[7] == '-' && AllDigits(s[:4]) && AllDigits(s[5:7]) && AllDigits(s[8:]):
		return datetime.Date(pair(s)*100+pair(s[2:]), pair(s[5:]), pair(s[8:]))
	case p.Strict && (len(s) > isoDateBytes || !startsLikeDate(s) || strings.ContainsAny(s, " T")):
		return 0, false
	}
	return spell.ParseDate(s)
}

func pair(s string) int64 { return int64(s[0]-'0')*10 + int64(s[1]-'0') }

// startsLikeDate reports whether s starts with a year of four digits, a month and a day.
func startsLikeDate(s string) bool {
	return len(s) >= len("2006-1-2") && s[4] == '-' && (s[6] == '-' || s[7] == '-') && AllDigits(s[:4])
}

// Timestamp reads an instant.
func (p *Parser) Timestamp(s string) (micros int64, ok bool) {
	switch {
	case p.Pattern != nil:
		return p.Pattern.Parse(s, p.Zone)
	case p.Strict && (!startsLikeDate(s) || strings.ContainsAny(s, " T") && strings.IndexByte(s, ':') < 0):
		return 0, false
	}
	return spell.ParseTimestamp(s, p.Zone)
}

func (p *Parser) wallClock(s string) (micros int64, ok bool) {
	if p.Pattern != nil {
		micros, _, ok = p.Pattern.ParseLocal(s)
		return micros, ok
	}
	return spell.ParseTimestampNTZ(s)
}
