// Package picture writes and reads numbers by the formats of to_char and to_number, such as $9,990.00S.
package picture

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Picture is a format: [MI|S] [$] digits [. digits] [PR|MI|S].
type Picture struct {
	// before and after hold $, S, M for MI, and < and > for PR.
	before, after string
	// whole holds 0, 9 and commas, and fraction 0 and 9.
	whole, fraction string
	hasPoint        bool
	// groups is whole, cut at its commas.
	groups []string
}

// Fault is why a format is refused.
type Fault struct {
	Condition diag.Condition
	Reason    string
}

// Compile reads a format.
func Compile(format string) (*Picture, *Fault) {
	format = strings.ToUpper(format)
	s := strings.NewReplacer("MI", "M", "PR", ">", "G", ",", "D", ".", "M", "?", ">", "?").Replace(format)
	if fault := check(s, format); fault != nil {
		return nil, fault
	}
	digits := strings.Trim(s, "MS$>")
	start := strings.Index(s, digits)
	p := &Picture{before: s[:start], after: s[start+len(digits):]}
	p.whole, p.fraction, p.hasPoint = strings.Cut(digits, ".")
	if strings.Trim(p.whole+p.fraction, "09,") != "" || !slices.Contains([]string{"", "$", "M", "S", "M$", "S$"}, p.before) || len(p.after) > 1 {
		return nil, &Fault{diag.UnexpectedFormatToken.With(format, "token"), "its form must be [MI|S] [$] digits [. digits] [PR|MI|S], where a digit is 0 or 9"}
	} else if p.Type().Precision > types.MaxPrecision {
		return nil, &Fault{diag.InvalidFormat.With(format), "it has more than 38 digits"}
	}
	if p.groups = strings.Split(p.whole, ","); p.after == ">" {
		p.before = "<" + p.before
	}
	return p, nil
}

// check finds, in Spark's order, the faults that have a class of their own. s is the format with one letter for each mark.
func check(s, format string) *Fault {
	whole, fraction, hasPoint := strings.Cut(s, ".")
	digit, dollar := strings.IndexAny(s, "09,"), strings.IndexByte(s, '$')
	switch {
	case s == "":
		return &Fault{diag.EmptyFormat.With(format), "it is empty"}
	case digit < 0:
		return &Fault{diag.FormatWithoutDigit.With(format), "it has no digit"}
	case digit < dollar:
		return &Fault{diag.CurrencyAfterDigit.With(format), "the $ must come before the digits"}
	case hasPoint && len(whole) < dollar:
		return &Fault{diag.CurrencyAfterPoint.With(format), "the $ must come before the point"}
	case hasStrayComma(whole):
		return &Fault{diag.StrayThousandsSeparator.With(format), "a comma must be between digits"}
	case strings.Contains(fraction, ","):
		return &Fault{diag.ThousandsSeparatorAfterPoint.With(format), "a comma cannot follow the point"}
	}
	for i, name := range [...]string{". or D", "S", "MI", "$", "PR"} {
		if strings.Count(s, ".SM$>"[i:i+1]) > 1 {
			return &Fault{diag.RepeatedFormatToken.With(format, name), "it has more than one " + name}
		}
	}
	return nil
}

func hasStrayComma(whole string) bool {
	isDigit := func(i int) bool { return i >= 0 && i < len(whole) && (whole[i] == '0' || whole[i] == '9') }
	for i := range len(whole) {
		if whole[i] == ',' && (!isDigit(i-1) || !isDigit(i+1)) {
			return true
		}
	}
	return false
}

// Type returns the type of what Parse reads.
func (p *Picture) Type() types.Type {
	return types.Decimal(max(1, p.wholeDigits()+len(p.fraction)), len(p.fraction))
}

func (p *Picture) wholeDigits() int { return len(p.whole) - strings.Count(p.whole, ",") }
