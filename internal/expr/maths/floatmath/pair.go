package floatmath

import "math"

// pair is a number with about 106 bits: hi + lo, where hi is the float nearest to the sum.
type pair struct{ hi, lo float64 }

func one(x float64) pair { return pair{hi: x} }

// sum returns a + b exactly.
func sum(a, b float64) pair {
	s := a + b
	fromB := s - a
	return pair{s, (a - (s - fromB)) + (b - fromB)}
}

// product returns a × b exactly.
func product(a, b float64) pair {
	p := float64(a * b)
	return pair{p, math.FMA(a, b, -p)}
}

func (a pair) negated() pair { return pair{-a.hi, -a.lo} }

func (a pair) plus(b pair) pair {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+a.lo+b.lo)
}

func (a pair) times(b pair) pair {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a pair) over(b pair) pair {
	q := a.hi / b.hi
	return sum(q, a.plus(b.times(one(-q))).hi/b.hi)
}

// series adds up first × (1 + x/d(1) × (1 + x/d(2) × ...)). The small terms need no second float.
func series(first, x pair, d func(n float64) float64) pair {
	const terms, preciseTerms = 16, 5
	tail := 1.0
	for n := float64(terms); n > preciseTerms; n-- {
		tail = 1 + x.hi*tail/d(n)
	}
	total := one(tail)
	for n := float64(preciseTerms); n > 0; n-- {
		total = total.times(x).over(one(d(n))).plus(one(1))
	}
	return total.times(first)
}
