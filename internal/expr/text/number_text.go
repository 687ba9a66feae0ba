package text

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/text/picture"
	"github.com/tenon-sql/tenon/internal/logical"
)

// NumberFunctions lists the functions that spell and read numbers.
func NumberFunctions() []expr.Scalar {
	toNumber := expr.Checked(func(r *expr.Request) logical.Expr { return withPicture(r, (*picture.Picture).Type) }, param.String, param.String)
	return []expr.Scalar{
		{Usage: "format_string(format, a, ...)", Aliases: "printf", Summary: "The arguments spelled by Java's %s, %d, %f, %e, %x, %o, %c and %b. A date, a timestamp or an interval is its number of days, microseconds or months.",
			Resolve: expr.Returns(types.String, param.String, param.Any.Many()), Kernel: expr.Texts(printf), Evaluation: expr.DecidedByFirst(1), Traits: logical.TakesNulls, Nulls: logical.NullForFirst(1)},
		{Usage: "format_number(x, digits)", Summary: "x with commas and so many digits after the point, or by a pattern such as '#,##0.0#'.",
			Resolve: expr.Returns(types.String, param.Number, param.CastTo(&types.Int32, types.KindString)), Kernel: expr.Texts(formatNumber), Traits: logical.MayBeNull},
		{Usage: "to_char(a, format)", Aliases: "to_varchar", Resolve: expr.Checked(resolveToChar, param.Any, param.String),
			Summary: "A number by a format such as '$9,990.00S', a date or timestamp by a pattern, or a binary as 'hex', 'base64' or 'utf-8'.",
			Kernel: pictured(func(p *picture.Picture) expr.Builder {
				return expr.Texts(func(r *expr.Row) ([]byte, error) { return p.Append(r.Room, r.ExactNumber(0)), nil })
			}), Traits: logical.Safe},
		{Usage: "to_number(s, format)", Summary: "A decimal read by a format of to_char.", Resolve: toNumber, Kernel: pictured(readPictured)},
		{Usage: "try_to_number(s, format)", Summary: "to_number, or NULL for a malformed value.", Resolve: toNumber, Kernel: pictured(readPictured), Traits: logical.Trying},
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

func formatNumber(r *expr.Row) ([]byte, error) {
	l := numberLayout{group: 3, whole: 1}
	if r.Vectors[1].Type.Kind == types.KindString {
		var ok bool
		if l, ok = parseLayout(r.Str(1)); !ok {
			return nil, r.Fail(diag.InvalidFormat.With(r.Shown(1)), "the pattern %s is not supported: it may have #, 0, commas, a point, and text around them", r.Shown(1))
		}
	} else if l.leastAfter, l.mostAfter = int(min(r.Int(1), 340)), int(min(r.Int(1), 340)); r.Int(1) < 0 {
		return nil, expr.ErrNull
	}
	n, finite := r.Number(0)
	floating, text := r.Vectors[0].Type.IsFloating(), r.Room
	if floating && math.IsNaN(r.Float(0)) {
		return append(text, "NaN"...), nil
	}
	if n.Unscaled.Hi < 0 || floating && math.Signbit(r.Float(0)) {
		text = append(text, '-')
	}
	var digits []byte
	switch {
	case !finite:
		return append(text, l.prefix+"∞"+l.suffix...), nil
	case floating && n.Scale > l.mostAfter:
		// Whether it is a half is decided by the exact binary value.
		digits = strconv.AppendFloat(nil, math.Abs(r.Float(0)), 'f', l.mostAfter, 64)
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

func resolveToChar(r *expr.Request) logical.Expr {
	switch t := r.TypeOf(0); {
	case coerce.IsDatetime(t):
		return r.Apply("date_format", r.Args...)
	case t.Kind == types.KindBinary:
		switch name := r.Constant(1).Str; name {
		case "hex", "base64":
			return r.Apply(name, r.Args[0])
		case "utf-8":
			return r.Apply("decode", r.Args...)
		}
		return r.Fail(diag.InvalidBinaryFormat.With("format", r.Written, expr.Excerpt(r.Args[1])), "the format must be 'hex', 'base64' or 'utf-8', not %s", expr.Excerpt(r.Args[1]))
	}
	r.Pass(0, param.Number)
	r.CastArg(0, coerce.AsDecimal(r.TypeOf(0)))
	return withPicture(r, func(*picture.Picture) types.Type { return types.String })
}

// withPicture checks the format in the second argument.
func withPicture(r *expr.Request, result func(*picture.Picture) types.Type) logical.Expr {
	format := r.Constant(1)
	if format.Null {
		return logical.Null(result(&picture.Picture{}))
	}
	p, err := picture.Compile(format.Str)
	if err != nil {
		return r.Fail(diag.InvalidFormat.With(expr.Excerpt(r.Args[1])), "the format %s is invalid: %v", expr.Excerpt(r.Args[1]), err)
	}
	return r.Call(result(p))
}

func pictured(build func(*picture.Picture) expr.Builder) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		p, _ := picture.Compile(s.Args[1].(*logical.Literal).Value.Str) // It has been checked.
		return build(p)(s)
	}
}

func readPictured(p *picture.Picture) expr.Builder {
	return expr.Decimals(func(r *expr.Row) (types.Int128, error) {
		n, ok := p.Parse(r.Str(0))
		if !ok {
			return n, r.Fail(diag.InputMismatchesFormat.With(r.Shown(1).Bare(), &types.String, r.Shown(0).Bare()), "%s does not fit the format %s; try_to_number gives NULL instead", r.Shown(0), r.Shown(1))
		}
		return n, nil
	})
}
