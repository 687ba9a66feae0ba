package snappy

import "golang.org/x/sys/cpu"

// cursor is how far a block has been read and written, always at the start of an element.
type cursor struct {
	read, written int
	// irregular counts the steps of wordLoop that did not yield exactly one word.
	irregular int
}

// The loops advance at until it reaches either limit, or an element that only step can take.
// They may touch slack bytes past the limits.

// wordLoop takes a short literal and the copy after it as one 8-byte store, which later loads can be forwarded from.
//
//go:noescape
func wordLoop(dst, src *byte, dstLimit, srcLimit int, at *cursor, tags *[256]tag)

// textLoop takes literals and copies alike, as one 16-byte move with no branch on their kind.
//
//go:noescape
func textLoop(dst, src *byte, dstLimit, srcLimit int, at *cursor, tags *[256]tag)

const slack = 96

// The kinds of element, in a tag's low bits.
const (
	literal = iota
	copy1
	copy2
	copy4
)

// tag is what an element's first byte says. Its offset is offsetHigh with the next two bytes under offsetMask.
type tag struct {
	offsetMask, offsetHigh, length uint16
	_                              uint16
}

// unusual is the length given to the elements that the loops leave to step.
const unusual = 255

var tags = func() (table [256]tag) {
	for i := range uint16(len(table)) {
		switch {
		case i&3 == literal && i>>2 < longLiteral:
			table[i] = tag{length: i>>2 + 1}
		case i&3 == copy1:
			table[i] = tag{offsetMask: 0xff, offsetHigh: i >> 5 << 8, length: i>>2&7 + 4}
		case i&3 == copy2:
			table[i] = tag{offsetMask: 0xffff, length: i>>2 + 1}
		default:
			table[i] = tag{length: unusual}
		}
	}
	return table
}()

const (
	// longLiteral is the first value of a literal's tag that counts bytes of length instead of being one.
	longLiteral = 60
	// wordLoop is tried on sampleBytes of every stretchBytes, and keeps the rest unless it is irregular every few bytes.
	sampleBytes, stretchBytes, fewestBytesPerIrregular = 1 << 10, 64 << 10, 14
)

// decodeQuickly reports whether src, without its header, is a plain Snappy block that filled dst.
func decodeQuickly(dst, src []byte) bool {
	if !cpu.X86.HasBMI2 {
		return false
	}
	var at cursor
	for at.read < len(src) {
		start := at.written
		at.irregular = 0
		if !at.advance(dst, src, start+sampleBytes, true) {
			return false
		}
		if !at.advance(dst, src, start+stretchBytes, at.irregular*fewestBytesPerIrregular < at.written-start) {
			return false
		}
	}
	return at.written == len(dst)
}

func (at *cursor) advance(dst, src []byte, end int, byWords bool) bool {
	dstLimit, srcLimit := min(end, len(dst)-slack), len(src)-slack
	for at.read < len(src) && at.written < end {
		switch {
		case at.read >= srcLimit || at.written >= dstLimit:
		case byWords:
			wordLoop(&dst[0], &src[0], dstLimit, srcLimit, at, &tags)
		default:
			textLoop(&dst[0], &src[0], dstLimit, srcLimit, at, &tags)
		}
		if !at.step(dst, src) {
			return false
		}
	}
	return true
}

// step takes one element of any kind, with every bound checked.
func (at *cursor) step(dst, src []byte) bool {
	first := src[at.read]
	length, operandBytes := int(tags[first].length), [...]int{copy1: 1, copy2: 2, copy4: 4}[first&3]
	if first&3 == literal && length == unusual {
		operandBytes = int(first>>2) - longLiteral + 1
	}
	if at.read += 1 + operandBytes; at.read > len(src) {
		return false
	}
	operand := 0
	for i, b := range src[at.read-operandBytes : at.read] {
		operand |= int(b) << (8 * i)
	}
	if first&3 == copy4 {
		length = int(first>>2) + 1
	} else if length == unusual {
		length = operand + 1
	}
	if length > len(dst)-at.written {
		return false
	}
	out := dst[at.written:][:length]
	at.written += length
	if first&3 == literal {
		at.read += length
		return at.read <= len(src) && copy(out, src[at.read-length:]) == length
	}
	offset := operand | int(tags[first].offsetHigh)
	if offset == 0 || offset > at.written-length {
		return false
	}
	// A copy may overlap its own output, and then repeats it.
	from := dst[at.written-length-offset:]
	for done := 0; done < length; {
		done += copy(out[done:], from[:offset+done])
	}
	return true
}
