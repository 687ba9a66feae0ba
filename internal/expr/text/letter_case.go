package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/data/wellformed"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
)

// languageOf returns the language whose capitals a call follows. Spark takes it from where the collation's rules are, and Dutch has none of its own.
func languageOf(s *expr.Site) language.Tag {
	switch locale := s.CollationOf(0).Locale(); locale {
	case "az", "el", "lt", "tr":
		return language.Make(locale)
	}
	return language.Und
}

// changeCase returns the kernel that changes the letters of the alphabet that starts with first. As in Spark, a text of ASCII has no language.
func changeCase(first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) expr.Builder {
	return func(at *expr.Site) expr.Kernel {
		caser, limits := newCaser(languageOf(at)), at.Limits
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			expr.Begin(out, args, n)
			results := out.Strings()
			for row, s := range args[0].Strings() {
				if out.IsNull(row) {
					s = ""
				} else if !limits.Take(int64(len(s))) {
					return at.TooLarge()
				}
				changed := out.Alloc(len(s))
				if results[row] = vector.View(changed); !chars.FlipLetters(changed, s, first) {
					results[row] = caser.String(wellformed.String(s))
				}
			}
			return nil
		}
	}
}

// capitaliser gives words a capital, and small letters after it.
type capitaliser struct{ lower, title cases.Caser }

func (c capitaliser) appendWord(text []byte, word string) []byte {
	// The whole word is lowered, since a sigma at its end has a form of its own.
	first, lowered := word[:chars.Skip(word, 1)], c.lower.String(word)
	return append(append(text, c.title.String(first)...), lowered[min(len(lowered), len(c.lower.String(first))):]...)
}

func initcapKernel(s *expr.Site) expr.Kernel {
	c := capitaliser{cases.Lower(languageOf(s)), cases.Title(languageOf(s))}
	if s.CollationOf(0).IsLowercase() || s.CollationOf(0).IsICU() {
		return expr.Texts(c.eachUnicodeWord)(s)
	}
	return expr.Texts(c.afterEachSpace)(s)
}

func (c capitaliser) afterEachSpace(r *expr.Row) ([]byte, error) {
	if s := r.Str(0); chars.IsASCII(s) {
		text := append(r.Room, s...)
		chars.FlipLetters(text, s, 'A')
		for i := range text {
			if i == 0 || text[i-1] == ' ' {
				chars.Capitalised(text[i : i+1])
			}
		}
		return text, nil
	}
	text := r.Room
	for word := range strings.SplitAfterSeq(wellformed.String(r.Str(0)), " ") {
		if text = c.appendWord(text, word); r.Limits.Cancelled() {
			break
		}
	}
	return text, nil
}

// eachUnicodeWord capitalises the first letter, digit or symbol of each word as Unicode finds them.
func (c capitaliser) eachUnicodeWord(r *expr.Row) ([]byte, error) {
	text, word, state := r.Room, "", -1
	for s, step := wellformed.String(r.Str(0)), 0; s != "" && !r.StoppedAt(step); step++ {
		word, s, state = uniseg.FirstWordInString(s, state)
		switch start := strings.IndexFunc(word, beginsWord); {
		case start < 0:
			text = append(text, word...)
		case chars.IsASCII(word) && !strings.ContainsAny(word, "iI"): // which some languages treat otherwise
			at := len(text)
			text = append(text, word...)
			chars.FlipLetters(text[at:], word, 'A')
			chars.Capitalised(text[at+start : at+start+1])
		default:
			text = c.appendWord(append(text, word[:start]...), word[start:])
		}
	}
	return text, nil
}

// beginsWord leaves out Hangul, which for ICU is a word of its own.
func beginsWord(c rune) bool {
	return unicode.IsLetter(c) && !unicode.In(c, unicode.Lm, unicode.Hangul) || unicode.IsNumber(c) || unicode.IsSymbol(c) ||
		c >= utf8.RuneSelf && unicode.In(c, unicode.Co, unicode.Other_Lowercase) && !unicode.IsMark(c)
}
