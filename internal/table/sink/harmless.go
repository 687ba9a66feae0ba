package sink

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Harmless returns s with whatever could drive a terminal spelled as an escape. Tabs and line feeds stay.
func Harmless(s string) string { return string(appendHarmless(nil, s, true)) }

// appendHarmless escapes control characters, those that reorder text, and bytes that are not UTF-8.
func appendHarmless(dst []byte, s string, keepLayout bool) []byte {
	for len(s) > 0 {
		plain := plainPrefix(s)
		dst, s = append(dst, s[:plain]...), s[plain:]
		if s == "" {
			break
		}
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			dst = fmt.Appendf(dst, `\x%02x`, s[0])
		case keepLayout && (r == '\n' || r == '\t'), !drivesTerminal(r):
			dst = append(dst, s[:size]...)
		default:
			dst = appendEscape(dst, r)
		}
		s = s[size:]
	}
	return dst
}

// plainPrefix returns how many bytes at the start of s are printable ASCII.
func plainPrefix(s string) int {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return i
		}
	}
	return len(s)
}

func drivesTerminal(r rune) bool {
	return unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// appendEscape spells a character of the basic plane as JSON does.
func appendEscape(dst []byte, r rune) []byte {
	switch r {
	case '\n':
		return append(dst, `\n`...)
	case '\r':
		return append(dst, `\r`...)
	case '\t':
		return append(dst, `\t`...)
	}
	return fmt.Appendf(dst, `\u%04x`, r)
}
