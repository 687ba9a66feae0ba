// Package decimal is exact arithmetic on the unscaled values of decimals.
//
// Each operation runs on machine words where it can and falls back on math/big.
// A result that is not ok does not fit in 128 bits. Whether it fits a precision is for Fits to say.
package decimal

import (
	"math/big"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/types"
)

var powers = func() (table [types.MaxPrecision + 1]types.Int128) {
	table[0] = types.Widen(1)
	for i := 1; i < len(table); i++ {
		table[i], _ = Mul(table[i-1], types.Widen(10))
	}
	return table
}()

// Pow10 returns 10 to the power n, for n from 0 to 38.
func Pow10(n int) types.Int128 { return powers[n] }

// NarrowPow10 returns 10 to the power n, for n from 0 to 18.
func NarrowPow10(n int) int64 { return int64(powers[n].Lo) }

// Abs returns a without its sign.
func Abs(a types.Int128) types.Int128 { return negateIf(a.Hi < 0, a) }

func negateIf(negative bool, a types.Int128) types.Int128 {
	if negative {
		return a.Neg()
	}
	return a
}

// Sign returns -1, 0 or 1.
func Sign(a types.Int128) int { return a.Cmp(types.Int128{}) }

// Fits reports whether a has at most precision digits.
func Fits(a types.Int128, precision int) bool {
	a = Abs(a)
	return a.Hi >= 0 && a.Cmp(powers[precision]) < 0
}

// Digits returns how many digits a has. Zero has one.
func Digits(a types.Int128) int {
	n := 1
	for n < types.MaxPrecision && !Fits(a, n) {
		n++
	}
	return n
}

// Add returns a+b.
func Add(a, b types.Int128) (sum types.Int128, ok bool) {
	sum = a.Add(b)
	return sum, (a.Hi^sum.Hi)&(b.Hi^sum.Hi) >= 0
}

// Mul64 returns a×b, which always fits.
func Mul64(a, b int64) types.Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return types.Int128{Hi: int64(hi) - a>>63&b - b>>63&a, Lo: lo}
}

// Mul returns a×b.
func Mul(a, b types.Int128) (product types.Int128, ok bool) {
	x, y := Abs(a), Abs(b)
	if y.Hi != 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	over, cross := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	product = types.Int128{Hi: int64(hi), Lo: lo}
	return negateIf(a.Hi^b.Hi < 0, product), y.Hi == 0 && over|carry == 0 && product.Hi >= 0
}

// Rounding says which way a quotient goes.
type Rounding uint8

// The roundings.
const (
	HalfUp Rounding = iota // a half goes away from zero
	HalfEven
	Down // towards zero
	Floor
	Ceiling
)

// awayFromZero decides for a quotient that is not exact. half compares the remainder with half the divisor.
func (r Rounding) awayFromZero(negative, odd bool, half int) bool {
	switch r {
	case HalfUp:
		return half >= 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	case Floor:
		return negative
	case Ceiling:
		return !negative
	}
	return false
}

// Rescale changes a's scale, rounding half up.
func Rescale(a types.Int128, from, to int) (types.Int128, bool) { return HalfUp.Rescale(a, from, to) }

// Rescale changes a's scale.
func (r Rounding) Rescale(a types.Int128, from, to int) (types.Int128, bool) {
	if to >= from && to-from <= types.MaxPrecision {
		return Mul(a, powers[to-from])
	}
	return r.Div(a, powers[0], to-from)
}

// Div returns a×10^shift÷b, rounded half up. b must not be zero.
func Div(a, b types.Int128, shift int) (types.Int128, bool) { return HalfUp.Div(a, b, shift) }

// Div returns a×10^shift÷b. b must not be zero.
func (r Rounding) Div(a, b types.Int128, shift int) (types.Int128, bool) {
	x, y, ok := Abs(a), Abs(b), false
	if shift >= 0 && shift <= types.MaxPrecision {
		x, ok = Mul(x, powers[shift])
	} else if shift < 0 && -shift <= types.MaxPrecision {
		y, ok = Mul(y, powers[-shift])
	}
	if !ok || y.Hi != 0 {
		return r.divBig(scaleUp(a, shift), scaleUp(b, -shift))
	}
	negative := a.Hi^b.Hi < 0
	q, rest := DivMod(x, y.Lo)
	if rest != 0 && r.awayFromZero(negative, q.Lo&1 == 1, types.Int128{Lo: rest}.Cmp(types.Int128{Lo: y.Lo - rest})) {
		q = q.Add(powers[0])
	}
	return negateIf(negative, q), true
}

// DivMod divides a, which is not negative, by one word.
func DivMod(a types.Int128, b uint64) (quotient types.Int128, remainder uint64) {
	if a.Hi == 0 {
		return types.Int128{Lo: a.Lo / b}, a.Lo % b
	}
	quotient.Hi = int64(uint64(a.Hi) / b)
	quotient.Lo, remainder = bits.Div64(uint64(a.Hi)%b, a.Lo, b)
	return quotient, remainder
}

func (r Rounding) divBig(a, b *big.Int) (types.Int128, bool) {
	sign := a.Sign() * b.Sign()
	q, rest := new(big.Int).QuoRem(a, b, new(big.Int))
	if rest.Sign() != 0 && r.awayFromZero(sign < 0, q.Bit(0) == 1, rest.Lsh(rest, 1).CmpAbs(b)) {
		q.Add(q, big.NewInt(int64(sign)))
	}
	return types.FromBig(q)
}

// scaleUp returns a×10^n, or a if n is negative.
func scaleUp(a types.Int128, n int) *big.Int {
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
	return power.Mul(power, a.Big())
}

// Number is an unscaled value with its scale.
type Number struct {
	Unscaled types.Int128
	Scale    int
}

// align returns both values at the larger of their scales.
func align(a, b Number) (x, y types.Int128, ok bool) {
	x, xFits := Rescale(a.Unscaled, a.Scale, max(a.Scale, b.Scale))
	y, yFits := Rescale(b.Unscaled, b.Scale, max(a.Scale, b.Scale))
	return x, y, xFits && yFits
}

func alignBig(a, b Number) (x, y *big.Int) {
	return scaleUp(a.Unscaled, b.Scale-a.Scale), scaleUp(b.Unscaled, a.Scale-b.Scale)
}

func rescaleBig(n *big.Int, from, to int) (types.Int128, bool) {
	return HalfUp.divBig(n.Mul(n, scaleUp(powers[0], to-from)), scaleUp(powers[0], from-to))
}

// Plus returns a+b at the given scale, rounded half up.
func (a Number) Plus(b Number, scale int) (types.Int128, bool) {
	if x, y, ok := align(a, b); ok {
		if sum, ok := Add(x, y); ok {
			return Rescale(sum, max(a.Scale, b.Scale), scale)
		}
	}
	x, y := alignBig(a, b)
	return rescaleBig(x.Add(x, y), max(a.Scale, b.Scale), scale)
}

// Minus returns a-b at the given scale, rounded half up.
func (a Number) Minus(b Number, scale int) (types.Int128, bool) {
	return a.Plus(Number{b.Unscaled.Neg(), b.Scale}, scale)
}

// Times returns a×b at the given scale, rounded half up.
func (a Number) Times(b Number, scale int) (types.Int128, bool) {
	if product, ok := Mul(a.Unscaled, b.Unscaled); ok {
		return Rescale(product, a.Scale+b.Scale, scale)
	}
	return rescaleBig(new(big.Int).Mul(a.Unscaled.Big(), b.Unscaled.Big()), a.Scale+b.Scale, scale)
}

// Over returns a÷b at the given scale, rounded half up. b must not be zero.
func (a Number) Over(b Number, scale int) (types.Int128, bool) {
	return Div(a.Unscaled, b.Unscaled, scale+b.Scale-a.Scale)
}

// Rem returns the remainder of a÷b, with a's sign, at the given scale. b must not be zero.
func (a Number) Rem(b Number, scale int) (types.Int128, bool) {
	if x, y, ok := align(a, b); ok && Abs(y).Hi == 0 {
		_, rest := DivMod(Abs(x), Abs(y).Lo)
		return Rescale(negateIf(x.Hi < 0, types.Int128{Lo: rest}), max(a.Scale, b.Scale), scale)
	}
	x, y := alignBig(a, b)
	return rescaleBig(x.Rem(x, y), max(a.Scale, b.Scale), scale)
}
