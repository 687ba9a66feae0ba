package spell

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Pattern is one of Spark's datetime patterns, such as yyyy-MM-dd HH:mm:ss. Goroutines may share it.
type Pattern struct {
	parts []patternPart
	// legacy is zero unless the pattern is one of Spark 2.
	legacy LegacyUse
}

// patternPart is a run of one letter, an optional section, or literal text.
type patternPart struct {
	letter byte // '[' for a section, and 0 for text
	count  int
	text   string
	inner  []patternPart
	// reserved is the digits that a number leaves for the numbers of fixed width right after it.
	reserved int
}

// longestPattern bounds the nesting of sections.
const longestPattern = 1000

// CompilePattern reads a pattern.
func CompilePattern(text string) (*Pattern, error) {
	if len(text) > longestPattern {
		return nil, fmt.Errorf("a datetime pattern has at most %d bytes", longestPattern)
	}
	parts, rest, err := cutSection(text)
	if err == nil && rest != "" {
		err = errors.New("a ] has no [ before it")
	}
	if err != nil {
		return nil, fmt.Errorf("the datetime pattern %q is invalid: %w", text, err)
	}
	return &Pattern{parts: parts}, nil
}

// PatternFault returns what Spark calls a pattern that it refuses.
func PatternFault(text string) diag.Condition {
	parts, _, _ := cutSection(text[:min(len(text), longestPattern)])
	for _, letter := range strings.Split("ecABnNp", "") {
		if hasLetter(parts, letter) && strings.Contains("ec", letter) {
			return diag.WeekBasedPattern.With(letter)
		} else if hasLetter(parts, letter) {
			return diag.IllegalPatternLetter.With(text, letter)
		}
	}
	if _, err := CompileLegacyPattern(text, LegacyWriting); err == nil || errors.Is(err, ErrLegacyUnsupported) {
		return diag.PatternOfSpark2.With(text, conf.TimeParserKey)
	}
	if strings.Contains(strings.ToLower(text), "qqqqq") {
		return diag.InvalidPatternLength.With(text)
	}
	return diag.InvalidPattern.With(text)
}

// cutSection reads parts up to a ] or the end.
func cutSection(s string) (parts []patternPart, rest string, err error) {
	for s != "" && s[0] != ']' && err == nil {
		var part patternPart
		switch c := s[0]; {
		case c == '[':
			part.letter = c
			part.inner, s, err = cutSection(s[1:])
			s = strings.TrimPrefix(s, "]")
		case c == '\'':
			part.text, s, err = cutQuoted(s[1:])
		case c == '{' || c == '}' || c == '#':
			err = fmt.Errorf("%c is reserved; put it in quotes", c)
		case c|0x20-'a' < 26:
			part.letter, part.count = c, len(s)-len(strings.TrimLeft(s, s[:1]))
			s, err = s[part.count:], part.check()
		default:
			part.text, s = s[:1], s[1:]
		}
		parts = append(parts, part)
	}
	for i := len(parts) - 2; i >= 0; i-- {
		if next := parts[i+1]; next.isNumber() && next.count > 1 && next.letter != 'S' && (next.letter != 'y' || next.count%2 == 0) {
			parts[i].reserved = next.count + next.reserved
		}
	}
	return parts, s, err
}

func cutQuoted(s string) (text, rest string, err error) {
	for {
		piece, after, closed := strings.Cut(s, "'")
		if text += piece; !closed {
			return "", "", errors.New("a quote is not closed")
		}
		if strings.HasPrefix(after, "'") {
			text, s = text+"'", after[1:]
		} else if text == "" {
			return "'", after, nil
		} else {
			return text, after, nil
		}
	}
}

func (p patternPart) check() error {
	most := 0
	switch p.letter {
	case 'a', 'F':
		most = 1
	case 'd', 'h', 'H', 'k', 'K', 'm', 's', 'V':
		most = 2
	case 'D':
		most = 3
	case 'G', 'M', 'L', 'E', 'Q', 'q', 'O', 'z':
		most = 4
	case 'X', 'x', 'Z':
		most = 5
	case 'y':
		most = 6
	case 'S':
		most = 9
	case 'Y', 'w', 'W', 'u', 'e', 'c':
		return fmt.Errorf("%c is a week-based letter, which Spark refuses; the year is y, and extract gives the week", p.letter)
	default:
		return fmt.Errorf("%c is not a pattern letter; put text in quotes", p.letter)
	}
	if p.count > most || p.letter == 'V' && p.count != 2 || p.letter == 'O' && p.count%3 != 1 {
		return fmt.Errorf("%c is not supported %d times in a row", p.letter, p.count)
	}
	return nil
}

func (p patternPart) isNumber() bool {
	switch p.letter {
	case 'y', 'D', 'd', 'F', 'h', 'H', 'k', 'K', 'm', 's', 'S':
		return true
	case 'M', 'L', 'Q', 'q':
		return p.count <= 2
	}
	return false
}

// Has reports whether the pattern has any of some letters.
func (p *Pattern) Has(letters string) bool { return hasLetter(p.parts, letters) }

func hasLetter(parts []patternPart, letters string) bool {
	for _, part := range parts {
		if strings.IndexByte(letters, part.letter) >= 0 || hasLetter(part.inner, letters) {
			return true
		}
	}
	return false
}

// WriteOnlyLetters are those that Spark refuses in a pattern for parsing.
const WriteOnlyLetters = "EFQq"
