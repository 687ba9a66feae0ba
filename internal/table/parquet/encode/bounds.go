package encode

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// As in Spark, a chunk's statistics leave out strings that are longer than longestBound, and a page index cuts them short.
const longestBound, longestIndexed = 2048, 64

// bounds are the least and the greatest of some values, as statistics spell them. Of a string that is longer than
// longestBound they keep one byte more.
type bounds struct {
	low, high string
	// known is false if there are no values. Unordered says that one is NaN, which readers do not order alike.
	known, unordered bool
}

func (c *column) findBounds(b *bounds, s *scratch) {
	if b.known = c.open.values > 0; !b.known {
		return
	}
	switch numbers := c.open.numbers; c.stored {
	case meta.Boolean:
		b.low, b.high = string(rune(slices.Min(numbers))), string(rune(slices.Max(numbers)))
	case meta.Float, meta.Double:
		c.findFloatBounds(b)
	case meta.ByteArray:
		low, high := c.stringBounds(s)
		b.low, b.high = strings.Clone(low[:min(len(low), longestBound+1)]), strings.Clone(high[:min(len(high), longestBound+1)])
	case meta.FixedByteArray:
		c.findWideBounds(b)
	default:
		low, high := numbers[0], numbers[0]
		for _, n := range numbers {
			low, high = min(low, n), max(high, n)
		}
		c.setNumbers(b, low, high)
	}
}

func (l *leaf) setNumbers(b *bounds, low, high int64) {
	both := vector.View(l.appendNumbers(nil, []int64{low, high}))
	b.low, b.high = both[:l.width], both[l.width:]
}

func (c *column) findFloatBounds(b *bounds) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, n := range c.open.numbers {
		f := math.Float64frombits(uint64(n))
		if f < low {
			low = f
		}
		if f > high {
			high = f
		}
		b.unordered = b.unordered || math.IsNaN(f)
	}
	// The format has a zero bound stand for both zeros.
	if low == 0 {
		low = math.Copysign(0, -1)
	}
	if high == 0 {
		high = 0
	}
	c.setNumbers(b, int64(math.Float64bits(low)), int64(math.Float64bits(high)))
}

func (c *column) findWideBounds(b *bounds) {
	all := vector.View(c.open.plain)
	low, high := all[:c.width], all[:c.width]
	for ; all != ""; all = all[c.width:] {
		if n := all[:c.width]; c.compare(n, low) < 0 {
			low = n
		} else if c.compare(n, high) > 0 {
			high = n
		}
	}
	b.low, b.high = strings.Clone(low), strings.Clone(high)
}

func (c *column) stringBounds(s *scratch) (low, high string) {
	if c.coding {
		s.used = memory.Resize(s.used, c.dictionary.len())
		clear(s.used)
		for _, code := range c.open.codes {
			s.used[code] = true
		}
		low = c.dictionary.stringAt(c.open.codes[0])
		high = low
		for code, used := range s.used {
			if used {
				low, high = widen(low, high, c.dictionary.stringAt(int32(code)))
			}
		}
		return low, high
	}
	for rest := c.open.plain; len(rest) > 0; {
		end := lengthBytes + int(binary.LittleEndian.Uint32(rest))
		value := vector.View(rest[lengthBytes:end])
		if len(rest) == len(c.open.plain) {
			low, high = value, value
		}
		low, high = widen(low, high, value)
		rest = rest[end:]
	}
	return low, high
}

func widen(low, high, s string) (string, string) {
	// The first byte settles most.
	if s != "" && low != "" && s[0] > low[0] && s[0] < high[0] {
		return low, high
	}
	return min(low, s), max(high, s)
}

// compare orders two bounds.
func (l *leaf) compare(a, b string) int {
	x, y := vector.ViewBytes(a), vector.ViewBytes(b)
	switch order := binary.LittleEndian; l.stored {
	case meta.Int32:
		return cmp.Compare(int32(order.Uint32(x)), int32(order.Uint32(y)))
	case meta.Int64:
		return cmp.Compare(int64(order.Uint64(x)), int64(order.Uint64(y)))
	case meta.Float:
		return cmp.Compare(math.Float32frombits(order.Uint32(x)), math.Float32frombits(order.Uint32(y)))
	case meta.Double:
		return cmp.Compare(math.Float64frombits(order.Uint64(x)), math.Float64frombits(order.Uint64(y)))
	case meta.FixedByteArray:
		if a[0] != b[0] {
			return cmp.Compare(int8(a[0]), int8(b[0]))
		}
	}
	return strings.Compare(a, b)
}

// chunkBounds joins those of the pages.
func (c *column) chunkBounds() (all bounds) {
	for i := range c.pages {
		c.join(&all, &c.pages[i].bounds)
	}
	return all
}

func (l *leaf) join(all, some *bounds) {
	if some.known && (!all.known || l.compare(some.low, all.low) < 0) {
		all.low = some.low
	}
	if some.known && (!all.known || l.compare(some.high, all.high) > 0) {
		all.high = some.high
	}
	all.known, all.unordered = all.known || some.known, all.unordered || some.unordered
}

// shortLow returns a short string that is not above s.
func (l *leaf) shortLow(s string) string {
	end := min(len(s), longestIndexed)
	for l.isText && end > 0 && end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// shortHigh returns a short string that is not below any that starts with s, unless s is short itself, if there is one.
func (l *leaf) shortHigh(s string) (_ string, ok bool) {
	if len(s) <= longestIndexed {
		return s, true
	}
	for s = l.shortLow(s); s != ""; {
		last, size := utf8.DecodeLastRuneInString(s)
		if !l.isText || last == utf8.RuneError && size == 1 {
			if last := s[len(s)-1]; last < 0xff {
				return s[:len(s)-1] + string([]byte{last + 1}), true
			}
			size = 1
		} else if utf8.ValidRune(last + 1) {
			return s[:len(s)-size] + string(last+1), true
		}
		s = s[:len(s)-size]
	}
	return "", false
}
