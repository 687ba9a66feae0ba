package decimal

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func (a Number) rat() *big.Rat {
	return new(big.Rat).SetFrac(a.Unscaled.Big(), scaleUp(types.Widen(1), a.Scale))
}

func TestAgreesWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	number := func() Number {
		n := types.Int128{Hi: random.Int64N(1 << 62), Lo: random.Uint64()}.Big()
		unscaled, _ := types.FromBig(n.Rsh(n, random.UintN(126)))
		return Number{negateIf(random.IntN(2) == 0, unscaled), random.IntN(1 + random.IntN(38))}
	}
	for range 3000 {
		a, b, scale := number(), number(), random.IntN(20)
		check := func(name string, exact *big.Rat, compute func(Number, int) (types.Int128, bool)) {
			// FloatString rounds a half away from zero.
			whole, _ := new(big.Int).SetString(exact.Mul(exact, Number{Unscaled: Pow10(scale)}.rat()).FloatString(0), 10)
			want, fits := types.FromBig(whole)
			if got, ok := compute(b, scale); ok != fits || ok && got != want {
				t.Fatalf("%v %s %v at scale %d: got %v, %t, want %v", a, name, b, scale, got.Big(), ok, whole)
			}
		}
		check("+", new(big.Rat).Add(a.rat(), b.rat()), a.Plus)
		check("-", new(big.Rat).Sub(a.rat(), b.rat()), a.Minus)
		check("*", new(big.Rat).Mul(a.rat(), b.rat()), a.Times)
		if Sign(b.Unscaled) != 0 {
			check("/", new(big.Rat).Quo(a.rat(), b.rat()), a.Over)
		}
		if want, _ := a.rat().Float64(); Float(a.Unscaled, a.Scale) != want {
			t.Fatalf("%v as a float: got %v, want %v", a, Float(a.Unscaled, a.Scale), want)
		}
	}
}
