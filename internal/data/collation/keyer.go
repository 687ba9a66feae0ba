package collation

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/wellformed"
)

// Keyer turns strings into bytes whose equality and order are a collation's. It is for one goroutine.
type Keyer struct {
	collation types.Collation
	unicode   *unicodeKeyer // made for the first key
	a, b      []byte
}

// NewKeyer returns a keyer for c.
func NewKeyer(c types.Collation) *Keyer { return &Keyer{collation: c} }

// AppendKey appends the key of s. A key may hold any byte, and may be the start of another.
// What is not UTF-8 counts as U+FFFD, unless the collation goes by bytes.
func (k *Keyer) AppendKey(dst []byte, s string) []byte {
	if k.collation.TrimsRight() {
		s = strings.TrimRight(s, " ")
	}
	switch {
	case k.collation.IsLowercase():
		return appendLowercase(dst, s)
	case !k.collation.IsICU():
		return append(dst, s...)
	case k.unicode == nil:
		k.unicode = newUnicodeKeyer(k.collation)
	}
	return k.unicode.appendKey(dst, wellformed.String(s))
}

// Compare returns -1, 0 or 1 as a comes before b, equals it or follows it.
func (k *Keyer) Compare(a, b string) int {
	if a == b {
		return 0
	}
	k.a, k.b = k.AppendKey(k.a[:0], a), k.AppendKey(k.b[:0], b)
	return bytes.Compare(k.a, k.b)
}

// appendLowercase lowers each character on its own.
func appendLowercase(dst []byte, s string) []byte {
	start := len(dst)
	dst = append(dst, s...)
	for i, b := range dst[start:] {
		if b >= utf8.RuneSelf {
			return appendLowercaseRunes(dst[:start+i], s[i:])
		} else if b-'A' < 26 {
			dst[start+i] = b + ('a' - 'A')
		}
	}
	return dst
}

func appendLowercaseRunes(dst []byte, s string) []byte {
	for _, r := range wellformed.String(s) {
		switch r {
		case 'İ':
			dst = append(dst, "i\u0307"...)
		case 'ς':
			dst = append(dst, "σ"...)
		default:
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		}
	}
	return dst
}
