package text

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func (d directive) spellFloat(x float64) string {
	if math.IsNaN(x) {
		return "NaN"
	} else if math.IsInf(x, 0) {
		d.width = 0 // no zeros pad it
		return d.signed(x < 0, []byte("Infinity"))
	}
	n, places, scientific := decimal.FromFloat(x), d.precision, d.verb|0x20 == 'e'
	if places < 0 {
		places = 6
	}
	if d.verb|0x20 == 'g' { // the precision counts all the digits
		places = max(places, 1) - 1
		_, exponent := mantissaOf(n, places)
		if scientific = exponent < -4 || exponent > places; !scientific {
			places -= exponent
		}
	}
	digits, exponent := mantissaOf(n, places)
	if !scientific {
		digits = appendFixed(digits[:0], n, places)
	}
	if places == 0 && d.has('#') {
		digits = append(digits, '.')
	}
	if scientific {
		digits = append(append(digits, 'e'), directive{flags: "+0", width: 3}.signed(exponent < 0, strconv.AppendInt(nil, int64(max(exponent, -exponent)), 10))...)
	}
	return d.signed(math.Signbit(x), digits)
}

// grouped puts commas among the digits before the point.
func grouped(digits []byte) []byte {
	for at := len(digits) - len(bytes.TrimLeft(digits, "0123456789")) - 3; at > 0; at -= 3 {
		digits = slices.Insert(digits, at, ',')
	}
	return digits
}

func (d directive) signed(negative bool, digits []byte) string {
	if d.has(',') {
		digits = grouped(digits)
	}
	switch {
	case negative && d.has('('):
		return d.zeroPadded("(", digits, ")")
	case negative:
		return d.zeroPadded("-", digits, "")
	case d.has('+'):
		return d.zeroPadded("+", digits, "")
	case d.has(' '):
		return d.zeroPadded(" ", digits, "")
	}
	return d.zeroPadded("", digits, "")
}

func (d directive) zeroPadded(before string, digits []byte, after string) string {
	if d.has('0') {
		before += strings.Repeat("0", max(0, d.width-len(before)-len(digits)-len(after)))
	}
	return before + vector.View(digits) + after
}

// appendFixed appends a number, without its sign, with so many digits after the point.
func appendFixed(dst []byte, n decimal.Number, digits int) []byte {
	if n.Scale > digits {
		n.Unscaled, _ = decimal.HalfUp.Rescale(n.Unscaled, n.Scale, digits)
		n.Scale = digits
	}
	dst = spell.AppendDecimal(dst, decimal.Abs(n.Unscaled), max(n.Scale, 0))
	for scale := n.Scale; scale < digits; scale++ {
		if scale == 0 {
			dst = append(dst, '.')
		}
		dst = append(dst, '0')
	}
	return dst
}

// mantissaOf spells a number with one digit before the point and so many after it, and returns its power of ten too.
func mantissaOf(n decimal.Number, places int) (digits []byte, exponent int) {
	if n.Unscaled != (types.Int128{}) {
		exponent = decimal.Digits(n.Unscaled) - 1 - n.Scale
	}
	digits = appendFixed(nil, decimal.Number{Unscaled: n.Unscaled, Scale: n.Scale + exponent}, places)
	if bytes.HasPrefix(digits, []byte("10")) {
		return appendFixed(digits[:0], decimal.Number{Unscaled: types.Widen(1)}, places), exponent + 1
	}
	return digits, exponent
}
