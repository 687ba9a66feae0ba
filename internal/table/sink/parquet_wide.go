package sink

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// mostLeavesAtOnce is how many leaf columns the library is given to write. It keeps buffers for each.
	mostLeavesAtOnce = 128
	// fewestCodedRows is the least row group in which a dictionary for each column of strings repays its cost.
	fewestCodedRows = 1024
	parquetMagic    = "PAR1"
)

// wideEncoder writes Parquet with any number of columns. It holds a row group's rows, has the library write each
// leaf as a file of its own, and copies the column chunk of that file.
type wideEncoder struct {
	out     io.Writer
	schema  []types.Field
	codec   compress.Codec
	columns *shredder
	held    *vector.Batch

	heldBytes, offset, rows int64
	// rowGroups holds their metadata encoded, which takes a tenth of the memory.
	rowGroups [][]byte

	// writers write to scratch. Each serves all the leaves that are stored alike, and so does values.
	writers map[storedAs]*parquetFile
	scratch bytes.Buffer
	values  []parquet.Value
}

// storedAs is all that the library needs to know of a leaf.
type storedAs struct {
	kind                                     types.Kind
	precision, scale, repetition, definition int
	coded                                    bool
}

func newWideEncoder(w io.Writer, schema []types.Field, codec compress.Codec, columns *shredder) *wideEncoder {
	return &wideEncoder{
		out: w, schema: schema, codec: codec, columns: columns, held: vector.NewBatch(types.Of(schema)), writers: map[storedAs]*parquetFile{},
	}
}

func (e *wideEncoder) write(b *vector.Batch) error {
	e.held.Append(b)
	if e.heldBytes += b.Bytes(); e.heldBytes >= rowGroupBytes || e.held.Len >= rowGroupRows {
		return e.flush()
	}
	return nil
}

func (e *wideEncoder) flush() error {
	if e.offset == 0 {
		if err := e.emit([]byte(parquetMagic)); err != nil {
			return err
		}
	}
	if e.held.Len == 0 {
		return nil
	}
	group := format.RowGroup{NumRows: int64(e.held.Len), FileOffset: e.offset, Columns: make([]format.ColumnChunk, len(e.columns.leaves))}
	for _, column := range e.columns.children {
		for _, leaf := range column.leaves {
			meta, err := e.writeChunk(column.toLeaf(leaf.index), e.held.Cols[column.field])
			if err != nil {
				return err
			}
			group.Columns[leaf.index].MetaData, group.TotalByteSize = meta, group.TotalByteSize+meta.TotalUncompressedSize
		}
	}
	group.TotalCompressedSize = e.offset - group.FileOffset
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &group)
	e.rowGroups, e.rows, e.heldBytes = append(e.rowGroups, bytes.Clone(encoded)), e.rows+group.NumRows, 0
	e.held.Reset(0)
	return err
}

// writeChunk writes the one leaf of a column that s has.
func (e *wideEncoder) writeChunk(s *shredder, v *vector.Vector) (meta format.ColumnMetaData, err error) {
	leaf := s.leaves[0]
	file := e.writerFor(leaf)
	leaf.values, leaf.column = e.values, 0
	if v.Len <= vector.BatchRows {
		err = s.write(v, file)
	} else {
		err = (&vector.Batch{Cols: []*vector.Vector{v}, Len: v.Len}).Each(vector.BatchRows, func(b *vector.Batch) error {
			return s.write(b.Cols[0], file)
		})
	}
	if e.values, leaf.values, leaf.decimals = leaf.values, nil, nil; err != nil {
		return meta, err
	}
	written, err := e.closeScratch(file)
	if err != nil {
		return meta, err
	}
	meta = written.RowGroups[0].Columns[0].MetaData
	start := meta.DataPageOffset
	if meta.DictionaryPageOffset > 0 {
		start, meta.DictionaryPageOffset = meta.DictionaryPageOffset, e.offset
	}
	meta.DataPageOffset, meta.PathInSchema = meta.DataPageOffset-start+e.offset, leaf.path
	return meta, e.emit(e.scratch.Bytes()[start:][:meta.TotalCompressedSize])
}

// writerFor starts a file of one leaf in scratch.
func (e *wideEncoder) writerFor(leaf *leafColumn) *parquetFile {
	e.scratch.Reset()
	key := storedAs{leaf.valueType.Kind, leaf.valueType.Precision, leaf.valueType.Scale, leaf.repetition, leaf.definition, e.held.Len >= fewestCodedRows}
	if file, ok := e.writers[key]; ok {
		file.Reset(&e.scratch)
		return file
	}
	e.writers[key] = newParquetFile(&e.scratch, parquet.Group{"leaf": leaf.standIn(key.coded)}, e.codec)
	return e.writers[key]
}

// standIn returns a node whose one leaf is stored as c is: with its type and its greatest levels.
func (c *leafColumn) standIn(coded bool) parquet.Node {
	node := leafNode(c.valueType)
	if !coded && c.valueType.Kind == types.KindString {
		node = parquet.Encoded(parquet.String(), &parquet.Plain)
	}
	node = parquet.Optional(node)
	for level := 1; level < c.definition; level++ {
		if level <= c.repetition {
			node = parquet.Repeated(parquet.Group{"repeated": node})
		} else {
			node = parquet.Optional(parquet.Group{"optional": node})
		}
	}
	return node
}

// closeScratch ends a file that is written to e.scratch, and returns its footer.
func (e *wideEncoder) closeScratch(file *parquetFile) (*format.FileMetaData, error) {
	if err := file.Close(); err != nil {
		return nil, err
	}
	end := e.scratch.Len() - 4 - len(parquetMagic)
	footer := e.scratch.Bytes()[end-int(binary.LittleEndian.Uint32(e.scratch.Bytes()[end:])) : end]
	var meta format.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), bytes.Clone(footer), &meta); err != nil {
		return nil, fmt.Errorf("cannot read back a Parquet footer: %w", err)
	}
	return &meta, nil
}

func (e *wideEncoder) emit(parts ...[]byte) error {
	for _, part := range parts {
		n, err := e.out.Write(part)
		if e.offset += int64(n); err != nil {
			return err
		}
	}
	return nil
}

func (e *wideEncoder) close() error {
	if err := e.flush(); err != nil {
		return err
	}
	meta, err := e.footerWithoutRows()
	if err != nil {
		return err
	}
	meta.NumRows = e.rows
	before, after, err := aroundRowGroups(meta, len(e.rowGroups))
	if err != nil {
		return err
	}
	start := e.offset
	if err := e.emit(slices.Concat([][]byte{before}, e.rowGroups, [][]byte{after})...); err != nil {
		return err
	}
	return e.emit(binary.LittleEndian.AppendUint32(nil, uint32(e.offset-start)), []byte(parquetMagic))
}

// footerWithoutRows joins the footers of empty files of one column each, of which those of one type differ only in its name.
func (e *wideEncoder) footerWithoutRows() (*format.FileMetaData, error) {
	var whole format.FileMetaData
	ofType := map[string]*format.FileMetaData{}
	for i, column := range e.schema {
		key := sparkType(column.Type)
		if ofType[key] == nil {
			root, err := groupNode(e.schema[i : i+1])
			if err != nil {
				return nil, err
			}
			e.scratch.Reset()
			if ofType[key], err = e.closeScratch(newParquetFile(&e.scratch, root, e.codec)); err != nil {
				return nil, err
			}
		}
		own := ofType[key]
		if i == 0 {
			whole = format.FileMetaData{Version: own.Version, CreatedBy: own.CreatedBy, Schema: slices.Clone(own.Schema[:1])}
		}
		at := len(whole.Schema)
		whole.Schema, whole.ColumnOrders = append(whole.Schema, own.Schema[1:]...), append(whole.ColumnOrders, own.ColumnOrders...)
		whole.Schema[at].Name = column.Name
	}
	whole.Schema[0].NumChildren, whole.KeyValueMetadata = thrift.New(int32(len(e.schema))), sparkMetadata(e.schema)
	return &whole, nil
}

// aroundRowGroups returns the bytes of a footer before and after a number of encoded row groups.
func aroundRowGroups(meta *format.FileMetaData, count int) (before, after []byte, err error) {
	// Two encodings that differ only in the list's length differ first at its header.
	var encoded [2][]byte
	for n := range encoded {
		meta.RowGroups = make([]format.RowGroup, n)
		if encoded[n], err = thrift.Marshal(new(thrift.CompactProtocol), meta); err != nil {
			return nil, nil, err
		}
	}
	at := 0
	for encoded[0][at] == encoded[1][at] {
		at++
	}
	head := bytes.NewBuffer(slices.Clip(encoded[0][:at]))
	err = new(thrift.CompactProtocol).NewWriter(head).WriteList(thrift.List{Size: int32(count), Type: thrift.STRUCT})
	return head.Bytes(), encoded[0][at+1:], err
}
