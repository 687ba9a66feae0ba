package observed

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
)

// Basis says how an amount is known. A later one is worth more.
type Basis uint8

// The bases.
const (
	Unknown Basis = iota
	// Estimated follows from a table's size and statistics, with no rows.
	Estimated
	// Scaled was measured on a sample, and multiplied up to the size of its tables.
	Scaled
	// Counted was measured on all the rows.
	Counted
)

// Amount is a number of rows, pairs or bytes. The zero value is unknown.
type Amount struct {
	N     float64
	Basis Basis
}

// Count returns an amount that was counted.
func Count[N int64 | float64](n N) Amount { return Amount{float64(n), Counted} }

// IsKnown reports whether there is anything to go by.
func (a Amount) IsKnown() bool { return a.Basis != Unknown }

// IsMeasured reports whether rows were read for it.
func (a Amount) IsMeasured() bool { return a.Basis >= Scaled }

// Times returns the product, which is as well known as the worse factor.
func (a Amount) Times(b Amount) Amount { return Amount{a.N * b.N, min(a.Basis, b.Basis)} }

// Plus returns the sum, which is as well known as the worse term.
func (a Amount) Plus(b Amount) Amount { return Amount{a.N + b.N, min(a.Basis, b.Basis)} }

// Int rounds the amount, to at most half the largest int64.
func (a Amount) Int() int64 { return int64(math.Round(min(a.N, math.MaxInt64/2))) }

// String spells rows or pairs, such as "about 1,200".
func (a Amount) String() string {
	if a.Basis == Counted {
		return Spell(a.N)
	}
	return a.hedged(Rounded(math.Round(a.N)))
}

// Size spells bytes, such as "about 1.2 GiB".
func (a Amount) Size() string { return a.hedged(bytesize.Format(a.Int())) }

func (a Amount) hedged(text string) string {
	if a.Basis == Counted {
		return text
	}
	return "about " + text
}

// Rounded spells a number to two digits, such as "13,000" or "2.5".
func Rounded(n float64) string {
	if n < 10 {
		return strconv.FormatFloat(math.Round(10*n)/10, 'f', -1, 64)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(min(n, math.MaxFloat64), 'e', 1, 64), "e")
	digits, _ := strconv.Atoi(exponent)
	// Past 2⁵³ a float64 has no round values, so the zeros are written and not computed.
	lead, _ := strconv.ParseFloat(mantissa+"e"+strconv.Itoa(min(digits, 3+digits%3)), 64)
	return Spell(lead) + strings.Repeat(",000", max(0, digits/3-1))
}

// Spell gives a number thousands separators.
func Spell[N int64 | float64](n N) string {
	return message.NewPrinter(language.English).Sprintf("%.0f", float64(n))
}
