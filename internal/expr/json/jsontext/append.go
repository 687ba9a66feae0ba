package jsontext

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/expr/textual"
)

// Characters from these on are written as escapes.
const (
	EscapeBeyondASCII rune = utf8.RuneSelf
	// EscapeSurrogates is for those that take two units of UTF-16.
	EscapeSurrogates rune = 0x10000
	EscapeNone       rune = utf8.MaxRune + 1
)

// AppendString appends s in quotes.
func AppendString(dst []byte, s string, escapeFrom rune) []byte {
	dst = append(dst, '"')
	for at := 0; at < len(s); at++ {
		switch c := s[at]; {
		case c >= utf8.RuneSelf && escapeFrom != EscapeNone:
			r, size := utf8.DecodeRuneInString(s[at:])
			if high, low := utf16.EncodeRune(r); r >= EscapeSurrogates {
				dst = appendUnit(appendUnit(dst, high), low)
			} else if r >= escapeFrom {
				dst = appendUnit(dst, r)
			} else {
				dst = append(dst, s[at:at+size]...)
			}
			at += size - 1
		case c >= ' ' && c != '"' && c != '\\':
			dst = append(dst, c)
		default:
			if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
				dst = append(dst, '\\', `"\bfnrt`[short])
			} else {
				dst = appendUnit(dst, rune(c))
			}
		}
	}
	return append(dst, '"')
}

func appendUnit(dst []byte, unit rune) []byte {
	const digits = "0123456789ABCDEF"
	return append(dst, '\\', 'u', digits[unit>>12&15], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
}

// IsInteger reports whether a number is written without a fraction or an exponent.
func IsInteger(number string) bool { return !strings.ContainsAny(number, ".eE") }

// Float reads a number of 32 or 64 bits.
func Float(number string, bits int) float64 {
	if number == notANumber {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(number, bits) // One that is too large is infinite.
	return f
}

// AppendCompact appends a value without spaces, and with its strings and numbers respelled.
func AppendCompact(dst []byte, value gjson.Result, escapeFrom rune) []byte {
	switch {
	case value.Type == gjson.String:
		return AppendString(dst, value.Str, escapeFrom)
	case value.Type == gjson.Number && !IsInteger(value.Raw):
		if value.Raw == notANumber {
			value.Num = math.NaN()
		}
		if math.Abs(value.Num) <= math.MaxFloat64 {
			return spell.AppendFloat(dst, value.Num, 64)
		}
		return append(spell.AppendFloat(append(dst, '"'), value.Num, 64), '"')
	case value.Raw == "-0":
		return append(dst, '0')
	case value.Type != gjson.JSON:
		return append(dst, value.Raw...)
	}
	dst = append(dst, value.Raw[0])
	value.ForEach(func(key, member gjson.Result) bool {
		if key.Type == gjson.String {
			dst = append(AppendString(dst, key.Str, escapeFrom), ':')
		}
		dst = append(AppendCompact(dst, member, escapeFrom), ',')
		return true
	})
	return textual.CloseList(dst, value.Raw[0]+'}'-'{')
}
