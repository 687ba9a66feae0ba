package textvalue

import (
	"math"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
)

const (
	// safeDigits is the most digits of an integer that a double always holds, and exactIntegers the size up to which it does.
	safeDigits    = 15
	exactIntegers = 1 << 53
	// doubleDigits is the most significant digits that a double needs to be written with.
	doubleDigits = 17
	// phoneDigits is the length from which digits after a plus sign are taken for a telephone number.
	phoneDigits = 7
)

// number is the shape of a number in decimal notation.
type number struct {
	// digits is the value without its point and sign, if whole+fraction is at most 18.
	digits             uint64
	whole, fraction    int32
	negative           bool
	hasPoint, exponent bool
	// isCode says that reading it as a number would lose something: a leading zero, or a telephone number's plus.
	isCode bool
}

func scanNumber(s string) (n number, ok bool) {
	at := 0
	if s != "" && (s[0] == '-' || s[0] == '+') {
		n.negative, at = s[0] == '-', 1
	}
	start, digits := at, uint64(0)
	for ; at < len(s) && s[at]-'0' <= 9; at++ {
		digits = digits*10 + uint64(s[at]-'0')
	}
	n.whole = int32(at - start)
	n.isCode = n.whole > 1 && (s[start] == '0' || s[0] == '+' && n.whole >= phoneDigits && at == len(s))
	if n.hasPoint = at < len(s) && s[at] == '.'; n.hasPoint {
		for at++; at < len(s) && s[at]-'0' <= 9; at++ {
			digits = digits*10 + uint64(s[at]-'0')
			n.fraction++
		}
	}
	n.digits, n.exponent = digits, at < len(s)
	return n, n.whole+n.fraction > 0 && (!n.exponent || isExponent(s[at:]))
}

// isExponent allows three digits, as many as a double has. More make a code such as 12E4567.
func isExponent(s string) bool {
	if len(s) < 2 || s[0]|0x20 != 'e' {
		return false
	}
	if s = s[1:]; s[0] == '-' || s[0] == '+' {
		s = s[1:]
	}
	return len(s) <= 3 && AllDigits(s)
}

// AllDigits reports whether s is one or more digits.
func AllDigits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return s != ""
}

func (n number) isInteger() bool { return !n.hasPoint && !n.exponent }

// outgrowsDouble reports whether a double would change the whole part of n, which s spells.
func (n number) outgrowsDouble(s string) bool {
	if n.exponent {
		f, _ := spell.ParseFloat(s, 64)
		return math.IsInf(f, 0)
	}
	if n.whole <= safeDigits {
		return false
	}
	whole, fits := spell.ParseInt(strings.TrimLeft(s, "+-")[:n.whole])
	return !fits || whole > exactIntegers
}

// IsNotFinite reports whether s is one of the usual spellings of NaN or an infinity.
func IsNotFinite(s string) bool {
	switch s {
	case "NaN", "nan", "-nan", "Inf", "+Inf", "-Inf", "inf", "-inf", "Infinity", "+Infinity", "-Infinity":
		return true
	}
	return false
}

// Numbers finds the type that holds some numbers without changing them.
type Numbers struct {
	whole, fraction int32
	needs           needs
}

type needs uint8

const (
	needs64Bits needs = 1 << iota
	needsDecimal
	needsFraction
	needsFloat      // an exponent, or not finite
	outgrowsDouble  // in the whole part
	roundedByDouble // in the fraction
	beyondCodes     // a point, a sign in the exponent, or not finite
)

// Add takes s in, or reports false if it is no number.
func (t *Numbers) Add(s string) bool {
	n, ok := scanNumber(s)
	switch {
	case !ok && IsNotFinite(s):
		t.needs |= needsFraction | needsFloat | beyondCodes
		return true
	case !ok || n.isCode:
		return false
	case n.exponent:
		if t.needs |= needsFraction | needsFloat; n.hasPoint || strings.ContainsAny(s[1:], "+-") {
			t.needs |= beyondCodes
		}
	case n.hasPoint:
		t.needs |= needsFraction | beyondCodes
		if n.whole+n.fraction > doubleDigits && significantDigits(s) > doubleDigits {
			t.needs |= roundedByDouble
		}
	case n.whole > 9:
		if value, fits := spell.ParseInt(s); !fits {
			t.needs |= needsDecimal
		} else if value != int64(int32(value)) {
			t.needs |= needs64Bits
		}
	}
	if n.outgrowsDouble(s) {
		t.needs |= outgrowsDouble
	}
	t.whole, t.fraction = max(t.whole, n.whole), max(t.fraction, n.fraction)
	return true
}

func significantDigits(s string) int {
	s = strings.Trim(s, "+-.0")
	return len(s) - strings.Count(s, ".")
}

// Merge takes in all that o has.
func (t *Numbers) Merge(o Numbers) {
	t.whole, t.fraction, t.needs = max(t.whole, o.whole), max(t.fraction, o.fraction), t.needs|o.needs
}

// MayBeCodes reports whether the values are only digits and the letter E, as 4E2 and 400 are, which a double makes equal.
func (t *Numbers) MayBeCodes() bool { return t.needs&(needsFloat|beyondCodes) == needsFloat }

// HasPoint reports whether the numbers have fractions, and none of them an exponent.
func (t *Numbers) HasPoint() bool { return t.needs&(needsFraction|needsFloat) == needsFraction }

// Decimal returns the decimal type that holds the numbers, if one does. Room is as for Type.
func (t *Numbers) Decimal(room bool) (types.Type, bool) {
	digits := int(t.whole + t.fraction)
	if t.needs&needsFloat != 0 || digits > types.MaxPrecision {
		return types.Type{}, false
	}
	if room {
		digits = types.MaxPrecision
	}
	return types.Decimal(digits, int(t.fraction)), true
}

// Type returns the narrowest type that holds the numbers, which is a string if none does.
// With room, it is wide enough for likely numbers that were not seen.
func (t *Numbers) Type(room bool) types.Type {
	exact, isExact := t.Decimal(room)
	switch {
	case t.needs&(needsFraction|needsDecimal|needs64Bits) == 0 && !room:
		return types.Int32
	case t.needs&(needsFraction|needsDecimal) == 0:
		return types.Int64
	case t.needs&(outgrowsDouble|roundedByDouble) == 0:
		return types.Float64
	case isExact:
		return exact
	case t.needs&outgrowsDouble == 0:
		return types.Float64
	}
	return types.String
}

// AppendPlainNumber rewrites a number that has the given decimal mark, and perhaps groups of three digits, without the
// groups and with a point. It reports false if s is not such a number.
func AppendPlainNumber(dst []byte, s string, mark byte) ([]byte, bool) {
	whole, fraction, hasMark := strings.Cut(s, string(mark))
	if strings.ContainsAny(fraction, ".,") {
		return dst, false
	}
	if whole != "" && (whole[0] == '-' || whole[0] == '+') {
		dst, whole = append(dst, whole[0]), whole[1:]
	}
	groups, run := 0, 0
	for _, r := range whole {
		if r == '.' || r == ',' || r == ' ' || r == '\'' || r == '\u00a0' || r == '\u202f' {
			if run == 0 || run > 3 || groups > 0 && run < 3 {
				return dst, false
			}
			groups, run = groups+1, 0
		} else if r < 0x80 {
			dst, run = append(dst, byte(r)), run+1
		} else {
			return dst, false
		}
	}
	if hasMark {
		dst = append(append(dst, '.'), fraction...)
	}
	return dst, groups == 0 || run == 3 && whole[0] != '0'
}
