package encode

import (
	"encoding/binary"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// Spark's limits.
const (
	pageRows        = 20_000
	pageBytes       = 1 << 20
	dictionaryBytes = 1 << 20
)

// column is the chunk of one leaf in the open row group.
type column struct {
	*leaf
	open  staged
	pages []page
	// pageBytes is the stored size of pages.
	pageBytes int

	dictionary dictionary
	// coding is false once the dictionary has been given up. The finished pages use its first entries.
	coding  bool
	entries int
	// dictionaryPage is made when the chunk ends.
	dictionaryPage page

	// picked are the rows of source, the leaf's vector, that a nested column has yet to add.
	picked []int32
	source *vector.Vector
}

// staged is a page under way.
type staged struct {
	// slots counts values, NULLs and empty lists.
	rows, slots, values int
	// definitions is empty while every slot has a value.
	repetitions, definitions []int32
	// The values are numbers, or strings as codes, or else strings and wide decimals as the page will hold them.
	numbers []int64
	codes   []int32
	plain   []byte
	// plainBytes is what the values take without a dictionary.
	plainBytes int
}

func (s *staged) reset() {
	*s = staged{repetitions: s.repetitions[:0], definitions: s.definitions[:0], numbers: s.numbers[:0], codes: s.codes[:0], plain: reuse(s.plain)}
}

func (c *column) reset() {
	clear(c.pages)
	c.pages, c.pageBytes, c.entries, c.dictionaryPage, c.source = c.pages[:0], 0, 0, page{}, nil
	c.coding = c.stored != meta.Boolean && c.stored != meta.FixedByteArray
	c.dictionary.reset()
}

func (c *column) held() int {
	s := &c.open
	return c.pageBytes + c.dictionary.held() + 4*(len(s.repetitions)+len(s.definitions)+len(s.codes)) + 8*len(s.numbers) + len(s.plain)
}

func (c *column) pageIsFull() bool {
	return c.open.rows >= pageRows || c.open.plainBytes >= pageBytes || c.open.slots >= pageBytes
}

// addFlat adds rows of a column that is not nested.
func (c *column) addFlat(v *vector.Vector, from, to int, s *scratch) {
	page := &c.open
	if !hasNulls(v, from, to) {
		if len(page.definitions) > 0 {
			page.fillDefinitions(page.slots + to - from)
		}
		page.slots += to - from
		c.addValues(v, from, to)
		return
	}
	page.fillDefinitions(page.slots)
	s.rows = s.rows[:0]
	for row := from; row < to; row++ {
		if isNull(v, row) {
			page.definitions = append(page.definitions, 0)
		} else {
			page.definitions, s.rows = append(page.definitions, 1), append(s.rows, int32(row))
		}
	}
	page.slots += to - from
	c.addRows(v, s.rows, s)
}

func (s *staged) fillDefinitions(slots int) {
	for len(s.definitions) < slots {
		s.definitions = append(s.definitions, 1)
	}
}

// addValues adds a range of rows that are not NULL.
func (c *column) addValues(v *vector.Vector, from, to int) {
	switch c.stored {
	case meta.ByteArray:
		c.addStrings(v.Strings()[from:to])
	case meta.FixedByteArray:
		for row := from; row < to; row++ {
			c.addWide(v, row)
		}
	default:
		c.open.numbers = append(c.open.numbers, v.Ints[from:to]...)
	}
	c.count(to - from)
}

// addRows is addValues for scattered rows.
func (c *column) addRows(v *vector.Vector, rows []int32, s *scratch) {
	switch c.stored {
	case meta.ByteArray:
		s.strs = memory.Resize(s.strs, len(rows))
		for i, row := range rows {
			s.strs[i] = v.StringAt(int(row))
		}
		if c.variantPart != "" {
			for i, stored := range s.strs {
				s.strs[i] = variant.Part(stored, c.variantPart)
			}
		}
		c.addStrings(s.strs)
		clear(s.strs)
	case meta.FixedByteArray:
		for _, row := range rows {
			c.addWide(v, int(row))
		}
	default:
		for _, row := range rows {
			c.open.numbers = append(c.open.numbers, v.Ints[row])
		}
	}
	c.count(len(rows))
}

// count takes note of the values that were added last. Times go from nanoseconds to the file's microseconds.
func (c *column) count(values int) {
	if c.isTime {
		for i := len(c.open.numbers) - values; i < len(c.open.numbers); i++ {
			c.open.numbers[i] /= datetime.NanosPerMicro
		}
	}
	c.open.values, c.open.plainBytes = c.open.values+values, c.open.plainBytes+values*c.width
}

func (c *column) addStrings(strs []string) {
	page := &c.open
	if c.coding {
		at := len(page.codes)
		page.codes = memory.Extend(page.codes, at+len(strs))
		page.plainBytes += c.dictionary.codeStrings(page.codes[at:], strs) + lengthBytes*len(strs)
		return
	}
	plain := page.plain
	for _, s := range strs {
		plain = appendSized(plain, s)
	}
	page.plain, page.plainBytes = plain, len(plain)
}

func (c *column) addWide(v *vector.Vector, row int) {
	var whole [16]byte
	n := v.Decimal(row)
	binary.BigEndian.PutUint64(whole[:], uint64(n.Hi))
	binary.BigEndian.PutUint64(whole[8:], n.Lo)
	c.open.plain = append(c.open.plain, whole[len(whole)-c.width:]...)
}
