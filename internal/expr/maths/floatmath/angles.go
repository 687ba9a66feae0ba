package floatmath

import "math"

// isReducible reports whether three floats of π/2 are enough to take whole turns from an angle. Zero keeps its sign elsewhere.
func isReducible(x float64) bool { return x != 0 && math.Abs(x) < 1e12 }

func sinCos(x float64) (sin, cos pair) {
	k := math.Round(x * (2 / math.Pi))
	r := one(x).plus(product(-k, math.Pi/2)).plus(product(-k, 0x1.1a62633145c07p-54)).plus(product(k, 0x1.f1976b7ed8fbcp-110))
	square := r.times(r).negated()
	sin = series(r, square, func(n float64) float64 { return 2 * n * (2*n + 1) })
	cos = series(one(1), square, func(n float64) float64 { return 2 * n * (2*n - 1) })
	for range int64(k) & 3 {
		sin, cos = cos, sin.negated()
	}
	return sin, cos
}

// Sin returns the sine.
func Sin(x float64) float64 {
	if !isReducible(x) {
		return math.Sin(x)
	}
	sin, _ := sinCos(x)
	return sin.hi
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	if !isReducible(x) {
		return math.Cos(x)
	}
	_, cos := sinCos(x)
	return cos.hi
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	if !isReducible(x) {
		return math.Tan(x)
	}
	sin, cos := sinCos(x)
	return sin.over(cos).hi
}

// angleOf improves math.Atan2 by a step of Newton's method.
func angleOf(y, x pair) float64 {
	angle := math.Atan2(y.hi, x.hi)
	if size := math.Abs(x.hi) + math.Abs(y.hi); !isReducible(angle) || !(size > 1e-290 && size < 1e290) {
		return angle
	}
	sin, cos := sinCos(angle)
	return angle + y.times(cos).plus(x.times(sin).negated()).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

// otherSide returns the square root of 1 - x².
func otherSide(x float64) pair {
	square := one(1).plus(product(x, -x))
	root := math.Sqrt(square.hi)
	if root == 0 {
		return pair{}
	}
	return sum(root, square.plus(product(root, -root)).hi/(2*root))
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return angleOf(one(y), one(x)) }

// Atan returns the inverse tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin returns the inverse sine.
func Asin(x float64) float64 { return angleOf(one(x), otherSide(x)) }

// Acos returns the inverse cosine.
func Acos(x float64) float64 { return angleOf(otherSide(x), one(x)) }

// Hypot returns the square root of x² + y².
func Hypot(x, y float64) float64 {
	root := math.Hypot(x, y)
	if !(root > 1e-140 && root < 1e140) {
		return root
	}
	return root + product(x, x).plus(product(y, y)).plus(product(root, -root)).hi/(2*root)
}
