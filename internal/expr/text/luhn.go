package text

import (
	"unicode"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/expr"
)

func passesLuhn(r *expr.Row) (bool, error) {
	sum := 0
	for s, doubled := r.Str(0), false; s != ""; doubled = !doubled {
		c, size := utf8.DecodeLastRuneInString(s)
		if c > 0xffff || !unicode.IsDigit(c) {
			return false, nil
		}
		digit := digitValue(c)
		if doubled {
			digit = 2*digit%10 + digit/5
		}
		sum, s = sum+digit, s[:len(s)-size]
	}
	return r.Str(0) != "" && sum%10 == 0, nil
}

// digitValue reads a digit of any script. Each has its ten in a row.
func digitValue(c rune) int {
	if c <= '9' {
		return int(c - '0')
	}
	zero := c
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return int(c-zero) % 10
}
