package encode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// createdBy has the form that Spark needs to trust the statistics of strings. Its version is this encoder's.
const createdBy = "tenon version 1.0.0 (build go)"

// rowGroup is the metadata of a finished group. It is kept encoded, which takes a tenth of the memory.
type rowGroup struct {
	rows, offset, plainBytes, storedBytes int64
	// encoded has three parts for each chunk, which ends delimits: its ColumnMetaData, ColumnIndex and OffsetIndex.
	encoded []byte
	ends    []int32
}

const metadataPart, columnIndexPart, offsetIndexPart, parts = 0, 1, 2, 3

func (g *rowGroup) part(leaf, part int) []byte {
	return g.encoded[g.ends[parts*leaf+part]:g.ends[parts*leaf+part+1]]
}

// describeGroup describes the chunks as they are about to be written.
func (f *File) describeGroup() rowGroup {
	g := rowGroup{rows: int64(f.groupRows), offset: f.offset, ends: make([]int32, 1, 1+parts*len(f.columns))}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	out, indexed := s.body[:0], !f.isWide()
	for i := range f.columns {
		c, start := &f.columns[i], g.offset+g.storedBytes
		out = c.appendMetadata(out, start, int(f.schema.options.Codec), &g)
		if g.ends = append(g.ends, int32(len(out))); indexed {
			out = c.appendColumnIndex(out)
		}
		if g.ends = append(g.ends, int32(len(out))); indexed {
			out = c.appendOffsetIndex(out, start+int64(len(c.dictionaryPage.data)))
		}
		g.ends = append(g.ends, int32(len(out)))
	}
	g.encoded, s.body = bytes.Clone(out), reuse(out)
	return g
}

// appendMetadata also adds the chunk's sizes to its group's.
func (c *column) appendMetadata(dst []byte, start int64, compression int, g *rowGroup) []byte {
	var slots, nulls int64
	plain, stored, coded := int64(c.dictionaryPage.plainBytes), int64(len(c.dictionaryPage.data)), 0
	for i := range c.pages {
		p := &c.pages[i]
		slots, nulls, plain, stored = slots+int64(p.slots), nulls+int64(p.nulls), plain+int64(p.plainBytes), stored+int64(len(p.data))
		if p.coded {
			coded++
		}
	}
	g.plainBytes, g.storedBytes = g.plainBytes+plain, g.storedBytes+stored
	counts := make([]pageCount, 0, 3)
	if coded > 0 {
		counts = append(counts, pageCount{meta.DictionaryPage, meta.PlainDictionary, 1}, pageCount{meta.DataPage, meta.PlainDictionary, coded})
	}
	if coded < len(c.pages) {
		counts = append(counts, pageCount{meta.DataPage, meta.Plain, len(c.pages) - coded})
	}
	t := thrift{out: dst}
	t.i32(1, int(c.stored))
	t.encodings(counts[min(coded, 1):])
	t.list(3, thriftBinary, len(c.path))
	for _, name := range c.path {
		t.text(name)
	}
	t.i32(4, compression)
	t.i64(5, slots)
	t.i64(6, plain)
	t.i64(7, stored)
	if t.i64(9, start+int64(len(c.dictionaryPage.data))); coded > 0 {
		t.i64(11, start)
	}
	t.statistics(c.chunkBounds(), nulls)
	t.pageCounts(counts)
	return t.done()
}

// pageCount tells a reader whether a chunk's dictionary has all its values.
type pageCount struct {
	kind     meta.PageKind
	encoding meta.Encoding
	pages    int
}

func (t *thrift) encodings(ofData []pageCount) {
	t.list(2, thriftI32, 1+len(ofData))
	t.number(int64(meta.RLE))
	for _, count := range ofData {
		t.number(int64(count.encoding))
	}
}

func (t *thrift) pageCounts(counts []pageCount) {
	t.list(13, thriftStruct, len(counts))
	for _, count := range counts {
		t.item()
		t.i32(1, int(count.kind))
		t.i32(2, int(count.encoding))
		t.i32(3, count.pages)
		t.end()
	}
}

func (t *thrift) statistics(b bounds, nulls int64) {
	t.begin(12)
	if t.i64(3, nulls); b.known && !b.unordered && max(len(b.low), len(b.high)) <= longestBound {
		t.binary(5, b.high)
		t.binary(6, b.low)
	}
	t.end()
}

// appendColumnIndex appends nothing if a page's values have no bounds.
func (c *column) appendColumnIndex(dst []byte) []byte {
	t := thrift{out: dst}
	t.list(1, thriftTrue, len(c.pages))
	for i := range c.pages {
		t.out = append(t.out, truth(!c.pages[i].known))
	}
	t.list(2, thriftBinary, len(c.pages))
	for i := range c.pages {
		t.text(c.shortLow(c.pages[i].low))
	}
	t.list(3, thriftBinary, len(c.pages))
	for i := range c.pages {
		high, ok := c.shortHigh(c.pages[i].high)
		if !ok || c.pages[i].unordered {
			return dst
		}
		t.text(high)
	}
	t.i32(4, 0) // The pages are not said to be in order.
	t.list(5, thriftI64, len(c.pages))
	for i := range c.pages {
		t.number(int64(c.pages[i].nulls))
	}
	return t.done()
}

func (c *column) appendOffsetIndex(dst []byte, offset int64) []byte {
	t, row := thrift{out: dst}, int64(0)
	t.list(1, thriftStruct, len(c.pages))
	for i := range c.pages {
		p := &c.pages[i]
		t.item()
		t.i64(1, offset)
		t.i32(2, len(p.data))
		t.i64(3, row)
		t.end()
		offset, row = offset+int64(len(p.data)), row+int64(p.rows)
	}
	return t.done()
}

// emitFooter writes all the column indexes, then all the offset indexes, and then the footer that points to them.
func (f *File) emitFooter() error {
	var next [parts]int64
	for _, part := range [...]int{columnIndexPart, offsetIndexPart} {
		next[part] = f.offset
		for i := range f.groups {
			for leaf := range f.columns {
				f.emit(f.groups[i].part(leaf, part))
			}
		}
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	t, start := thrift{out: s.body[:0]}, f.offset
	t.i32(1, 1)
	t.list(2, thriftStruct, f.schema.count)
	t.out = append(t.out, f.schema.elements.out...)
	t.i64(3, f.rows)
	t.list(4, thriftStruct, len(f.groups))
	for i := range f.groups {
		t.rowGroup(&f.groups[i], len(f.columns), &next)
		f.emit(t.out)
		t.out = t.out[:0]
	}
	t.properties(f.schema)
	if f.emit(t.done()); f.offset-start > math.MaxInt32 {
		return errors.New("the file has more row groups and columns than a footer of Parquet holds: set option maxRecordsPerFile")
	}
	f.emit(append(binary.LittleEndian.AppendUint32(t.out[:0], uint32(f.offset-start)), magic...))
	s.body = reuse(t.out)
	return nil
}

// rowGroup moves next, the offset of each kind of index, past the group's.
func (t *thrift) rowGroup(g *rowGroup, leaves int, next *[parts]int64) {
	t.item()
	t.list(1, thriftStruct, leaves)
	for leaf := range leaves {
		t.item()
		t.i64(2, 0)
		t.field(3, thriftStruct)
		t.out = append(t.out, g.part(leaf, metadataPart)...)
		t.extent(4, &next[offsetIndexPart], len(g.part(leaf, offsetIndexPart)))
		t.extent(6, &next[columnIndexPart], len(g.part(leaf, columnIndexPart)))
		t.end()
	}
	t.i64(2, g.plainBytes)
	t.i64(3, g.rows)
	t.i64(5, g.offset)
	t.i64(6, g.storedBytes)
	t.end()
}

func (t *thrift) extent(id byte, offset *int64, size int) {
	if size > 0 {
		t.i64(id, *offset)
		t.i32(id+1, size)
		*offset += int64(size)
	}
}

func (t *thrift) properties(s *Schema) {
	t.list(5, thriftStruct, len(s.options.Properties))
	for _, property := range s.options.Properties {
		t.item()
		t.binary(1, property[0])
		t.binary(2, property[1])
		t.end()
	}
	t.binary(6, createdBy)
	t.list(7, thriftStruct, len(s.leaves))
	for range s.leaves {
		t.item()
		t.empty(byte(meta.TypeOrder))
		t.end()
	}
}
