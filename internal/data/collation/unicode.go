package collation

import (
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// unicodeKeyer makes keys by the Unicode Collation Algorithm. It takes x/text's key of three levels, and keeps what the collation counts.
type unicodeKeyer struct {
	collation types.Collation
	collator  *collate.Collator
	buffer    collate.Buffer
}

func newUnicodeKeyer(c types.Collation) *unicodeKeyer {
	tag := language.Make(strings.ReplaceAll(c.Locale(), "_", "-"))
	return &unicodeKeyer{collation: c, collator: collate.New(tag)}
}

func (u *unicodeKeyer) appendKey(dst []byte, s string) []byte {
	u.buffer.Reset()
	letters, accents, variants := levels(u.collator.KeyFromString(&u.buffer, s))
	dst = append(dst, letters...)
	if !u.collation.IgnoresAccents() {
		dst = append(append(dst, 0, 0), accents...)
	}
	switch {
	case u.collation.IgnoresCase():
		return dst
	case u.collation.IgnoresAccents():
		return appendCases(append(dst, 0, 0), accents, variants)
	}
	return append(append(dst, 0, 0), variants...)
}

// levels splits a key. A primary weight has two bytes, or three if its top bit is set; a secondary two; and a tertiary one.
func levels(key []byte) (primary, secondary, tertiary []byte) {
	i := 0
	for key[i]|key[i+1] != 0 {
		i += 2 + int(key[i]>>7)
	}
	j := i + 2
	for key[j]|key[j+1] != 0 {
		j += 2
	}
	return key[:i], key[i+2 : j], key[j+2:]
}

// appendCases appends whether each letter is a capital, and nothing for an accent.
func appendCases(dst, secondary, tertiary []byte) []byte {
	const unaccented = 0x20
	const capitals uint32 = 0x1f<<0x08 | 1<<0x0e | 1<<0x11 | 1<<0x12 | 1<<0x1d // the tertiary weights that the algorithm gives to them
	for i, weight := range tertiary[:min(len(tertiary), len(secondary)/2)] {
		if secondary[2*i] == 0 && secondary[2*i+1] == unaccented {
			dst = append(dst, 1+byte(capitals>>weight&1))
		}
	}
	return dst
}
