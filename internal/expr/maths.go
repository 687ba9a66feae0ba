package expr

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/floatmath"
	"github.com/tenon-sql/tenon/internal/logical"
)

func mathFunctions() []Scalar {
	ofOne := func(name, summary string, f func(float64) float64) Scalar {
		return Scalar{usage: name + "(x)", summary: summary, resolve: returns(types.Float64, aDouble), kernel: mapFloats(f), traits: logical.Safe | logical.MayBeNull}
	}
	ofTwo := func(usage, aliases, summary string, f func(a, b float64) float64) Scalar {
		return Scalar{usage: usage, aliases: aliases, summary: summary, resolve: returns(types.Float64, aDouble, aDouble), traits: logical.Safe,
			kernel: floats(func(r *row) (float64, error) { return f(r.float(0), r.float(1)), nil })}
	}
	logarithm := func(name, summary string, above float64, f func(float64) float64) Scalar {
		entry := ofOne(name, summary, f)
		entry.kernel = floats(func(r *row) (float64, error) {
			if r.float(0) <= above {
				return 0, errNull
			}
			return f(r.float(0)), nil
		})
		return entry
	}
	constant := func(name, summary string, x float64) Scalar {
		return Scalar{usage: name + "()", summary: summary,
			resolve: checked(func(*Request) logical.Expr {
				return &logical.Literal{Type: types.Float64, Value: types.Value{Float: x}}
			})}
	}
	return []Scalar{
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
		{usage: "log([base, ]x)", summary: "The logarithm to a base, or to e.", resolve: returns(types.Float64, aDouble, aDouble.maybe()),
			kernel: floats(logToBase), traits: logical.Safe | logical.MayBeNull},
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
		{usage: "sign(x)", aliases: "signum", summary: "-1.0, 0.0 or 1.0.", kernel: floats(signOf), traits: logical.Safe | logical.MayBeNull,
			resolve: returns(types.Float64, castTo(&types.Float64, types.KindYearMonth, types.KindDayTime))},
		{usage: "factorial(n)", summary: "n!, or NULL unless n is from 0 to 20.", resolve: returns(types.Int64, anInt), kernel: ints(factorial), traits: logical.Safe | logical.MayBeNull},
		{usage: "width_bucket(x, low, high, n)", summary: "Which of n equal buckets holds x: 0 before the first and n + 1 after the last.",
			resolve: returns(types.Int64, aDouble, aDouble, aDouble, aBigint), kernel: ints(widthBucket), traits: logical.Safe | logical.MayBeNull},
		{usage: "isnan(x)", summary: "Whether x is NaN.", resolve: returns(types.Bool, aFloat), traits: logical.TakesNulls | logical.NeverNull | logical.Safe,
			condition: passes(func(r *row) (bool, error) { return !r.null(0) && math.IsNaN(r.float(0)), nil })},
		{usage: "nanvl(x, y)", summary: "y if x is NaN, and otherwise x.", resolve: checked(func(r *Request) logical.Expr {
			return r.apply("case", r.apply("isnan", r.args[0]), r.args[1], r.args[0])
		}, aFloat, aFloat)},
	}
}

var aFloat = castTo(&types.Float64, types.KindFloat32)

func mapFloats(f func(float64) float64) builder {
	return always(func(out *vector.Vector, args []*vector.Vector, n int) error {
		begin(out, args, n)
		results := out.Floats()
		for i, x := range args[0].Floats() {
			results[i] = f(x)
		}
		return nil
	})
}

func logToBase(r *row) (float64, error) {
	base, x := math.E, r.float(len(r.args)-1)
	if len(r.args) == 2 {
		base = r.float(0)
	}
	if base <= 0 || x <= 0 {
		return 0, errNull
	}
	return floatmath.Log(x) / floatmath.Log(base), nil
}

func signOf(r *row) (float64, error) {
	x := r.float(0)
	if !r.args[0].Type.IsFloating() {
		x = float64(r.int(0))
	}
	if x == 0 || math.IsNaN(x) {
		return x, nil
	}
	return math.Copysign(1, x), nil
}

func factorial(r *row) (int64, error) {
	if r.int(0) < 0 || r.int(0) > 20 {
		return 0, errNull
	}
	product := int64(1)
	for i := range r.int(0) {
		product *= i + 1
	}
	return product, nil
}

func widthBucket(r *row) (int64, error) {
	x, low, high, n := r.float(0), r.float(1), r.float(2), r.int(3)
	if low > high {
		x, low, high = -x, -low, -high
	}
	switch {
	case n <= 0 || n == math.MaxInt64 || math.IsNaN(x) || low == high || !isFinite(low) || !isFinite(high):
		return 0, errNull
	case x < low:
		return 0, nil
	case x >= high:
		return n + 1, nil
	}
	return saturate(float64(n)*(x-low)/(high-low), 64) + 1, nil
}
