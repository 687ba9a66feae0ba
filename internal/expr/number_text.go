package expr

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/picture"
	"github.com/tenon-sql/tenon/internal/logical"
)

func numberTextFunctions() []Scalar {
	toNumber := checked(func(r *Request) logical.Expr { return r.withPicture((*picture.Picture).Type) }, aString, aString)
	return []Scalar{
		{usage: "format_string(format, a, ...)", aliases: "printf", summary: "The arguments spelled by Java's %s, %d, %f, %e, %x, %o, %c and %b. A date, a timestamp or an interval is its number of days, microseconds or months.",
			resolve: returns(types.String, aString, anything.many()), kernel: texts(printf), evaluation: decidedByFirst(1), traits: logical.TakesNulls},
		{usage: "format_number(x, digits)", summary: "x with commas and so many digits after the point, or by a pattern such as '#,##0.0#'.",
			resolve: returns(types.String, aNumber, castTo(&types.Int32, types.KindString)), kernel: texts(formatNumber), traits: logical.MayBeNull},
		{usage: "to_char(a, format)", aliases: "to_varchar", resolve: checked(resolveToChar, anything, aString),
			summary: "A number by a format such as '$9,990.00S', a date or timestamp by a pattern, or a binary as 'hex', 'base64' or 'utf-8'.",
			kernel: pictured(func(p *picture.Picture) builder {
				return texts(func(r *row) ([]byte, error) { return p.Append(r.room, r.exactNumber(0)), nil })
			}), traits: logical.Safe},
		{usage: "to_number(s, format)", summary: "A decimal read by a format of to_char.", resolve: toNumber, kernel: pictured(readPictured)},
		{usage: "try_to_number(s, format)", summary: "to_number, or NULL for a malformed value.", resolve: toNumber, kernel: pictured(readPictured), traits: logical.Trying},
	}
}

// grouped puts commas among the digits before the point.
func grouped(digits []byte, size int) []byte {
	for at := len(digits) - len(bytes.TrimLeft(digits, "0123456789")) - size; at > 0 && size > 0; at -= size {
		digits = slices.Insert(digits, at, ',')
	}
	return digits
}

// numberLayout is the part of Java's DecimalFormat that has digits, commas, a point and text around them.
type numberLayout struct {
	prefix, suffix                      string
	group, whole, leastAfter, mostAfter int
}

func parseLayout(pattern string) (l numberLayout, ok bool) {
	if pattern == "" {
		return numberLayout{group: 3, whole: 1}, true
	}
	start, end := strings.IndexAny(pattern, "#0,."), strings.LastIndexAny(pattern, "#0,.")+1
	if start < 0 || strings.Trim(pattern[start:end], "#0,.") != "" || strings.Count(pattern, ".") > 1 || strings.ContainsAny(pattern, "%;'‰¤") {
		return l, false
	}
	whole, after, _ := strings.Cut(pattern[start:end], ".")
	l = numberLayout{pattern[:start], pattern[end:], 0, strings.Count(whole, "0"), strings.Count(after, "0"), len(after)}
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		l.group = len(whole) - comma - 1
	}
	if whole != "" && after != "" && l.leastAfter == 0 {
		l.whole = max(l.whole, 1)
	}
	return l, true
}

func formatNumber(r *row) ([]byte, error) {
	l := numberLayout{group: 3, whole: 1}
	if r.args[1].Type.Kind == types.KindString {
		var ok bool
		if l, ok = parseLayout(r.str(1)); !ok {
			return nil, r.fail("INVALID_FORMAT", "the pattern %s is not supported: it may have #, 0, commas, a point, and text around them", r.shown(1))
		}
	} else if l.leastAfter, l.mostAfter = int(min(r.int(1), 340)), int(min(r.int(1), 340)); r.int(1) < 0 {
		return nil, errNull
	}
	n, finite := r.number(0)
	floating, text := r.args[0].Type.IsFloating(), r.room
	if floating && math.IsNaN(r.float(0)) {
		return append(text, "NaN"...), nil
	}
	if n.Unscaled.Hi < 0 || floating && math.Signbit(r.float(0)) {
		text = append(text, '-')
	}
	var digits []byte
	switch {
	case !finite:
		return append(text, l.prefix+"∞"+l.suffix...), nil
	case floating && n.Scale > l.mostAfter:
		// Whether it is a half is decided by the exact binary value.
		digits = strconv.AppendFloat(nil, math.Abs(r.float(0)), 'f', l.mostAfter, 64)
	default:
		digits = appendFixed(nil, n, l.mostAfter, decimal.HalfEven)
	}
	return l.append(text, string(digits)), nil
}

func (l numberLayout) append(text []byte, digits string) []byte {
	whole, after, _ := strings.Cut(digits, ".")
	whole, after = strings.TrimLeft(whole, "0"), after[:max(l.leastAfter, len(strings.TrimRight(after, "0")))]
	if after == "" {
		l.whole = max(l.whole, 1)
	} else {
		after = "." + after
	}
	whole = strings.Repeat("0", max(0, l.whole-len(whole))) + whole
	return append(append(append(text, l.prefix...), grouped([]byte(whole), l.group)...), after+l.suffix...)
}

func resolveToChar(r *Request) logical.Expr {
	switch t := r.typeOf(0); {
	case coerce.IsDatetime(t):
		return r.apply("date_format", r.args...)
	case t.Kind == types.KindBinary:
		switch name := r.constant(1).Str; name {
		case "hex", "base64":
			return r.apply(name, r.args[0])
		case "utf-8":
			return r.apply("decode", r.args...)
		}
		return r.fail("INVALID_PARAMETER_VALUE.BINARY_FORMAT", "the format must be 'hex', 'base64' or 'utf-8', not %s", excerpt(r.args[1]))
	}
	r.pass(0, aNumber)
	r.castArg(0, coerce.AsDecimal(r.typeOf(0)))
	return r.withPicture(func(*picture.Picture) types.Type { return types.String })
}

// withPicture checks the format in the second argument.
func (r *Request) withPicture(result func(*picture.Picture) types.Type) logical.Expr {
	format := r.constant(1)
	if format.Null {
		return logical.Null(result(&picture.Picture{}))
	}
	p, err := picture.Compile(format.Str)
	if err != nil {
		return r.fail("INVALID_FORMAT", "the format %s is invalid: %v", excerpt(r.args[1]), err)
	}
	return r.call(result(p))
}

func pictured(build func(*picture.Picture) builder) builder {
	return func(s *site) kernel {
		p, _ := picture.Compile(s.Args[1].(*logical.Literal).Value.Str) // It has been checked.
		return build(p)(s)
	}
}

func readPictured(p *picture.Picture) builder {
	return decimals(func(r *row) (types.Int128, error) {
		n, ok := p.Parse(r.str(0))
		if !ok {
			return n, r.fail("INVALID_FORMAT.MISMATCH_INPUT", "%s does not fit the format %s; try_to_number gives NULL instead", r.shown(0), r.shown(1))
		}
		return n, nil
	})
}
