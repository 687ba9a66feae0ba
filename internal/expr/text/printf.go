package text

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
)

// directive is one % of Java's Formatter: %[argument$][flags][width][.precision]verb.
type directive struct {
	flags                      string
	argument, width, precision int // -1 if left out
	verb                       byte
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

// cutCount reads up to four digits, and returns -1 for none.
func cutCount(s string) (n int, rest string) {
	rest = s[min(4, len(s)-len(strings.TrimLeft(s, "0123456789"))):]
	n, err := strconv.Atoi(s[:len(s)-len(rest)])
	if err != nil {
		return -1, s
	}
	return n, rest
}

func cutDirective(s string) (d directive, rest string) {
	if d.argument, rest = cutCount(s); !strings.HasPrefix(rest, "$") {
		d.argument, rest = -1, "$"+s
	}
	s = strings.TrimLeft(rest[1:], "-#+ 0,(<")
	d.flags, d.precision = rest[1:len(rest)-len(s)], -1
	if d.width, s = cutCount(s); strings.HasPrefix(s, ".") {
		d.precision, s = cutCount(s[1:])
	}
	if s == "" {
		return d, s
	}
	d.verb = s[0]
	return d, s[1:]
}

func printf(r *expr.Row) ([]byte, error) {
	if r.Null(0) {
		return nil, expr.ErrNull
	}
	text, next, arg := r.Room, 0, 0
	for format := r.Str(0); ; {
		before, after, found := strings.Cut(format, "%")
		if text = append(text, before...); !found {
			return text, nil
		}
		if r.Overruns(text) {
			return nil, r.TooLarge()
		}
		var d directive
		switch d, format = cutDirective(after); {
		case d.verb == '%':
			text = append(text, '%')
			continue
		case d.verb == 'n':
			text = append(text, '\n')
			continue
		case d.argument >= 0:
			arg = d.argument
		case !d.has('<'):
			next++
			arg = next
		}
		spelled, ok := "", arg >= 1 && arg < len(r.Vectors)
		if ok {
			spelled, ok = d.spell(r, arg)
		}
		if !ok {
			return nil, r.Fail(diag.InvalidParameterValue.With("strfmt", r.Name), "%%%s of the format %s is not supported, or has no argument that suits it", after[:len(after)-len(format)], r.Shown(0))
		}
		if d.verb < 'a' {
			spelled = strings.ToUpper(spelled)
		}
		if padding := strings.Repeat(" ", max(0, d.width-chars.Count(spelled))); d.has('-') {
			text = append(append(text, spelled...), padding...)
		} else {
			text = append(append(text, padding...), spelled...)
		}
	}
}

func (d directive) spell(r *expr.Row, i int) (string, bool) {
	t, verb := r.Vectors[i].Type, d.verb|0x20
	// Spark hands Java the days, months, microseconds or nanoseconds that it stores.
	if coerce.IsDatetime(t) || coerce.IsInterval(t) || t.Kind == types.KindTime {
		if t = types.Int64; expr.WidthOf(r.Vectors[i].Type) == 32 {
			t = types.Int32
		}
	}
	switch {
	case verb == 'b':
		return d.cut(strconv.FormatBool(!r.Null(i) && (t.Kind != types.KindBool || r.Int(i) != 0))), true
	case verb == 's' && t.IsIntegral() && !r.Null(i):
		return d.cut(strconv.FormatInt(r.Int(i), 10)), true
	case verb == 's' || r.Null(i):
		return d.cut(string(spell.AppendCast(nil, r.Vectors[i], r.At, r.Zone))), true
	case verb == 'c' && t.IsIntegral():
		return string(utf8.AppendRune(nil, rune(r.Int(i)))), true
	case verb == 'd' && t.IsIntegral():
		return d.signed(r.Int(i) < 0, decimal.AppendDigits(nil, r.Decimal(i))), true
	case (verb == 'x' || verb == 'o') && t.IsIntegral():
		n, base, prefix := uint64(r.Int(i))<<(64-expr.WidthOf(t))>>(64-expr.WidthOf(t)), 16, "0x"
		if verb == 'o' {
			base, prefix = 8, "0"
		}
		if !d.has('#') {
			prefix = ""
		}
		return d.zeroPadded(prefix, strconv.AppendUint(nil, n, base), ""), true
	case verb != 'f' && verb != 'e' || !t.IsNumeric() || t.IsIntegral():
		return "", false
	}
	n, finite := r.Number(i)
	if !finite {
		return string(spell.AppendFloat(nil, r.Float(i), 64)), true
	}
	digits := d.precision
	if digits < 0 {
		digits = 6
	}
	negative := n.Unscaled.Hi < 0 || t.IsFloating() && math.Signbit(r.Float(i))
	if verb == 'e' {
		return d.signed(negative, appendScientific(n, digits)), true
	}
	return d.signed(negative, appendFixed(nil, n, digits, decimal.HalfUp)), true
}

// cut keeps as many characters as the precision allows.
func (d directive) cut(s string) string {
	if d.precision < 0 {
		return s
	}
	return s[:chars.Skip(s, int64(d.precision))]
}

func (d directive) signed(negative bool, digits []byte) string {
	if d.has(',') {
		digits = grouped(digits, 3)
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
func appendFixed(dst []byte, n decimal.Number, digits int, mode decimal.Rounding) []byte {
	if n.Scale > digits {
		n.Unscaled, _ = mode.Rescale(n.Unscaled, n.Scale, digits)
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

func appendScientific(n decimal.Number, digits int) []byte {
	exponent := decimal.Digits(n.Unscaled) - 1 - n.Scale
	if n.Unscaled == (types.Int128{}) {
		exponent = 0
	}
	text := appendFixed(nil, decimal.Number{Unscaled: n.Unscaled, Scale: n.Scale + exponent}, digits, decimal.HalfUp)
	if bytes.HasPrefix(text, []byte("10")) {
		exponent++
		text = appendFixed(text[:0], decimal.Number{Unscaled: types.Widen(1)}, digits, decimal.HalfUp)
	}
	return append(append(text, 'e'), directive{flags: "+0", width: 3}.signed(exponent < 0, strconv.AppendInt(nil, int64(max(exponent, -exponent)), 10))...)
}
