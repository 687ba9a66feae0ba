// Package bytesize reads and prints byte counts in Spark's units, which are all powers of 1024.
package bytesize

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

const prefixes = "kmgtpe"

// Parse reads a size such as 4096, 8k, 10MB, 1.5GiB or -1.
func Parse(text string) (int64, error) {
	size, err := ParseBig(text)
	if err != nil {
		return 0, err
	}
	if !size.IsInt64() {
		return 0, fmt.Errorf("size %q is too large", text)
	}
	return size.Int64(), nil
}

// ParseBig is Parse with no upper limit.
func ParseBig(text string) (*big.Int, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	number := strings.TrimRight(lower, prefixes+"ib")
	shift, knownUnit := unitShift(lower[len(number):])
	number = strings.TrimSpace(number)
	// big.Rat also reads exponents and fractions such as 1/2, which are not sizes.
	if knownUnit && strings.Trim(strings.TrimPrefix(number, "-"), "0123456789.") == "" {
		if value, ok := new(big.Rat).SetString(number); ok && (shift > 0 || value.IsInt()) {
			size := new(big.Int).Lsh(value.Num(), shift)
			return size.Quo(size, value.Denom()), nil
		}
	}
	return nil, fmt.Errorf("%q is not a size: write a number with an optional unit, such as 4096, 8k, 10MB or 1GiB", text)
}

func unitShift(unit string) (shift uint, known bool) {
	if unit == "" || unit == "b" {
		return 0, true
	}
	power := strings.IndexByte(prefixes, unit[0]) + 1
	rest := unit[1:]
	return uint(10 * power), power > 0 && (rest == "" || rest == "b" || rest == "ib")
}

// Format prints a size to one decimal place, such as "13.8 KiB".
func Format(size int64) string { return FormatBig(big.NewInt(size)) }

// FormatBig is Format for sizes that outgrow 64 bits. From 1024 EiB on it uses an exponent.
func FormatBig(size *big.Int) string {
	power := (size.BitLen() - 1) / 10
	switch {
	case power <= 0:
		return size.String() + " B"
	case power > len(prefixes):
		return new(big.Float).SetInt(size).Text('E', 2) + " B"
	}
	value, _ := size.Float64()
	return strconv.FormatFloat(math.Ldexp(value, -10*power), 'f', 1, 64) + " " + strings.ToUpper(prefixes[power-1:power]) + "iB"
}
