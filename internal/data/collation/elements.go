package collation

// AppendElements appends the weights of s in the order of its characters, where a key has them level by level. So those
// of a part of s are a part of those of s, unless the cut divides a letter. Spaces at the end always count.
// The collation must follow Unicode, and not ignore accents unless it ignores case too.
func (k *Keyer) AppendElements(dst []byte, s string) []byte {
	if k.unicode == nil {
		k.unicode = newUnicodeKeyer(k.collation)
	}
	for _, e := range k.unicode.weigh(s) {
		if e.primary != 0 {
			dst = appendPrimary(append(dst, LetterElement), e.primary)
		}
		if !k.collation.IgnoresAccents() && e.secondary != 0 {
			dst = appendMinor(append(dst, accentElement), e.secondary)
		}
		if !k.collation.IgnoresCase() {
			dst = k.unicode.appendVariant(dst, e)
		}
	}
	return dst
}

// The first byte of an element says what it weighs.
const (
	LetterElement = 0xff - iota
	accentElement
)
