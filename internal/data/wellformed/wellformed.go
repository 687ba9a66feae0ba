// Package wellformed repairs text that is not UTF-8, as Spark does.
package wellformed

import "unicode/utf8"

// String returns s with U+FFFD for each ill-formed part, as Append does. It copies only if there is one.
func String(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string(Append(nil, s))
}

// Append appends s, with U+FFFD for each stray byte and for each character that is cut short.
func Append(text []byte, s string) []byte {
	for s != "" {
		c, size := utf8.DecodeRuneInString(s)
		if c == utf8.RuneError && size == 1 {
			for size < len(s) && !utf8.FullRuneInString(s[:size+1]) {
				size++
			}
		}
		text, s = utf8.AppendRune(text, c), s[size:]
	}
	return text
}
