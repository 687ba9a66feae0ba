// Package picture writes and reads numbers by the formats of to_char and to_number, such as $9,990.00S.
package picture

import (
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Picture is a format: [MI|S] [$] digits [. digits] [$] [PR|MI|S].
type Picture struct {
	// before and after hold $, S, M for MI, and < and > for PR.
	before, after string
	// whole holds 0, 9 and commas, and fraction 0 and 9.
	whole, fraction string
	hasPoint        bool
}

// Compile reads a format.
func Compile(format string) (*Picture, error) {
	s := strings.NewReplacer("MI", "M", "PR", ">", "G", ",", "D", ".", "M", "?", ">", "?").Replace(strings.ToUpper(format))
	digits := strings.Trim(s, "MS$>")
	start := strings.Index(s, digits)
	p := &Picture{before: s[:start], after: s[start+len(digits):]}
	p.whole, p.fraction, p.hasPoint = strings.Cut(digits, ".")
	marks := p.before + p.after
	switch {
	case !strings.ContainsAny(digits, "09"):
		return nil, errors.New("it has no digit")
	case strings.Trim(p.whole, "09,") != "" || strings.Trim(p.fraction, "09") != "",
		!slices.Contains([]string{"", "$", "M", "S", "M$", "S$"}, p.before), len(strings.TrimPrefix(p.after, "$")) > 1,
		strings.Count(marks, "$") > 1 || strings.Count(marks, "S") > 1 || strings.Count(marks, "M") > 1:
		return nil, errors.New("its form must be [MI|S] [$] digits [. digits] [$] [PR|MI|S], where a digit is 0 or 9")
	case strings.Contains(","+p.whole+",", ",,") && p.whole != "":
		return nil, errors.New("a comma must be between digits")
	case p.Type().Precision > types.MaxPrecision:
		return nil, errors.New("it has more than 38 digits")
	}
	if strings.HasSuffix(p.after, ">") {
		p.before = "<" + p.before
	}
	return p, nil
}

// Type returns the type of what Parse reads.
func (p *Picture) Type() types.Type {
	return types.Decimal(max(1, p.wholeDigits()+len(p.fraction)), len(p.fraction))
}

func (p *Picture) wholeDigits() int { return len(p.whole) - strings.Count(p.whole, ",") }

// Append appends a number. One that has more digits than the format, on either side of the point, is all # signs.
func (p *Picture) Append(dst []byte, n decimal.Number) []byte {
	whole, fraction, _ := strings.Cut(string(spell.AppendDecimal(nil, decimal.Abs(n.Unscaled), n.Scale)), ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if len(whole) > p.wholeDigits() || len(fraction) > len(p.fraction) {
		whole, fraction = strings.Repeat("#", p.wholeDigits()), strings.Repeat("#", len(p.fraction))
	} else if whole == "" && p.hasPoint {
		whole = "0"
	}
	digits := []byte(p.whole)
	for i := len(digits) - 1; i >= 0; i-- {
		switch zeroPadded := p.whole[strings.LastIndexByte(p.whole[:i], ',')+1] == '0'; {
		case digits[i] == ',' && (whole != "" || zeroPadded):
		case whole != "":
			digits[i], whole = whole[len(whole)-1], whole[:len(whole)-1]
		case zeroPadded:
			digits[i] = '0'
		default:
			digits[i] = ' '
		}
	}
	if p.hasPoint {
		digits = append(append(digits, '.'), fraction+strings.Repeat("0", len(p.fraction)-len(fraction))...)
	}
	// A sign before the digits keeps close to them.
	negative, number := n.Unscaled.Hi < 0, strings.TrimLeft(string(digits), " ")
	marks, padding := spellMarks(p.before, negative), string(digits[:len(digits)-len(number)])
	if strings.Contains(marks, "$") {
		return append(dst, marks+padding+number+spellMarks(p.after, negative)...)
	}
	return append(dst, padding+marks+number+spellMarks(p.after, negative)...)
}

func spellMarks(marks string, negative bool) string {
	if negative {
		return strings.NewReplacer("S", "-", "M", "-").Replace(marks)
	}
	return strings.NewReplacer("S", "+", "M", " ", "<", "", ">", "  ").Replace(marks)
}

// Parse reads a number, and returns it unscaled.
func (p *Picture) Parse(s string) (n types.Int128, ok bool) {
	var marks string
	s, ok = cutMarks(s, p.before, &marks)
	number := s[:len(s)-len(strings.TrimLeft(s, "0123456789,. "))]
	s, closed := cutMarks(s[len(number):], p.after, &marks)
	whole, fraction, hasPoint := strings.Cut(strings.ReplaceAll(number, " ", ""), ".")
	if !ok || !closed || strings.TrimSpace(s) != "" || hasPoint && !p.hasPoint || len(fraction) > len(p.fraction) || !p.fitsWhole(whole) ||
		strings.Contains(marks, "<") != strings.Contains(marks, ">") {
		return n, false
	}
	n, err := spell.ParseDecimal(strings.ReplaceAll(whole, ",", "")+"."+fraction, types.MaxPrecision, len(p.fraction))
	if strings.ContainsAny(marks, "-<") {
		n = n.Neg()
	}
	return n, err == nil
}

// cutMarks reads the signs that a format allows, and adds them to seen. Only the $ must be there.
func cutMarks(s, allowed string, seen *string) (rest string, ok bool) {
	for _, mark := range []byte(allowed) {
		s = strings.TrimLeft(s, " ")
		if s != "" && (s[0] == mark && mark != 'S' && mark != 'M' || (mark == 'S' || mark == 'M') && (s[0] == '-' || s[0] == '+')) {
			*seen, s = *seen+s[:1], s[1:]
		} else if mark == '$' {
			return s, false
		}
	}
	return s, true
}

// fitsWhole compares groups of digits from the right. One that starts with 0 in the format must be full.
func (p *Picture) fitsWhole(whole string) bool {
	wanted, given := strings.Split(p.whole, ","), strings.Split(whole, ",")
	if len(given) > len(wanted) {
		return false
	}
	given = append(make([]string, len(wanted)-len(given)), given...)
	for i, group := range wanted {
		if len(given[i]) > len(group) || strings.HasPrefix(group, "0") && len(given[i]) < len(group) {
			return false
		}
	}
	return true
}
