// Package maths holds the functions of numbers: mathematics, rounding, bits and random values.
package maths

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/maths/floatmath"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Functions lists the powers, logarithms, trigonometry and the like.
func Functions() []expr.Scalar {
	ofOne := func(name, summary string, f func(float64) float64) expr.Scalar {
		return expr.Scalar{Usage: name + "(x)", Summary: summary, Resolve: expr.Returns(types.Float64, param.Double), Kernel: mapFloats(f), Traits: logical.Safe | logical.MayBeNull}
	}
	ofTwo := func(usage, aliases, summary string, f func(a, b float64) float64) expr.Scalar {
		return expr.Scalar{Usage: usage, Aliases: aliases, Summary: summary, Resolve: expr.Returns(types.Float64, param.Double, param.Double), Traits: logical.Safe,
			Kernel: expr.Floats(func(r *expr.Row) (float64, error) { return f(r.Float(0), r.Float(1)), nil })}
	}
	logarithm := func(name, summary string, above float64, f func(float64) float64) expr.Scalar {
		entry := ofOne(name, summary, f)
		entry.Kernel = expr.Floats(func(r *expr.Row) (float64, error) {
			if r.Float(0) <= above {
				return 0, expr.ErrNull
			}
			return f(r.Float(0)), nil
		})
		return entry
	}
	constant := func(name, summary string, x float64) expr.Scalar {
		return expr.Scalar{Usage: name + "()", Summary: summary,
			Resolve: expr.Checked(func(*expr.Request) logical.Expr {
				return &logical.Literal{Type: types.Float64, Value: types.Value{Float: x}}
			})}
	}
	return []expr.Scalar{
		constant("pi", "π.", math.Pi),
		constant("e", "Euler's number.", math.E),
		ofOne("sqrt", "The square root.", math.Sqrt),
		ofOne("cbrt", "The cube root.", math.Cbrt),
		ofTwo("power(x, y)", "pow", "x to the power y.", floatmath.Pow),
		ofOne("exp", "e to the power x.", floatmath.Exp),
		ofOne("expm1", "exp(x) - 1.", math.Expm1),
		logarithm("ln", "The natural logarithm, or NULL unless x is positive.", 0, floatmath.Log),
		logarithm("log10", "The logarithm to base 10.", 0, floatmath.Log10),
		logarithm("log2", "The logarithm to base 2.", 0, func(x float64) float64 { return floatmath.Log(x) / math.Ln2 }),
		logarithm("log1p", "ln(1 + x).", -1, math.Log1p),
		{Usage: "log([base, ]x)", Summary: "The logarithm to a base, or to e.", Resolve: expr.Returns(types.Float64, param.Double, param.Double.Maybe()),
			Kernel: expr.Floats(logToBase), Traits: logical.Safe | logical.MayBeNull},
		ofOne("sin", "The sine of radians.", floatmath.Sin),
		ofOne("cos", "The cosine.", floatmath.Cos),
		ofOne("tan", "The tangent.", floatmath.Tan),
		ofOne("cot", "1 / tan(x).", func(x float64) float64 { return 1 / floatmath.Tan(x) }),
		ofOne("sec", "1 / cos(x).", func(x float64) float64 { return 1 / floatmath.Cos(x) }),
		ofOne("csc", "1 / sin(x).", func(x float64) float64 { return 1 / floatmath.Sin(x) }),
		ofOne("asin", "The inverse sine.", floatmath.Asin),
		ofOne("acos", "The inverse cosine.", floatmath.Acos),
		ofOne("atan", "The inverse tangent.", floatmath.Atan),
		ofTwo("atan2(y, x)", "", "The angle of the point (x, y).", func(y, x float64) float64 { return floatmath.Atan2(y+0, x+0) }),
		ofOne("sinh", "The hyperbolic sine.", floatmath.Sinh),
		ofOne("cosh", "The hyperbolic cosine.", floatmath.Cosh),
		ofOne("tanh", "The hyperbolic tangent.", floatmath.Tanh),
		ofOne("asinh", "The inverse hyperbolic sine.", func(x float64) float64 {
			if math.IsInf(x, -1) {
				return x
			}
			return floatmath.Log(x + math.Sqrt(float64(x*x)+1))
		}),
		ofOne("acosh", "The inverse hyperbolic cosine.", func(x float64) float64 { return floatmath.Log(x + math.Sqrt(float64(x*x)-1)) }),
		ofOne("atanh", "The inverse hyperbolic tangent.", func(x float64) float64 { return 0.5 * (math.Log1p(x) - math.Log1p(-x)) }),
		ofOne("degrees", "Radians as degrees.", func(x float64) float64 { return x * (180 / math.Pi) }),
		ofOne("radians", "Degrees as radians.", func(x float64) float64 { return x * (math.Pi / 180) }),
		ofTwo("hypot(x, y)", "", "The square root of x² + y².", floatmath.Hypot),
		ofOne("rint", "The nearest whole number, and the even one of two.", math.RoundToEven),
		{Usage: "sign(x)", Aliases: "signum", Summary: "-1.0, 0.0 or 1.0.", Kernel: expr.Floats(signOf), Traits: logical.Safe | logical.MayBeNull,
			Resolve: expr.Returns(types.Float64, doubleOrInterval())},
		{Usage: "factorial(n)", Summary: "n!, or NULL unless n is from 0 to 20.", Resolve: expr.Returns(types.Int64, param.Int), Kernel: expr.Ints(factorial), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "width_bucket(x, low, high, n)", Summary: "Which of n equal buckets holds x: 0 before the first and n + 1 after the last.",
			Resolve: expr.Checked(resolveWidthBucket, doubleOrInterval(), doubleOrInterval(), doubleOrInterval(), param.Bigint), Kernel: expr.Ints(widthBucket), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "isnan(x)", Summary: "Whether x is NaN.", Resolve: expr.Returns(types.Bool, aFloat), Traits: logical.TakesNulls | logical.NeverNull | logical.Safe,
			Condition: expr.EachPasses(func(r *expr.Row) (bool, error) { return !r.Null(0) && math.IsNaN(r.Float(0)), nil })},
		{Usage: "nanvl(x, y)", Summary: "y if x is NaN, and otherwise x.", Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
			if r.TypeOf(1).Kind == types.KindNull {
				r.CastArg(1, r.TypeOf(0))
			}
			r.Pass(1, aFloat)
			return r.Apply("case", r.Apply("isnan", r.Args[0]), r.Args[1], r.Args[0])
		}, aFloat, param.Any)},
	}
}

var aFloat = param.CastTo(&types.Float64, types.KindFloat32)

func mapFloats(f func(float64) float64) expr.Builder {
	return expr.Always(func(out *vector.Vector, args []*vector.Vector, n int) error {
		expr.Begin(out, args, n)
		results := out.Floats()
		for i, x := range args[0].Floats() {
			results[i] = f(x)
		}
		return nil
	})
}

func logToBase(r *expr.Row) (float64, error) {
	base, x := math.E, r.Float(len(r.Vectors)-1)
	if len(r.Vectors) == 2 {
		base = r.Float(0)
	}
	if base <= 0 || x <= 0 {
		return 0, expr.ErrNull
	}
	return floatmath.Log(x) / floatmath.Log(base), nil
}

func signOf(r *expr.Row) (float64, error) {
	x := r.Float(0)
	if !r.Vectors[0].Type.IsFloating() {
		x = float64(r.Int(0))
	}
	if x == 0 || math.IsNaN(x) {
		return x, nil
	}
	return math.Copysign(1, x), nil
}

func factorial(r *expr.Row) (int64, error) {
	if r.Int(0) < 0 || r.Int(0) > 20 {
		return 0, expr.ErrNull
	}
	product := int64(1)
	for i := range r.Int(0) {
		product *= i + 1
	}
	return product, nil
}

func doubleOrInterval() *param.Param {
	return param.CastTo(&types.Float64, types.KindYearMonth, types.KindDayTime)
}

func resolveWidthBucket(r *expr.Request) logical.Expr {
	if list := logical.TypesOf(r.Args[:3]); list[0].Kind != list[1].Kind || list[0].Kind != list[2].Kind {
		return r.Mismatch(diag.DataDiffTypes.With(r.ShownCall(), r.Written, list), "there is no common type for %s", expr.ListTypes(list))
	}
	return r.Call(types.Int64)
}

func widthBucket(r *expr.Row) (int64, error) {
	x, low, high, n := float64(r.Int(0)), float64(r.Int(1)), float64(r.Int(2)), r.Int(3)
	if r.Vectors[0].Type.IsFloating() {
		x, low, high = r.Float(0), r.Float(1), r.Float(2)
	}
	if low > high {
		x, low, high = -x, -low, -high
	}
	switch {
	case n <= 0 || n == math.MaxInt64 || math.IsNaN(x) || low == high || !expr.IsFinite(low) || !expr.IsFinite(high):
		return 0, expr.ErrNull
	case x < low:
		return 0, nil
	case x >= high:
		return n + 1, nil
	}
	return expr.Saturate(float64(n)*(x-low)/(high-low), 64) + 1, nil
}
