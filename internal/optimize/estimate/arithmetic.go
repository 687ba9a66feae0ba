package estimate

import (
	"math/big"
	"strconv"
)

// None of these changes its operands.

func sum(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }

func product(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }

func lesser(a, b *big.Int) *big.Int {
	if a.Cmp(b) <= 0 {
		return a
	}
	return b
}

func greater(a, b *big.Int) *big.Int {
	if a.Cmp(b) >= 0 {
		return a
	}
	return b
}

func atLeastOne(n *big.Int) *big.Int { return greater(n, one) }

func divideUp(a, b *big.Int) *big.Int {
	quotient, rest := new(big.Int).QuoRem(a, b, new(big.Int))
	if rest.Sign() > 0 {
		quotient.Add(quotient, one)
	}
	return quotient
}

// shareOf rounds up. Like Spark it takes the fraction as it is printed, so that 0.1 is a tenth exactly.
func shareOf(n *big.Int, fraction float64) *big.Int {
	share, _ := new(big.Rat).SetString(strconv.FormatFloat(fraction, 'g', -1, 64))
	return divideUp(product(n, share.Num()), share.Denom())
}

// Ratio returns the float64 nearest to a/b, where b is not zero.
func Ratio(a, b *big.Int) float64 {
	const exactBits = 53
	if a.BitLen() <= exactBits && b.BitLen() <= exactBits {
		return float64(a.Int64()) / float64(b.Int64())
	}
	x, _ := new(big.Float).SetPrec(exactBits).Quo(new(big.Float).SetInt(a), new(big.Float).SetInt(b)).Float64()
	return x
}
