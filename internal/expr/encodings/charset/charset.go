// Package charset converts text to and from bytes as Java's charsets do.
package charset

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Charset is one way to spell characters in bytes.
type Charset struct {
	// appendRune reports false for a character that the charset lacks.
	appendRune func(dst []byte, c rune) ([]byte, bool)
	// next returns the first character of b, or malformed, and how many bytes that took.
	next func(b []byte) (c rune, size int)
	// mark is written before any text. skipsMark drops one that is read, and swapped is the charset that a reversed one chooses.
	mark      string
	skipsMark bool
	swapped   *Charset
	// isUTF8 lets valid text through as it is.
	isUTF8 bool
}

const (
	malformed     = -1
	byteOrderMark = 0xFEFF
)

// Encode appends the bytes of s. It is not ok if it had to write ? for a character.
func (c *Charset) Encode(dst []byte, s string) (_ []byte, ok bool) {
	if c.isUTF8 && utf8.ValidString(s) {
		return append(dst, s...), true
	}
	if ok = true; s != "" {
		dst = append(dst, c.mark...)
	}
	for s != "" {
		r, size := nextUTF8([]byte(s[:min(len(s), utf8.UTFMax)]))
		if s = s[size:]; r == malformed {
			r = utf8.RuneError
		}
		var known bool
		if dst, known = c.appendRune(dst, r); !known {
			dst, ok = append(dst, '?'), false
		}
	}
	return dst, ok
}

// Narrowest returns the fewest bytes that a character takes.
func (c *Charset) Narrowest() int {
	spelled, _ := c.appendRune(nil, 'a')
	return len(spelled)
}

// Decode appends the text of b. It is not ok if it had to write U+FFFD for some bytes.
func (c *Charset) Decode(dst, b []byte) (_ []byte, ok bool) {
	if c.isUTF8 && utf8.Valid(b) {
		return append(dst, b...), true
	}
	if c.swapped != nil && c.swapped.markLength(b) > 0 {
		c = c.swapped
		b = b[c.markLength(b):]
	} else if c.skipsMark {
		b = b[c.markLength(b):]
	}
	for ok = true; len(b) > 0; {
		r, size := c.next(b)
		dst, b, ok = utf8.AppendRune(dst, r), b[size:], ok && r != malformed
	}
	return dst, ok
}

func (c *Charset) markLength(b []byte) int {
	if len(b) > 0 {
		if r, size := c.next(b); r == byteOrderMark {
			return size
		}
	}
	return 0
}

// nextUTF8 takes as much of a broken sequence as could have begun a character, or a surrogate.
func nextUTF8(b []byte) (c rune, size int) {
	if c, size = utf8.DecodeRune(b); c != utf8.RuneError || size > 1 {
		return c, size
	}
	continues := func(i int) bool { return i < len(b) && !utf8.RuneStart(b[i]) }
	for size < len(b) && (!utf8.FullRune(b[:size+1]) || b[0] == 0xED && size < 3 && continues(size)) {
		size++
	}
	return malformed, size
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func newUTF16(order byteOrder) *Charset {
	return &Charset{
		appendRune: func(dst []byte, c rune) ([]byte, bool) {
			if high, low := utf16.EncodeRune(c); high != utf8.RuneError {
				dst, c = order.AppendUint16(dst, uint16(high)), low
			}
			return order.AppendUint16(dst, uint16(c)), true
		},
		next: func(b []byte) (rune, int) {
			const firstLowSurrogate = 0xDC00
			if len(b) < 2 {
				return malformed, len(b)
			}
			switch c := rune(order.Uint16(b)); {
			case !utf16.IsSurrogate(c):
				return c, 2
			case c >= firstLowSurrogate:
				return malformed, 2
			case len(b) >= 4:
				if c = utf16.DecodeRune(c, rune(order.Uint16(b[2:]))); c != utf8.RuneError {
					return c, 4
				}
			}
			return malformed, min(len(b), 4)
		},
	}
}

func newUTF32(order byteOrder) *Charset {
	return &Charset{
		skipsMark:  true,
		appendRune: func(dst []byte, c rune) ([]byte, bool) { return order.AppendUint32(dst, uint32(c)), true },
		next: func(b []byte) (rune, int) {
			if len(b) < 4 || !utf8.ValidRune(rune(order.Uint32(b))) {
				return malformed, min(len(b), 4)
			}
			return rune(order.Uint32(b)), 4
		},
	}
}

// eitherOrder is big-endian unless a mark says otherwise.
func eitherOrder(newCharset func(byteOrder) *Charset, mark string) *Charset {
	c := newCharset(binary.BigEndian)
	c.mark, c.skipsMark, c.swapped = mark, true, newCharset(binary.LittleEndian)
	return c
}

// newSingleByte has the characters below same as their own bytes, and the others as table does, if there is one.
func newSingleByte(same rune, table *charmap.Charmap) *Charset {
	return &Charset{
		appendRune: func(dst []byte, c rune) ([]byte, bool) {
			b, ok := byte(c), c < same
			if !ok && table != nil {
				b, ok = table.EncodeRune(c)
			}
			if ok {
				dst = append(dst, b)
			}
			return dst, ok
		},
		next: func(b []byte) (rune, int) {
			if c := rune(b[0]); c < same {
				return c, 1
			} else if table != nil && table.DecodeByte(b[0]) != utf8.RuneError {
				return table.DecodeByte(b[0]), 1
			}
			return malformed, 1
		},
	}
}

// StandardNames are the charsets that Spark always takes.
const StandardNames = "US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE and UTF-32"

// Standard returns one of StandardNames, in any letter case, or nil.
func Standard(name string) *Charset {
	switch strings.ToUpper(name) {
	case "UTF-8":
		return &Charset{isUTF8: true, next: nextUTF8, appendRune: func(dst []byte, c rune) ([]byte, bool) { return utf8.AppendRune(dst, c), true }}
	case "US-ASCII":
		return newSingleByte(0x80, nil)
	case "ISO-8859-1":
		return newSingleByte(0x100, nil)
	case "UTF-16":
		return eitherOrder(newUTF16, "\xFE\xFF")
	case "UTF-16BE":
		return newUTF16(binary.BigEndian)
	case "UTF-16LE":
		return newUTF16(binary.LittleEndian)
	case "UTF-32":
		return eitherOrder(newUTF32, "")
	}
	return nil
}

var aliases = strings.NewReplacer("_", "-", "ISO8859", "ISO-8859", "LATIN1", "ISO-8859-1", "LATIN2", "ISO-8859-2", "LATIN9", "ISO-8859-15",
	"UTF8", "UTF-8", "UTF16", "UTF-16", "UTF32", "UTF-32", "US-ASCII", "US-ASCII", "ASCII", "US-ASCII", "CP125", "WINDOWS-125", "CP", "IBM")

// tables holds those whose every byte is as in Java.
var tables = map[string]*charmap.Charmap{
	"ISO-8859-2": charmap.ISO8859_2, "ISO-8859-3": charmap.ISO8859_3, "ISO-8859-4": charmap.ISO8859_4, "ISO-8859-5": charmap.ISO8859_5,
	"ISO-8859-6": charmap.ISO8859_6, "ISO-8859-7": charmap.ISO8859_7, "ISO-8859-8": charmap.ISO8859_8, "ISO-8859-9": charmap.ISO8859_9,
	"ISO-8859-13": charmap.ISO8859_13, "ISO-8859-15": charmap.ISO8859_15, "ISO-8859-16": charmap.ISO8859_16,
	"WINDOWS-1250": charmap.Windows1250, "WINDOWS-1251": charmap.Windows1251, "WINDOWS-1252": charmap.Windows1252,
	"WINDOWS-1253": charmap.Windows1253, "WINDOWS-1254": charmap.Windows1254, "WINDOWS-1256": charmap.Windows1256,
	"WINDOWS-1257": charmap.Windows1257, "WINDOWS-1258": charmap.Windows1258, "KOI8-R": charmap.KOI8R,
	"IBM437": charmap.CodePage437, "IBM850": charmap.CodePage850, "IBM852": charmap.CodePage852, "IBM866": charmap.CodePage866,
}

// Java is Standard with Java's usual aliases and charsets of one byte. It returns nil for the rest, such as GBK.
func Java(name string) *Charset {
	switch name = aliases.Replace(strings.ToUpper(name)); {
	case name == "UTF-32BE":
		return newUTF32(binary.BigEndian)
	case name == "UTF-32LE":
		return newUTF32(binary.LittleEndian)
	case tables[name] == nil:
		return Standard(name)
	case strings.HasPrefix(name, "ISO"):
		return newSingleByte(0xA0, tables[name]) // the tables leave out the control characters from 0x80
	}
	return newSingleByte(0x80, tables[name])
}
