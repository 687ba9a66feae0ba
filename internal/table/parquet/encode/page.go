package encode

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/table/parquet/codec"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// page is a finished page.
type page struct {
	// data has the header too, and so has plainBytes.
	data               []byte
	plainBytes         int
	rows, slots, nulls int
	coded              bool
	bounds
}

// scratch is the memory of one goroutine that encodes.
type scratch struct {
	body, header []byte
	rows, codes  []int32
	strs         []string
	used         []bool
	encoder      codec.Encoder
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (c *column) endPage(compression codec.Codec, s *scratch) error {
	open := &c.open
	p := page{rows: open.rows, slots: open.slots, nulls: open.slots - open.values}
	if c.findBounds(&p.bounds, s); c.repetition > 0 {
		s.body = appendLevels(s.body[:0], open.repetitions, open.slots, c.repetition)
	} else {
		s.body = s.body[:0]
	}
	s.body = appendLevels(s.body, open.definitions, open.slots, c.definition)
	if p.coded = c.coding && c.appendCodes(s); !p.coded {
		s.body = c.appendPlain(s.body, s)
	}
	open.reset()
	err := p.seal(meta.DataPage, compression, s)
	c.pages, c.pageBytes = append(c.pages, p), c.pageBytes+len(p.data)+len(p.low)+len(p.high)
	return err
}

// appendLevels takes no levels to mean that all the slots have the greatest.
func appendLevels(dst []byte, levels []int32, slots int, greatest int32) []byte {
	start, width := len(dst)+lengthBytes, bits.Len32(uint32(greatest))
	if dst = append(dst, make([]byte, lengthBytes)...); len(levels) == 0 {
		dst = appendRepeated(dst, greatest, slots, width)
	} else {
		dst = appendRuns(dst, levels, width)
	}
	binary.LittleEndian.PutUint32(dst[start-lengthBytes:], uint32(len(dst)-start))
	return dst
}

// appendCodes adds the page's values to its body as codes, or else gives the dictionary up for the rest of the chunk:
// because it has grown too large, or because it saves nothing on the first page.
func (c *column) appendCodes(s *scratch) bool {
	codes, start := c.open.codes, len(s.body)
	if c.stored != meta.ByteArray {
		s.codes = memory.Resize(s.codes, len(c.open.numbers))
		codes = s.codes
		c.dictionary.codeNumbers(codes, c.open.numbers)
	}
	size := len(c.dictionary.text) + c.width*c.dictionary.len()
	if size <= dictionaryBytes {
		width := bits.Len(uint(max(c.dictionary.len()-1, 0)))
		s.body = appendRuns(append(s.body, byte(width)), codes, width)
		if c.entries > 0 || len(s.body)-start+size < c.open.plainBytes {
			c.entries = c.dictionary.len()
			return true
		}
	}
	s.body, c.coding = s.body[:start], false
	return false
}

func (c *column) appendPlain(dst []byte, s *scratch) []byte {
	switch c.stored {
	case meta.Boolean:
		s.codes = s.codes[:0]
		for _, n := range c.open.numbers {
			s.codes = append(s.codes, int32(n&1))
		}
		return appendBits(dst, s.codes, 1)
	case meta.ByteArray, meta.FixedByteArray:
		for _, code := range c.open.codes {
			dst = appendSized(dst, c.dictionary.stringAt(code))
		}
		return append(dst, c.open.plain...)
	}
	return c.appendNumbers(dst, c.open.numbers)
}

func (l *leaf) appendNumbers(dst []byte, numbers []int64) []byte {
	start := len(dst)
	dst = slices.Grow(dst, l.width*len(numbers))[:start+l.width*len(numbers)]
	switch out := dst[start:]; l.stored {
	case meta.Int32:
		for i, n := range numbers {
			binary.LittleEndian.PutUint32(out[4*i:], uint32(n))
		}
	case meta.Float:
		for i, n := range numbers {
			binary.LittleEndian.PutUint32(out[4*i:], math.Float32bits(float32(math.Float64frombits(uint64(n)))))
		}
	default:
		for i, n := range numbers {
			binary.LittleEndian.PutUint64(out[8*i:], uint64(n))
		}
	}
	return dst
}

// endChunk finishes the open page and the dictionary's.
func (c *column) endChunk(compression codec.Codec, s *scratch) error {
	if c.open.rows > 0 {
		if err := c.endPage(compression, s); err != nil {
			return err
		}
	}
	if c.entries == 0 {
		return nil
	}
	if c.stored == meta.ByteArray {
		s.body = append(s.body[:0], c.dictionary.text[:c.dictionary.ends[c.entries-1]]...)
	} else {
		s.body = c.appendNumbers(s.body[:0], c.dictionary.keys[:c.entries])
	}
	c.dictionaryPage = page{slots: c.entries, coded: true}
	return c.dictionaryPage.seal(meta.DictionaryPage, compression, s)
}

// seal compresses the body in s, and puts a header before it.
func (p *page) seal(kind meta.PageKind, compression codec.Codec, s *scratch) error {
	// Compression may add a sixth.
	if len(s.body) > math.MaxInt32/7*6 {
		return fmt.Errorf("a row has %d bytes in one column, which is more than a page of Parquet holds", len(s.body))
	}
	stored, err := s.encoder.Encode(compression, s.body)
	t := thrift{out: s.header[:0]}
	t.i32(1, int(kind))
	t.i32(2, len(s.body))
	t.i32(3, len(stored))
	t.i32(4, int(int32(crc32.ChecksumIEEE(stored))))
	if kind == meta.DictionaryPage {
		t.begin(7)
		t.i32(1, p.slots)
		t.i32(2, int(p.encoding()))
	} else {
		t.begin(5)
		t.i32(1, p.slots)
		t.i32(2, int(p.encoding()))
		t.i32(3, int(meta.RLE))
		t.i32(4, int(meta.RLE))
	}
	t.end()
	s.header = t.done()
	p.data, p.plainBytes = slices.Concat(s.header, stored), len(s.header)+len(s.body)
	s.body = reuse(s.body)
	return err
}

func (p *page) encoding() meta.Encoding {
	if p.coded {
		return meta.PlainDictionary
	}
	return meta.Plain
}
