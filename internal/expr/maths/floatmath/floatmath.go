// Package floatmath computes elementary functions with the last digits that Java gives. Those of package math often
// differ, and differ between processors.
//
// Exp, Log, Log10 and Pow evaluate the polynomials that Java's StrictMath specifies. The others are computed with twice
// the precision and rounded, which agrees with Java but for rare values.
package floatmath

import "math"

// ln 2 and log10 2 in two parts, of which the first can be multiplied by any exponent exactly.
const (
	ln2High, ln2Low           = 0x1.62e42feep-1, 0x1.a39ef35793c76p-33
	log10Of2High, log10Of2Low = 0x1.34413509f6p-2, 0x1.9fef311f12b36p-42
)

// horner evaluates a polynomial, rounding each product so that no processor fuses it with the sum.
func horner(x float64, coefficients ...float64) (y float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		y = float64(x*y) + coefficients[i]
	}
	return y
}

// Exp returns e to the power x.
func Exp(x float64) float64 {
	if size := math.Abs(x); !(size >= 0x1p-28 && size < 709) {
		return math.Exp(x)
	}
	k := math.Round(x * math.Log2E)
	high, low := x-float64(k*ln2High), float64(k*ln2Low)
	r := high - low
	return math.Ldexp(1-((low-expExcess(r))-high), int(k))
}

// expExcess returns e^r - 1 - r, for an r within half of ln 2.
func expExcess(r float64) float64 {
	c := r - horner(r*r, 0, 0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14, -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25)
	return r * c / (2 - c)
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x)
	}
	m, exponent := math.Frexp(x)
	top := math.Float64bits(m) >> 32 & 0xfffff
	if top < 0x6a09c { // below the square root of a half
		m, exponent = 2*m, exponent-1
	}
	f, k := m-1, float64(exponent)
	s := f / (2 + f)
	z := s * s
	odd := float64(z * horner(z*z, 0x1.5555555555593p-1, 0x1.2492494229359p-2, 0x1.7466496cb03dep-3, 0x1.2f112df3e5244p-3))
	r := odd + horner(z*z, 0, 0x1.999999997fa04p-2, 0x1.c71c51d8e78afp-3, 0x1.39a09d078c69fp-3)
	high, low := float64(k*ln2High), float64(k*ln2Low)
	if half := float64(0.5 * f * f); top >= 0x6147a && top <= 0x6b851 { // where f is largest
		return high - ((half - (float64(s*(half+r)) + low)) - f)
	}
	return high - ((float64(s*(f-r)) - low) - f)
}

// Log10 returns the logarithm to base 10.
func Log10(x float64) float64 {
	m, exponent := math.Frexp(x)
	if exponent > 0 {
		m, exponent = 2*m, exponent-1
	}
	k := float64(exponent)
	return float64(k*log10Of2Low) + float64(math.Log10E*Log(m)) + float64(k*log10Of2High)
}

// preciseExp returns e to the power x as m × 2^k.
func preciseExp(x pair) (m pair, k int) {
	r, k := reduced(x)
	return series(one(1), r, func(n float64) float64 { return n }), k
}

// reduced returns x as r + k ln 2, with the least r.
func reduced(x pair) (r pair, k int) {
	n := math.Round(x.hi * math.Log2E)
	return x.plus(pair{math.Ln2, 0x1.abc9e3b39803fp-56}.times(one(-n))), int(n)
}

// Pow returns x to the power y.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	switch size := math.Abs(rough); {
	case math.Abs(x) == 1 && (math.IsNaN(y) || math.IsInf(y, 0)):
		return math.NaN()
	case y == 2:
		return x * x
	case y == -1:
		return 1 / x
	case !(size > 0x1p-1000 && size <= math.MaxFloat64) || y == 0 || y == 0.5 || y == 1:
		return rough
	}
	// One step of Newton's method doubles the logarithm's digits.
	log := Log(math.Abs(x))
	m, k := preciseExp(one(-log))
	correction := m.times(one(math.Ldexp(math.Abs(x), k))).plus(one(-1))
	r, k := reduced(one(log).plus(correction).times(one(y)))
	excess := expExcess(r.hi) + (r.lo + float64(r.hi*r.lo))
	return math.Copysign(math.Ldexp(1+(excess+r.hi), k), rough)
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	size, half := math.Abs(x), math.Copysign(0.5, x)
	switch t := math.Expm1(size); {
	case size < 1:
		return half * (2*t - t*t/(t+1))
	case size < 22:
		return half * (t + t/(t+1))
	}
	return half * Exp(size)
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	if t := math.Expm1(math.Abs(x)); math.Abs(x) < math.Ln2/2 {
		return 1 + t*t/(2*(1+t))
	}
	t := Exp(math.Abs(x))
	return t/2 + 0.5/t
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	if size := math.Abs(x); size >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	}
	t := math.Expm1(-2 * math.Abs(x))
	return math.Copysign(t/(t+2), x)
}
