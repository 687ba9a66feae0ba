package layout

import (
	"bytes"
	"math"
	"strconv"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
)

// digits is a number without its sign: 0.text times 10 to the power of point. The text neither starts nor ends with a zero.
type digits struct {
	text  []byte
	point int
}

func digitsOf(room []byte, n decimal.Number) digits {
	text := bytes.TrimLeft(spell.AppendDecimal(room, decimal.Abs(n.Unscaled), 0), "0")
	if len(text) == 0 {
		return digits{}
	}
	return digits{bytes.TrimRight(text, "0"), len(text) - n.Scale}
}

// at returns the digit at a place that is counted from the first, and may be outside the text.
func (d digits) at(place int) byte {
	if place < 0 || place >= len(d.text) {
		return '0'
	}
	return d.text[place]
}

// rounded keeps so many digits. A half goes up or down as lean says, and to the even digit if that is 0.
func (d digits) rounded(keep int, lean func() int) digits {
	if keep >= len(d.text) {
		return d
	}
	up := d.at(keep) >= '5'
	if keep == len(d.text)-1 && d.at(keep) == '5' {
		way := lean()
		up = way > 0 || way == 0 && d.at(keep-1)%2 == 1
	}
	whole := d.text
	if d.text = d.text[:max(keep, 0)]; !up {
		d.text = bytes.TrimRight(d.text, "0")
	} else if d.text = bytes.TrimRight(d.text, "9"); len(d.text) == 0 {
		d.text, d.point = append(whole[:0], '1'), d.point+1
	} else {
		d.text[len(d.text)-1]++
	}
	if len(d.text) == 0 {
		return digits{}
	}
	return d
}

// AppendExact appends an integer or a decimal.
func (l *Layout) AppendExact(dst []byte, n decimal.Number) []byte {
	var room [48]byte
	n.Scale -= l.shift
	return l.append(dst, n.Unscaled.Hi < 0, digitsOf(room[:0], n), func() int { return 0 })
}

// AppendFloat appends a double.
func (l *Layout) AppendFloat(dst []byte, x float64) []byte {
	switch x *= math.Pow10(l.shift); {
	case math.IsNaN(x):
		return append(dst, "NaN"...)
	case math.IsInf(x, 0):
		around := l.around(x < 0)
		return append(append(append(dst, around.prefix...), "∞"...), around.suffix...)
	}
	var room [48]byte
	d := digitsOf(room[:0], decimal.FromFloat(x))
	// Whether it is a half is decided by the exact binary value.
	return l.append(dst, math.Signbit(x), d, func() int {
		const mostDigits = 800
		exact, _, _ := bytes.Cut(strconv.AppendFloat(nil, math.Abs(x), 'e', mostDigits, 64), []byte("e"))
		exact[1] = exact[0]
		return bytes.Compare(bytes.TrimRight(exact[1:], "0"), d.text)
	})
}

func (l *Layout) around(negative bool) affixes {
	if negative {
		return l.negative
	}
	return l.positive
}

func (l *Layout) append(dst []byte, negative bool, d digits, lean func() int) []byte {
	around := l.around(negative)
	if dst = append(dst, around.prefix...); l.exponent > 0 {
		return append(l.appendScientific(dst, d.rounded(l.mostWhole+l.mostAfter, lean)), around.suffix...)
	}
	d = d.rounded(d.point+l.mostAfter, lean)
	whole, after := max(l.leastWhole, d.point), max(l.leastAfter, len(d.text)-d.point)
	if after == 0 {
		whole = max(whole, 1)
	}
	for left := whole; left > 0; left-- {
		if dst = append(dst, d.at(d.point-left)); l.group > 0 && left > 1 && (left-1)%l.group == 0 {
			dst = append(dst, ',')
		}
	}
	if after > 0 || l.alwaysPoint {
		dst = append(dst, '.')
	}
	for i := range after {
		dst = append(dst, d.at(d.point+i))
	}
	return append(dst, around.suffix...)
}

func (l *Layout) appendScientific(dst []byte, d digits) []byte {
	whole := l.leastWhole
	if step := l.mostWhole; step > 1 && step > l.leastWhole { // the exponent is a multiple of it
		if whole = ((d.point-1)%step+step)%step + 1; len(d.text) == 0 {
			whole = 1
		}
	}
	count := max(len(d.text), whole, l.leastWhole+l.leastAfter)
	for i := range count {
		if i == whole {
			dst = append(dst, '.')
		}
		dst = append(dst, d.at(i))
	}
	if l.alwaysPoint && count == whole {
		dst = append(dst, '.')
	}
	exponent := int64(d.point - whole)
	if dst = append(dst, 'E'); len(d.text) == 0 {
		exponent = 0
	} else if exponent < 0 {
		dst, exponent = append(dst, '-'), -exponent
	}
	var room [8]byte
	spelled := strconv.AppendInt(room[:0], exponent, 10)
	for range l.exponent - len(spelled) {
		dst = append(dst, '0')
	}
	return append(dst, spelled...)
}
