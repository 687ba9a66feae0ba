// Package layout spells numbers by the patterns of Java's DecimalFormat, such as #,##0.00;(#).
package layout

import (
	"errors"
	"strings"
)

// Layout is a pattern that has been read.
type Layout struct {
	positive, negative affixes
	// shift is how many places the point moves to the right: 2 for a percentage.
	shift int
	// group is the number of digits between commas, or 0.
	group int
	// mostWhole counts only where there is an exponent.
	leastWhole, mostWhole, leastAfter, mostAfter int
	// exponent is its least number of digits, or 0 if there is none.
	exponent    int
	alwaysPoint bool
}

// affixes is the text around a number.
type affixes struct{ prefix, suffix string }

// mostPlaces is where Java stops writing the digits of a double.
const mostPlaces = 340

// Fixed returns the layout with commas and so many digits after the point.
func Fixed(places int) Layout {
	places = min(places, mostPlaces)
	return Layout{negative: affixes{prefix: "-"}, group: 3, leastWhole: 1, leastAfter: places, mostAfter: places}
}

const numberSigns = "#0,."

// Parse reads a pattern.
func Parse(pattern string) (Layout, error) {
	if pattern == "" {
		return Fixed(0), nil
	}
	var l Layout
	rest, err := l.readHalf(pattern)
	l.negative = affixes{"-" + l.positive.prefix, l.positive.suffix}
	if len(rest) > 1 && err == nil {
		var negative Layout
		if rest, err = negative.readHalf(rest[1:]); negative.positive != l.positive {
			l.negative = negative.positive
		}
		if rest != "" && err == nil {
			err = errors.New("it has more than one ;")
		}
	}
	return l, err
}

// readHalf reads the pattern of the positive numbers, and returns the rest from the semicolon.
func (l *Layout) readHalf(s string) (rest string, err error) {
	if l.positive.prefix, s, err = l.readAffix(s); err != nil {
		return "", err
	}
	rest = strings.TrimLeft(s, numberSigns)
	if err := l.readDigits(s[:len(s)-len(rest)]); err != nil {
		return "", err
	}
	if zeros, scientific := strings.CutPrefix(rest, "E"); scientific {
		rest = strings.TrimLeft(zeros, "0")
		if l.exponent = len(zeros) - len(rest); l.exponent == 0 || l.mostWhole+l.mostAfter == 0 {
			return "", errors.New("an E must have digits before it and zeros after it")
		}
	}
	if l.positive.suffix, rest, err = l.readAffix(rest); err == nil && rest != "" && rest[0] != ';' {
		err = errors.New("a #, 0, comma or point after the number must be in quotes")
	}
	return rest, err
}

// readAffix reads text up to a sign of a number or a semicolon.
func (l *Layout) readAffix(s string) (affix, rest string, err error) {
	var text strings.Builder
	for s != "" && strings.IndexByte(numberSigns+";", s[0]) < 0 {
		size, meaning := 1, s[:1]
		switch {
		case strings.HasPrefix(s, "''"):
			size = 2
		case s[0] == '\'':
			if size = quotedLength(s); size < 0 {
				return "", "", errors.New("a quote is not closed")
			}
			meaning = strings.ReplaceAll(s[1:size-1], "''", "'")
		case strings.HasPrefix(s, "¤¤"):
			size, meaning = len("¤¤"), "USD"
		case strings.HasPrefix(s, "¤"):
			size, meaning = len("¤"), "$"
		case s[0] == '%' || strings.HasPrefix(s, "‰"):
			if l.shift != 0 {
				return "", "", errors.New("it has more than one % or ‰")
			} else if l.shift = 2; s[0] != '%' {
				l.shift = 3
			}
		}
		text.WriteString(meaning)
		s = s[size:]
	}
	return text.String(), s, nil
}

// quotedLength returns the length of the quoted text that starts s, or -1.
func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		if strings.HasPrefix(s[i:], "''") {
			i++
		} else if s[i] == '\'' {
			return i + 1
		}
	}
	return -1
}

func (l *Layout) readDigits(s string) error {
	whole, after, hasPoint := strings.Cut(s, ".")
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		l.group = len(whole) - comma - 1
	}
	malformed := strings.HasSuffix(whole, ",") || strings.ContainsAny(after, ".,")
	whole = strings.ReplaceAll(whole, ",", "")
	l.leastWhole, l.mostWhole = len(strings.TrimLeft(whole, "#")), len(whole)
	l.leastAfter, l.mostAfter = len(strings.TrimRight(after, "#")), len(after)
	if malformed || strings.Count(s, "0") != l.leastWhole+l.leastAfter {
		return errors.New("its digits must be like #,##0.0#, with the zeros next to the point")
	}
	// Without a zero, Java takes the # next to the point for one.
	if hasPoint && !strings.Contains(s, "0") {
		l.leastWhole = min(1, len(whole))
		l.leastAfter = min(1-l.leastWhole, len(after))
	}
	l.alwaysPoint = hasPoint && (whole == "" || after == "")
	l.leastAfter, l.mostAfter = min(l.leastAfter, mostPlaces), min(l.mostAfter, mostPlaces)
	return nil
}
