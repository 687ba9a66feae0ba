package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// place is how far a word has come.
type place uint8

const (
	ended place = iota
	inLetters
	inDigits
	afterDanda
	afterCurrency // or another sign that may start a number
	afterSuffix   // such as a percent sign, or a character that stands alone
	inKanji
	inHiragana
	inKatakana
	inKanaMarks
	// A word cannot end at the rest.
	betweenLetters
	betweenDigits
)

// script returns the place after a character of Chinese or Japanese, or ended for any other.
func script(c rune) place {
	switch {
	case c < 0x3005:
	case c == 0x3005 || c >= 0x4e00 && c <= 0x9fa5 || c >= 0xf900 && c <= 0xfa2d:
		return inKanji
	case c >= 0x3041 && c <= 0x3094 || c == 0x309d || c == 0x309e:
		return inHiragana
	case c >= 0x30a1 && c <= 0x30fa || c == 0x30fd || c == 0x30fe:
		return inKatakana
	case c >= 0x3099 && c <= 0x309c || c == 0x30fb || c == 0x30fc:
		return inKanaMarks
	}
	return ended
}

func isLetter(c rune) bool {
	return (unicode.IsLetter(c) || unicode.Is(unicode.Mc, c)) && script(c) == ended
}

const softHyphen = '\u00ad'

// isUnseen reports whether c makes no difference to where a word ends.
func isUnseen(c rune) bool { return isFormat(c) && c != softHyphen }

func firstPlace(c rune) place {
	switch {
	case script(c) != ended:
		return script(c)
	case isLetter(c):
		return inLetters
	case unicode.IsNumber(c):
		return inDigits
	case c == '#' || c == '.' || c != '¢' && unicode.Is(unicode.Sc, c):
		return afterCurrency
	}
	return afterSuffix
}

func (p place) next(c rune) place {
	switch kind := script(c); {
	case p >= inKanji && p <= inKanaMarks:
		if kind == p || kind == inKanaMarks && p != inKanji {
			return p
		} else if p == inKanaMarks && kind != inKanji {
			return kind
		}
	case p == afterSuffix:
	case isLetter(c):
		if p == inLetters || p == inDigits || p == betweenLetters {
			return inLetters
		}
	case unicode.IsNumber(c):
		if p != betweenLetters {
			return inDigits
		}
	case p != inLetters && p != inDigits:
	case isMark(c):
		return p
	case p == inLetters && isDanda(c):
		return afterDanda
	case p == inLetters && (isQuote(c) || c == '.' || c == softHyphen || c == '‧' || unicode.In(c, unicode.Pd, unicode.Pc)):
		return betweenLetters
	case p == inDigits && (isQuote(c) || strings.ContainsRune(".,\u066b", c)):
		return betweenDigits
	case p == inDigits && strings.ContainsRune("%&¢\u066a‰‱", c):
		return afterSuffix
	}
	return ended
}

// FirstWord returns the length of what starts s and is not broken. It is a word if it starts with a letter or a digit.
func FirstWord(s string) (length int, isWord bool) {
	first, length := utf8.DecodeRuneInString(s)
	// Java tests the first half of a character beyond 16 bits, which is no letter.
	isWord = first <= 0xffff && (unicode.IsLetter(first) || unicode.IsDigit(first))
	for isUnseen(first) && length < len(s) {
		c, size := utf8.DecodeRuneInString(s[length:])
		first, length = c, length+size
	}
	p, alone := firstPlace(first), true
	for at := length; at < len(s); {
		c, size := utf8.DecodeRuneInString(s[at:])
		switch at += size; {
		case isUnseen(c):
		case p.next(c) != ended:
			p, alone = p.next(c), false
		case alone && isMark(c): // any one character keeps its marks
			p = afterSuffix
		default:
			return length, isWord
		}
		if p < betweenLetters {
			length = at
		}
	}
	return length, isWord
}
