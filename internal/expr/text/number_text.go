package text

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/text/layout"
	"github.com/tenon-sql/tenon/internal/expr/text/picture"
	"github.com/tenon-sql/tenon/internal/logical"
)

// NumberFunctions lists the functions that spell and read numbers.
func NumberFunctions() []expr.Scalar {
	toNumber := expr.Checked(func(r *expr.Request) logical.Expr { return withPicture(r, (*picture.Picture).Type) }, param.String, param.String)
	return []expr.Scalar{
		{Usage: "format_string(format, a, ...)", Aliases: "printf", Summary: "The arguments spelled by Java's %s, %d, %f, %e, %g, %x, %o, %c and %b. A date, a timestamp or an interval is its number of days, microseconds or months.",
			Resolve: expr.Checked(resolvePrintf, param.String, param.Any.Many()), Kernel: expr.Texts(printf), Evaluation: expr.DecidedByFirst(1), Traits: logical.TakesNulls, Nulls: logical.NullForFirst(1)},
		{Usage: "format_number(x, digits)", Summary: "x with commas and so many digits after the point, or by a pattern such as '#,##0.0#'.",
			Resolve: expr.Uncast(expr.Yields(types.String), param.Number, param.CastTo(&types.Int32, types.KindString)), Kernel: formatNumber, Traits: logical.MayBeNull},
		{Usage: "to_char(a, format)", Aliases: "to_varchar", Resolve: expr.Checked(resolveToChar, param.Any, param.String),
			Summary: "A number by a format such as '$9,990.00S', a date or timestamp by a pattern, or a binary as 'hex', 'base64' or 'utf-8'.",
			Kernel: pictured(func(p *picture.Picture) expr.Builder {
				return expr.Texts(func(r *expr.Row) ([]byte, error) { return p.Write(r.Room, r.ExactNumber(0)), nil })
			}), Traits: logical.Safe},
		{Usage: "to_number(s, format)", Summary: "A decimal read by a format of to_char.", Resolve: toNumber, Kernel: pictured(readPictured)},
		{Usage: "try_to_number(s, format)", Summary: "to_number, or NULL for a malformed value.", Resolve: toNumber, Kernel: pictured(readPictured), Traits: logical.Trying},
	}
}

func formatNumber(s *expr.Site) expr.Kernel {
	var patterns expr.ParseCache[layout.Layout]
	return expr.Texts(func(r *expr.Row) (_ []byte, err error) {
		var l layout.Layout
		if r.Vectors[1].Type.Kind == types.KindString {
			if l, err = patterns.Get(r.Str(1), layout.Parse); err != nil {
				return nil, r.Fail(diag.InvalidFormat.With(r.Shown(1)), "the pattern %s is invalid: %v", r.Shown(1), err)
			}
		} else if l = layout.Fixed(int(r.Int(1))); r.Int(1) < 0 {
			return nil, expr.ErrNull
		}
		if r.Vectors[0].Type.IsFloating() {
			return l.AppendFloat(r.Room, r.Float(0)), nil
		}
		return l.AppendExact(r.Room, r.ExactNumber(0)), nil
	})(s)
}

func resolveToChar(r *expr.Request) logical.Expr {
	switch t := r.TypeOf(0); {
	case coerce.IsDatetime(t):
		return r.Apply("date_format", r.Args...)
	case t.Kind == types.KindBinary:
		if !expr.Foldable(r.Args[1]) {
			return r.Mismatch(diag.NonFoldableArgument.With(r.Written, "format", types.String), "the format must be a constant, but it is %s", expr.Excerpt(r.Args[1]))
		}
		switch name := strings.ToLower(strings.TrimSpace(r.Constant(1).Str)); name {
		case "hex", "base64":
			return r.Apply(name, r.Args[0])
		case "utf-8":
			return r.Apply("decode", r.Args[0], expr.StringLiteral(name))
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
	p, fault := picture.Compile(format.Str)
	if fault != nil {
		return r.Fail(fault.Condition, "the format %s is invalid: %s", expr.Excerpt(r.Args[1]), fault.Reason)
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
