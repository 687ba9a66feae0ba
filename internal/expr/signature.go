package expr

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Pass checks and casts one argument.
func (r *Request) Pass(i int, p *param.Param) {
	switch from := r.TypeOf(i); {
	case p.Kinds == nil || slices.Contains(p.Kinds, from.Kind):
	case p.Strict && from.Kind == types.KindNull:
		if r.Args[i] = CoerceIn(logical.ModeOf(r.Settings), r.Args[i], *p.CastTo, r.pos); p.CastTo.Fields != nil {
			r.Args[i] = logical.Loosened(r.Args[i], types.Field{Type: *p.CastTo})
		}
	case from.Kind == types.KindTime && !p.Exact && p.CastTo != nil && coerce.IsDatetime(*p.CastTo): // Spark tries the cast, which it lacks
		r.CheckedCast(logical.Cast, r.Args[i], *p.CastTo)
	case p.Strict, p.CastTo == nil || !coerce.CanPass(from, *p.CastTo), p.Exact && from.Kind != types.KindNull && from.Kind != types.KindString:
		r.WrongType(i, p.String())
	case p.CastTo.Kind == types.KindBool && from.Kind == types.KindString && !r.Settings.ANSI:
		r.WrongType(i, p.String())
	default:
		r.CastArg(i, r.passedType(from, *p.CastTo))
	}
}

// Takes checks and casts all the arguments, and adds the defaults. It reports whether all is well.
func (r *Request) Takes(params ...*param.Param) bool {
	last := len(params) - 1
	if len(r.Args) > len(params) && (last < 0 || !params[last].Repeated) || len(r.Args) <= last && !params[len(r.Args)].Optional {
		r.WrongCount(ExpectedCounts(countsOf(params)))
		return false
	}
	for len(r.Args) <= last && params[len(r.Args)].Fallback != nil {
		r.Args = append(r.Args, params[len(r.Args)].Fallback)
	}
	for i := range r.Args {
		r.Pass(i, params[min(i, last)])
	}
	return r.Err == nil
}

// countsOf returns the least and the most arguments that suit some parameters.
func countsOf(params []*param.Param) (least, most int) {
	if least, most = slices.IndexFunc(params, func(p *param.Param) bool { return p.Optional }), len(params); least < 0 {
		least = most
	}
	if most > 0 && params[most-1].Repeated {
		most = math.MaxInt
	}
	return least, most
}

// ExpectedCounts spells a range of numbers of arguments as Spark does: 2, [2, 3] or > 0.
func ExpectedCounts(least, most int) string {
	const longestList = 8
	if least == most {
		return strconv.Itoa(least)
	} else if most-least > longestList {
		return "> " + strconv.Itoa(least-1)
	}
	var counts []string
	for n := least; n <= most; n++ {
		counts = append(counts, strconv.Itoa(n))
	}
	return "[" + strings.Join(counts, ", ") + "]"
}

// Checked returns a resolver that goes on to then if the arguments suit the parameters.
func Checked(then Resolver, params ...*param.Param) Resolver {
	return func(r *Request) logical.Expr {
		if !r.Takes(params...) {
			return UntypedNull()
		}
		return then(r)
	}
}

// Returns is the signature of a function with one result type.
func Returns(result types.Type, params ...*param.Param) Resolver {
	return Checked(func(r *Request) logical.Expr { return r.Call(result) }, params...)
}

// KeepsType is the signature of a function whose result has the type of its first argument.
func KeepsType(params ...*param.Param) Resolver {
	return Checked(func(r *Request) logical.Expr { return r.Call(r.TypeOf(0)) }, params...)
}

// PassesTo is the signature of a function that is another one with narrower parameters.
func PassesTo(name string, params ...*param.Param) Resolver {
	return Checked(func(r *Request) logical.Expr { return r.Apply(name, r.Args...) }, params...)
}
