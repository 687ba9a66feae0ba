package collation

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// unicodeKeyer makes keys by the Unicode Collation Algorithm.
type unicodeKeyer struct {
	collation types.Collation
	table     *table
	elements  []element
	// taken has the offsets, in order, of the marks ahead that a contraction has taken.
	taken       []int
	contraction []byte
}

func newUnicodeKeyer(c types.Collation) *unicodeKeyer {
	return &unicodeKeyer{collation: c, table: tables()[cmp.Or(c.Locale(), rootName)]()}
}

// appendKey appends the weights of each level that counts. No weight starts with a zero, which ends a level.
func (u *unicodeKeyer) appendKey(dst []byte, s string) []byte {
	elements := u.weigh(s)
	for _, e := range elements {
		dst = appendPrimary(dst, e.primary)
	}
	if !u.collation.IgnoresAccents() {
		dst = append(dst, 0)
		for i := range elements {
			if u.table.accentsBackwards {
				i = len(elements) - 1 - i
			}
			dst = appendMinor(dst, elements[i].secondary)
		}
	}
	if !u.collation.IgnoresCase() {
		dst = append(dst, 0)
		for _, e := range elements {
			dst = u.appendVariant(dst, e)
		}
	}
	return dst
}

func appendPrimary(dst []byte, weight uint32) []byte {
	if weight == 0 {
		return dst
	}
	return append(dst, byte(weight>>16), byte(weight>>8), byte(weight))
}

// appendMinor appends a secondary or tertiary weight, in one byte if it is among the common ones.
func appendMinor(dst []byte, weight uint16) []byte {
	const firstLong = 0xc0
	switch {
	case weight == 0:
		return dst
	case weight < firstLong:
		return append(dst, byte(weight))
	}
	return append(dst, firstLong+byte(weight>>8), byte(weight))
}

// appendVariant appends an element's tertiary weight, or only the case of a letter if accents do not count.
func (u *unicodeKeyer) appendVariant(dst []byte, e element) []byte {
	letterCase := 1 + e.letterCase
	if u.table.upperFirst {
		letterCase = 3 - e.letterCase
	}
	switch {
	case e.tertiary == 0, u.collation.IgnoresAccents() && e.primary == 0:
		return dst
	case u.collation.IgnoresAccents():
		return append(dst, letterCase)
	case u.table.upperFirst:
		dst = append(dst, letterCase)
	}
	return appendMinor(dst, e.tertiary)
}

// weigh returns the elements of s, which last until the next call.
func (u *unicodeKeyer) weigh(s string) []element {
	if u.table.normalizes && !marksInOrder(s) {
		s = norm.NFD.String(s)
	}
	u.elements, u.taken = u.elements[:0], u.taken[:0]
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		start := at
		if at += size; len(u.taken) > 0 && u.taken[0] == start {
			u.taken = slices.Delete(u.taken, 0, 1)
			continue
		}
		t, found := u.table.find(r)
		if t == nil {
			e := u.table.unassigned
			e.primary += uint32(r)
			u.elements = append(u.elements, e)
			continue
		}
		if found.continues && at < len(s) {
			found, at = u.contract(t, s, start, at, found)
		}
		u.elements = append(u.elements, t.elements[found.start:][:found.count]...)
	}
	if u.table.lastIgnored != 0 {
		u.dropIgnored()
	}
	if u.table.moves != nil {
		for i, e := range u.elements {
			u.elements[i].primary = u.table.moved(e.primary)
		}
	}
	return u.elements
}

// marksInOrder reports whether decomposing s would move no mark. The tables give such text the weights of its normal form.
func marksInOrder(s string) bool {
	var last uint8
	for at := 0; at < len(s); {
		if s[at] < utf8.RuneSelf {
			at, last = at+1, 0
			continue
		}
		c := norm.NFD.PropertiesString(s[at:])
		// Three vowels of Tibetan are made of marks of different classes, and always need it.
		if lead := c.LeadCCC(); lead != 0 && (lead < last || lead != c.TrailCCC()) {
			return false
		}
		at, last = at+max(c.Size(), 1), c.TrailCCC()
	}
	return true
}

// contract extends s[start:end] to the longest text that t weighs as one, and returns where that ends.
func (u *unicodeKeyer) contract(t *table, s string, start, end int, found span) (span, int) {
	u.contraction = append(u.contraction[:0], s[start:end]...)
	matched := len(u.contraction)
	for at, longer := end, found; longer.continues && at < len(s); {
		_, size := utf8.DecodeRuneInString(s[at:])
		if at += size; slices.Contains(u.taken, at-size) {
			break
		}
		u.contraction = append(u.contraction, s[at-size:at]...)
		if longer = t.contractions[string(u.contraction)]; longer.known {
			found, end, matched = longer, at, len(u.contraction)
		}
	}
	u.contraction = u.contraction[:matched]
	return u.takeMarks(t, s, end, found), end
}

// takeMarks extends a contraction by the marks from s[at] on that no mark of as high a class hides from it.
func (u *unicodeKeyer) takeMarks(t *table, s string, at int, found span) span {
	const farthest = 64 // bytes: more than Unicode's stream-safe limit of 30 marks, and it keeps the time linear
	var hiding uint8
	for limit := min(len(s), at+farthest); found.continues && at < limit && s[at] >= utf8.RuneSelf; {
		mark := norm.NFD.PropertiesString(s[at:])
		if mark.LeadCCC() == 0 {
			break
		}
		if place, gone := slices.BinarySearch(u.taken, at); !gone {
			extended := append(u.contraction, s[at:at+mark.Size()]...)
			if longer := t.contractions[string(extended)]; longer.known && hiding < mark.LeadCCC() {
				found, u.contraction, u.taken = longer, extended, slices.Insert(u.taken, place, at)
			} else {
				hiding = mark.TrailCCC()
			}
		}
		at += mark.Size()
	}
	return found
}

// dropIgnored removes the spaces and punctuation that the locale passes over, with their accents.
func (u *unicodeKeyer) dropIgnored() {
	ignoring := false
	u.elements = slices.DeleteFunc(u.elements, func(e element) bool {
		if e.primary != 0 {
			ignoring = e.primary <= u.table.lastIgnored
		}
		return ignoring
	})
}
