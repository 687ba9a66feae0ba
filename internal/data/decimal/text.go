package decimal

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// AppendDigits appends the digits of a, without its sign.
func AppendDigits(dst []byte, a types.Int128) []byte {
	if a = Abs(a); a.Hi == 0 {
		return strconv.AppendUint(dst, a.Lo, 10)
	}
	const split = 1e19
	high, low := DivMod(a, split)
	dst = strconv.AppendUint(dst, high.Lo, 10)
	for place := uint64(split / 10); place > 0; place /= 10 {
		dst = append(dst, byte('0'+low/place%10))
	}
	return dst
}

// A float64 holds integers up to exactInteger, and powers of ten up to exactPower, exactly.
const (
	exactInteger = 1 << 53
	exactPower   = 22
)

// Float returns the float64 nearest to a decimal.
func Float(a types.Int128, scale int) float64 {
	if n := int64(a.Lo); a.IsInt64() && -exactInteger <= n && n <= exactInteger && scale <= exactPower {
		return float64(n) / math.Pow10(scale)
	}
	return NearestFloat(a, scale, 64)
}

// NearestFloat returns the float of the given size in bits that is nearest to a decimal.
func NearestFloat(a types.Int128, scale, bits int) float64 {
	var room [48]byte
	text := strconv.AppendInt(append(AppendDigits(room[:0], a), 'e'), int64(-scale), 10)
	// The text is well formed, and a value out of range comes back as an infinity.
	f, _ := strconv.ParseFloat(unsafe.String(&text[0], len(text)), bits)
	if a.Hi < 0 {
		return -f
	}
	return f
}

// FromFloat returns the shortest decimal that reads back as f, which must be finite. Its scale may be negative.
func FromFloat(f float64) Number {
	var room [32]byte
	text := strconv.AppendFloat(room[:0], math.Abs(f), 'e', -1, 64)
	var digits, exponent int64
	at, scale := 0, -1
	for ; text[at] != 'e'; at++ {
		if text[at] != '.' {
			digits, scale = digits*10+int64(text[at]-'0'), scale+1
		}
	}
	for _, c := range text[at+2:] {
		exponent = exponent*10 + int64(c-'0')
	}
	if text[at+1] == '-' {
		exponent = -exponent
	}
	return Number{negateIf(f < 0, types.Widen(digits)), scale - int(exponent)}
}

// Floats is Float for a column. high holds the upper words, or is nil if every value fits in low.
func Floats(dst []float64, low, high []int64, scale int) {
	dst = dst[:len(low)]
	divisor := math.Pow10(scale)
	for i, n := range low {
		switch {
		case high != nil:
			dst[i] = Float(types.Int128{Hi: high[i], Lo: uint64(n)}, scale)
		case scale == 0:
			dst[i] = float64(n)
		case uint64(n+exactInteger) <= 2*exactInteger && scale <= exactPower:
			dst[i] = float64(n) / divisor
		default:
			dst[i] = NearestFloat(types.Widen(n), scale, 64)
		}
	}
}

// Float rounds f, as it is spelled, to some digits after the point, and returns the nearest float of the given size in bits.
func (r Rounding) Float(f float64, digits, bits int) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return f
	}
	n := FromFloat(f)
	if n.Scale > digits {
		n.Unscaled, _ = r.Rescale(n.Unscaled, n.Scale, digits)
		n.Scale = digits
	}
	if bits == 64 && n.Scale >= 0 {
		return Float(n.Unscaled, n.Scale)
	}
	return NearestFloat(n.Unscaled, n.Scale, bits)
}
