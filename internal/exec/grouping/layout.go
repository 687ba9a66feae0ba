package grouping

import (
	"math"
	"math/bits"
)

const wordBits = 64

// field is the place of one column's code in a packed key. The code is 0 for NULL and otherwise value - base.
type field struct {
	word         int
	shift, width uint
	base         int64
}

// layout packs codes into words. The first column has the highest bits, so sorted keys pack to sorted words.
type layout struct {
	fields []field
	words  int
}

// span is the range of the values that a field must hold.
type span struct {
	least, most int64
	// absent is, for a span of all 2^64 values, one that does not occur.
	absent int64
	// growsUp says that no value below least will come.
	growsUp bool
}

var emptySpan = span{least: math.MaxInt64, most: math.MinInt64}

func (s span) isFull() bool { return s.least == math.MinInt64 && s.most == math.MaxInt64 }

// width leaves a quarter more room than is needed, so that a creeping range forces few rebuilds.
func (s span) width() uint {
	if s.least > s.most {
		return 1
	}
	distance := uint64(s.most - s.least)
	if distance >= 1<<(wordBits-1) {
		return wordBits
	}
	return uint(bits.Len64(distance + distance/4 + 1))
}

// base puts the span in the middle of a field's codes, without letting them wrap around the ends of int64.
func (s span) base(width uint) int64 {
	switch {
	case s.least > s.most:
		return -1
	case s.isFull():
		return s.absent
	case s.growsUp:
		return s.least - 1
	}
	slack := mask(width) - 1 - uint64(s.most-s.least)
	roomBelow, roomAbove := uint64(s.least-math.MinInt64), uint64(math.MaxInt64-s.most)
	below := min(max(slack/2, slack-min(slack, roomAbove)), roomBelow)
	return s.least - int64(below) - 1
}

func mask(width uint) uint64 { return 1<<width - 1 }

func totalWidth(spans []span) (total uint) {
	for _, s := range spans {
		total += s.width()
	}
	return total
}

// newLayout fits the spans into words. If roomy, each word's spare bits are shared among its fields.
func newLayout(spans []span, roomy bool) layout {
	l := layout{fields: make([]field, len(spans))}
	for first := 0; first < len(spans); l.words++ {
		end, used := first, uint(0)
		for ; end < len(spans) && used+spans[end].width() <= wordBits; end++ {
			used += spans[end].width()
		}
		var extra, shift uint
		if roomy {
			extra = (wordBits - used) / uint(end-first)
		}
		for i := end - 1; i >= first; i-- {
			width := spans[i].width() + extra
			l.fields[i] = field{word: l.words, shift: shift % wordBits, width: width, base: spans[i].base(width)}
			shift += width
		}
		first = end
	}
	return l
}

// pack adds the codes of values to keys, and reports whether they all fit.
func (f field) pack(keys []uint64, words int, values []int64, nulls []bool) bool {
	var highest uint64 // of the codes less one, so that a value with NULL's code counts as too high
	base, shift, at := f.base, f.shift%wordBits, f.word
	switch {
	case len(values) == 0:
		return true
	case nulls != nil:
		nulls = nulls[:len(values)]
		for i, value := range values {
			keep := bit(nulls[i]) - 1
			code := uint64(value - base)
			highest = max(highest, (code-1)&keep)
			keys[at] |= code & keep << shift
			at += words
		}
	default:
		for _, value := range values {
			code := uint64(value - base)
			highest = max(highest, code-1)
			keys[at] |= code << shift
			at += words
		}
	}
	return highest < mask(f.width)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (f field) code(word uint64) uint64 { return word >> (f.shift % wordBits) & mask(f.width) }

// repack moves a column's codes from keys in another layout.
func (f field) repack(keys []uint64, words int, old field, oldKeys []uint64, oldWords int) {
	move := uint64(old.base - f.base)
	for from, to := old.word, f.word; from < len(oldKeys); from, to = from+oldWords, to+words {
		if code := old.code(oldKeys[from]); code != 0 {
			keys[to] |= (code + move) << (f.shift % wordBits)
		}
	}
}
