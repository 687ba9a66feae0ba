package types

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Int128 is a signed integer in two's complement: the unscaled value of a decimal.
type Int128 struct {
	Hi int64
	Lo uint64
}

// Widen returns n as an Int128.
func Widen(n int64) Int128 { return Int128{Hi: n >> 63, Lo: uint64(n)} }

// IsInt64 reports whether int64(a.Lo) holds all of a.
func (a Int128) IsInt64() bool { return a.Hi == int64(a.Lo)>>63 }

// Cmp returns -1, 0 or 1 as a is below, equal to or above b.
func (a Int128) Cmp(b Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// Add returns a+b, wrapping on overflow.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Int128{Hi: a.Hi + b.Hi + int64(carry), Lo: lo}
}

// Neg returns -a.
func (a Int128) Neg() Int128 { return Int128{Hi: ^a.Hi, Lo: ^a.Lo}.Add(Widen(1)) }

// Big returns a as a big integer.
func (a Int128) Big() *big.Int {
	n := big.NewInt(a.Hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(a.Lo))
}

// FromBig returns n as an Int128, and whether it fits.
func FromBig(n *big.Int) (Int128, bool) {
	if n.BitLen() > 127 {
		return Int128{}, false
	}
	hi := new(big.Int).Rsh(n, 64)
	lo := new(big.Int).Lsh(hi, 64)
	return Int128{Hi: hi.Int64(), Lo: lo.Sub(n, lo).Uint64()}, true
}
