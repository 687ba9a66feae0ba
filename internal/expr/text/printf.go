package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/logical"
)

// directive is one % of Java's Formatter: %[argument$][flags][width][.precision]verb.
type directive struct {
	flags                      string
	argument, width, precision int // -1 if left out
	verb                       byte
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

// valid reports whether Java takes the flags, the width and the precision with the verb.
func (d directive) valid() bool {
	allowed, precise := "", false
	switch d.verb {
	case 's', 'S', 'b', 'B':
		allowed, precise = "<-", true
	case 'c', 'C':
		allowed = "<-"
	case 'd':
		allowed = "<-0+ ,("
	case 'o', 'x', 'X':
		allowed = "<-0#"
	case 'f':
		allowed, precise = "<-0+ ,(#", true
	case 'e', 'E':
		allowed, precise = "<-0+ (#", true
	case 'g', 'G':
		allowed, precise = "<-0+ ,(", true
	case '%':
		allowed = "-"
	case 'n':
		return d.flags == "" && d.width < 0 && d.precision < 0
	default:
		return false
	}
	for i, flag := range []byte(d.flags) {
		if strings.IndexByte(allowed, flag) < 0 || strings.IndexByte(d.flags, flag) < i {
			return false
		}
	}
	left, zeros := d.has('-'), d.has('0')
	return (precise || d.precision < 0) && (d.width >= 0 || !left && !zeros) && (!left || !zeros) && (!d.has('+') || !d.has(' '))
}

// cutCount reads up to six digits, and returns -1 for none.
func cutCount(s string) (n int, rest string) {
	rest = s[min(6, len(s)-len(strings.TrimLeft(s, "0123456789"))):]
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

func resolvePrintf(r *expr.Request) logical.Expr {
	if format, ok := r.Args[0].(*logical.Literal); ok && strings.Contains(format.Value.Str, "%0$") {
		return r.Mismatch(diag.ZeroIndexInFormat.With("strfmt", r.Written), "the first argument is %%1$, not %%0$")
	}
	return r.Call(types.String)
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
		d, format = cutDirective(after)
		spelled, ok := "", d.valid()
		switch {
		case d.verb == '%':
			spelled = "%"
		case d.verb == 'n':
			spelled = "\n"
		case d.argument >= 0:
			arg = d.argument
		case !d.has('<'):
			next++
			arg = next
		}
		if ok && spelled == "" {
			if ok = arg >= 1 && arg < len(r.Vectors); ok {
				spelled, ok = d.spell(r, arg)
			}
		}
		if !ok {
			return nil, r.Fail(diag.InvalidParameterValue.With("strfmt", r.Name), "%%%s of the format %s is malformed or not supported, or has no argument that suits it; "+
				"%%f, %%e and %%g take only a float or a double", after[:len(after)-len(format)], r.Shown(0))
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
	case verb == 'c' && t.IsIntegral() && t.Kind != types.KindInt64 && r.Int(i) >= 0 && r.Int(i) <= utf8.MaxRune:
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
	case strings.IndexByte("feg", verb) >= 0 && t.IsFloating():
		return d.spellFloat(r.Float(i)), true
	}
	return "", false
}

// cut keeps as many characters as the precision allows.
func (d directive) cut(s string) string {
	if d.precision < 0 {
		return s
	}
	return s[:chars.Skip(s, int64(d.precision))]
}
