package javaregex

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/text/unicode/rangetable"
)

// flags are those of (?...) that are on.
type flags struct {
	ignoreCase, unicodeCase, unicodeClasses bool
	dotAll, multiline, unixLines, comments  bool
}

// set reads letters such as im-s.
func (f *flags) set(letters string) {
	on := true
	for _, letter := range letters {
		switch letter {
		case '-':
			on = false
		case 'i':
			f.ignoreCase = on
		case 'u':
			f.unicodeCase = on
		case 'U':
			f.unicodeCase, f.unicodeClasses = on, on
		case 's':
			f.dotAll = on
		case 'm':
			f.multiline = on
		case 'd':
			f.unixLines = on
		case 'x':
			f.comments = on
		}
	}
}

// foldsASCII reports whether only A to Z match in either case. The engine would fold all of Unicode.
func (f *flags) foldsASCII() bool { return f.ignoreCase && !f.unicodeCase }

// forEngine spells the flags that the engine applies itself.
func (f *flags) forEngine() string {
	switch folds := f.ignoreCase && f.unicodeCase; {
	case folds && f.comments:
		return "ix"
	case folds:
		return "i-x"
	case f.comments:
		return "x-i"
	}
	return "-ix"
}

// rareLineEnds end a line as \n and \r do.
const rareLineEnds = `\u0085\u2028\u2029`

func (f *flags) dot() string {
	switch {
	case f.dotAll:
		return `[\s\S]`
	case f.unixLines:
		return `[^\n]`
	}
	return `[^\n\r` + rareLineEnds + `]`
}

func (f *flags) lineStart() string {
	switch {
	case !f.multiline:
		return "^"
	case f.unixLines:
		return `(?:(?<![^\n])(?!\z))`
	}
	return `(?:(?:(?<![^\n` + rareLineEnds + `])|(?<=\r)(?!\n))(?!\z))`
}

// lineEnd matches at the end of the text and before its last line break, or before any.
func (f *flags) lineEnd(anyLine bool) string {
	lineBreak := `(?:\r\n|(?<!\r)\n|[\r` + rareLineEnds + `])`
	if f.unixLines {
		lineBreak = `\n`
	}
	if !anyLine {
		lineBreak += `\z`
	}
	return `(?:\z|(?=` + lineBreak + `))`
}

// bracketed returns a class of some members, with the other case of each ASCII letter if that is ignored.
func (f *flags) bracketed(members string) string {
	if !f.foldsASCII() {
		return "[" + members + "]"
	}
	if strings.HasPrefix(members, "-") {
		members = `\` + members
	}
	var others []byte
	// A class that does not compile is reported with the whole pattern.
	if class, err := regexp2.Compile("[" + members + "]"); err == nil {
		for c := byte('A'); c <= 'z'; c++ {
			if has, _ := class.MatchString(string(c)); has && isLetter(c) {
				others = append(others, c^0x20)
			}
		}
	}
	return "[" + string(others) + members + "]"
}

// unicodeRanges is classRanges under (?U). usual is what that returns.
func unicodeRanges(name string, usual []rune) (bounds []rune, err error) {
	alphabetic := []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic}
	var tables []*unicode.RangeTable
	switch name {
	case "h", "v", "ASCII":
		return usual, nil
	case "d", "Digit":
		tables = append(tables, unicode.Nd)
	case "s", "Space":
		tables = append(tables, unicode.White_Space)
	case "w":
		tables = append(alphabetic, unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)
	case "Alpha":
		tables = alphabetic
	case "Alnum":
		tables = append(alphabetic, unicode.Nd)
	case "Lower":
		tables = append(tables, unicode.Ll, unicode.Other_Lowercase)
	case "Upper":
		tables = append(tables, unicode.Lu, unicode.Other_Uppercase)
	case "Punct":
		tables = append(tables, unicode.P)
	default:
		return nil, fmt.Errorf(`\p{%s} is not supported under (?U)`, name)
	}
	rangetable.Visit(rangetable.Merge(tables...), func(c rune) {
		if last := len(bounds) - 1; last > 0 && bounds[last] == c-1 {
			bounds[last] = c
		} else {
			bounds = append(bounds, c, c)
		}
	})
	return bounds, nil
}
