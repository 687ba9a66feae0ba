package spell

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// AppendFloat appends a float of 32 or 64 bits as Java spells it: 1.0, 0.001, 1.0E7, NaN.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		if dst = strconv.AppendFloat(dst, f, 'f', -1, bits); f == math.Trunc(f) {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	var room [32]byte
	text := strconv.AppendFloat(room[:0], f, 'e', -1, bits)
	if bytes.IndexByte(text, '.') < 0 {
		text = strconv.AppendFloat(room[:0], f, 'e', 1, bits)
	}
	e := bytes.IndexByte(text, 'e')
	dst = append(append(dst, text[:e]...), 'E')
	if text[e+1] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(text[e+2:], "0")...)
}

// AppendDecimal appends a decimal with all the digits of its scale and no exponent.
func AppendDecimal(dst []byte, unscaled types.Int128, scale int) []byte {
	if unscaled.Hi < 0 {
		dst = append(dst, '-')
	}
	var room [40]byte
	digits := decimal.AppendDigits(room[:0], unscaled)
	whole := len(digits) - scale
	if scale == 0 {
		return append(dst, digits...)
	}
	if whole > 0 {
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	dst = append(dst, "0."...)
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendJavaDecimal is AppendDecimal, but with an exponent if more than five zeros would follow the point: 1.0E-7.
func AppendJavaDecimal(dst []byte, unscaled types.Int128, scale int) []byte {
	afterFirst := decimal.Digits(unscaled) - 1
	if scale-afterFirst <= 6 {
		return AppendDecimal(dst, unscaled, scale)
	}
	return strconv.AppendInt(append(AppendDecimal(dst, unscaled, afterFirst), 'E'), int64(afterFirst-scale), 10)
}

// trim drops the spaces and control characters that a cast ignores.
func trim(s string) string {
	for s != "" && (s[0] <= ' ' || s[0] == 0x7f) {
		s = s[1:]
	}
	for s != "" && (s[len(s)-1] <= ' ' || s[len(s)-1] == 0x7f) {
		s = s[:len(s)-1]
	}
	return s
}

// trimAsJava is trim for the casts that Spark leaves to Java, which keeps DEL.
func trimAsJava(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// cutDigits splits s after its leading digits.
func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return s[:n], s[n:]
}

// valueOf reads at most 18 digits.
func valueOf(digits string) (n int64) {
	for i := range len(digits) {
		n = n*10 + int64(digits[i]-'0')
	}
	return n
}

// ParseInt reads a 64-bit integer with an optional sign.
func ParseInt(s string) (int64, bool) {
	s, negative := cutSign(trim(s))
	var n uint64
	for i := range len(s) {
		digit := s[i] - '0'
		if digit > 9 || n > math.MaxInt64/10 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	if negative {
		return -int64(n), s != "" && n <= 1<<63
	}
	return int64(n), s != "" && n <= math.MaxInt64
}

// ParseTruncatedInt is ParseInt with ANSI mode off: it drops a fraction.
func ParseTruncatedInt(s string) (int64, bool) {
	whole, fraction, found := strings.Cut(trim(s), ".")
	if _, rest := cutDigits(fraction); rest != "" || whole != trim(whole) {
		return 0, false
	}
	if unsigned, _ := cutSign(whole); found && unsigned == "" {
		return 0, true
	}
	return ParseInt(whole)
}

// ParseBool reads true, t, yes, y, 1 and their opposites, in any letter case.
func ParseBool(s string) (value, ok bool) {
	s = trim(s)
	value = isOneOf(s, "true", "t", "yes", "y", "1")
	return value, value || isOneOf(s, "false", "f", "no", "n", "0")
}

func isOneOf(s string, words ...string) bool {
	for _, word := range words {
		if len(s) == len(word) && strings.EqualFold(s, word) {
			return true
		}
	}
	return false
}

// ParseFloat reads a float of 32 or 64 bits as Java does, and also inf, infinity and nan in any letter case.
func ParseFloat(s string, bits int) (float64, bool) {
	s = trimAsJava(s)
	unsigned, _ := cutSign(s)
	switch {
	case unsigned == "":
		return 0, false
	case unsigned == "NaN" || isOneOf(s, "nan"):
		return math.NaN(), true
	case isOneOf(unsigned, "inf", "infinity"):
	case unsigned[0]-'0' > 9 && unsigned[0] != '.', strings.IndexByte(s, '_') >= 0:
		return 0, false
	case s[len(s)-1]|0x20 == 'd' || s[len(s)-1]|0x20 == 'f':
		s = s[:len(s)-1]
	}
	f, err := strconv.ParseFloat(s, bits)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// The reasons for which ParseDecimal fails.
var (
	ErrMalformed = errors.New("not a number")
	ErrTooLarge  = errors.New("too many digits")
	// ErrBeyondDecimals is ErrTooLarge for a number that no decimal type holds.
	ErrBeyondDecimals = fmt.Errorf("%w for any decimal", ErrTooLarge)
)

// ParseDecimal reads a number, which may have an exponent, as the unscaled value of a decimal. It rounds half up.
// The digits may be those of any script.
func ParseDecimal(text string, precision, scale int) (types.Int128, error) {
	s, negative := cutSign(trimAsJava(text))
	whole, s := cutDigits(s)
	var fraction string
	if s != "" && s[0] == '.' {
		fraction, s = cutDigits(s[1:])
	}
	exponent, ok := parseExponent(s)
	if !ok || whole == "" && fraction == "" {
		if plain := strings.Map(asciiDigit, text); plain != text {
			return ParseDecimal(plain, precision, scale)
		}
		return types.Int128{}, ErrMalformed
	}
	if int64(len(whole))+exponent >= types.MaxPrecision && wholeDigits(whole, fraction)+exponent > types.MaxPrecision {
		return types.Int128{}, ErrBeyondDecimals
	}
	var n types.Int128
	if pad := scale - len(fraction); exponent == 0 && pad >= 0 && len(whole)+scale <= types.MaxNarrowPrecision {
		n = types.Widen(valueOf(whole)*decimal.NarrowPow10(scale) + valueOf(fraction)*decimal.NarrowPow10(pad))
	} else {
		n, ok = leadingDigits(whole, fraction, int64(len(whole)+scale)+exponent)
	}
	if !ok || !decimal.Fits(n, precision) {
		return types.Int128{}, ErrTooLarge
	}
	if negative {
		n = n.Neg()
	}
	return n, nil
}

// asciiDigit returns 0 to 9 for a digit of any script that Java holds in one char, and any other character as it is.
func asciiDigit(c rune) rune {
	if c > unicode.MaxASCII {
		for _, digits := range unicode.Nd.R16 {
			if c >= rune(digits.Lo) && c <= rune(digits.Hi) {
				return '0' + (c-rune(digits.Lo))%10
			}
		}
	}
	return c
}

// wholeDigits returns how far before the point the first digit that is not 0 stands, or else the last digit.
func wholeDigits(whole, fraction string) int64 {
	if n := len(strings.TrimLeft(whole, "0")); n > 0 {
		return int64(n)
	}
	return int64(max(1, len(strings.TrimLeft(fraction, "0"))) - len(fraction))
}

func parseExponent(s string) (int64, bool) {
	if s == "" {
		return 0, true
	}
	n, ok := ParseInt(s[1:])
	return n, ok && s[0]|0x20 == 'e' && trim(s[1:]) == s[1:] && n == int64(int32(n))
}

// leadingDigits reads the first count digits of whole and fraction, padded with zeros, and rounds on the next.
func leadingDigits(whole, fraction string, count int64) (n types.Int128, ok bool) {
	written := int64(len(whole) + len(fraction))
	digit := func(i int64) int64 {
		switch {
		case i < 0 || i >= written:
			return 0
		case i < int64(len(whole)):
			return int64(whole[i] - '0')
		}
		return int64(fraction[i-int64(len(whole))] - '0')
	}
	for i := range min(count, written+types.MaxPrecision+1) {
		if !decimal.Fits(n, types.MaxPrecision-1) {
			return n, false
		}
		n, _ = decimal.Mul(n, types.Widen(10))
		n = n.Add(types.Widen(digit(i)))
	}
	return n.Add(types.Widen(digit(count) / 5)), true
}
