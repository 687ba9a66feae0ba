package collation

// AppendElements appends the weights of s in the order of its characters, where a key has them level by level. So those
// of a part of s are a part of those of s, unless the cut divides a letter. Spaces at the end always count.
// The collation must follow Unicode, and not ignore accents unless it ignores case too.
func (k *Keyer) AppendElements(dst []byte, s string) []byte {
	if k.unicode == nil {
		k.unicode = newUnicodeKeyer(k.collation)
	}
	const unaccented = 0x20
	u := k.unicode
	u.buffer.Reset()
	letters, accents, variants := levels(u.collator.KeyFromString(&u.buffer, s))
	for i := 0; len(letters) > 0 || 2*i < len(accents); i++ {
		accent := accents[min(2*i, len(accents)):min(2*i+2, len(accents))]
		if len(letters) > 0 && (i == 0 || len(accent) == 0 || accent[0] == 0 && accent[1] == unaccented) {
			size := 2 + int(letters[0]>>7)
			dst, letters = append(append(dst, LetterElement), letters[:size]...), letters[size:]
		}
		if !k.collation.IgnoresAccents() {
			dst = append(append(dst, accentElement), accent...)
		}
		if !k.collation.IgnoresCase() && i < len(variants) {
			dst = append(dst, variants[i])
		}
	}
	return dst
}

// The first byte of an element says what it weighs.
const (
	LetterElement = 0xff - iota
	accentElement
)
