package sink

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
)

const (
	// mostLeavesAtOnce is how many leaf columns the library is given to write. It keeps buffers for each.
	mostLeavesAtOnce = 128
	parquetMagic     = "PAR1"
)

// wideEncoder writes Parquet with any number of columns. It holds a row group's rows, has the library write a few
// leaves at a time as a file of their own, and copies the column chunks of those files.
type wideEncoder struct {
	out     io.Writer
	schema  []types.Field
	codec   compress.Codec
	columns *shredder
	held    *vector.Batch

	heldBytes, offset, rows int64
	// rowGroups holds their metadata encoded, which takes a tenth of the memory.
	rowGroups [][]byte
	slab      bytes.Buffer
}

func (e *wideEncoder) write(b *vector.Batch) error {
	if e.held == nil {
		e.held = vector.NewBatch(types.Of(e.schema))
	}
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
	if e.held == nil {
		return nil
	}
	group := format.RowGroup{NumRows: int64(e.held.Len), FileOffset: e.offset}
	for leaves := range slices.Chunk(e.columns.leaves, mostLeavesAtOnce) {
		if err := e.writeSlab(leaves, &group); err != nil {
			return err
		}
	}
	group.TotalCompressedSize = e.offset - group.FileOffset
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &group)
	e.rowGroups, e.rows, e.held, e.heldBytes = append(e.rowGroups, encoded), e.rows+group.NumRows, nil, 0
	return err
}

// writeSlab adds some leaves of the held rows to a row group.
func (e *wideEncoder) writeSlab(leaves []*leafColumn, group *format.RowGroup) error {
	root := orderedGroup{Group: parquet.Group{}}
	for i, leaf := range leaves {
		root.add(strconv.Itoa(i), leaf.standIn())
	}
	e.slab.Reset()
	file, some := newParquetFile(&e.slab, root, e.codec), e.columns.only(leaves[0].index, leaves[len(leaves)-1].index)
	for _, column := range some.children {
		v := e.held.Cols[column.field]
		view := vector.New(v.Type)
		for from := 0; from < v.Len; from += view.Len {
			view.Slice(v, from, min(v.Len, from+vector.BatchRows))
			if err := column.write(view, file, leaves[0].index); err != nil {
				return err
			}
		}
	}
	for _, leaf := range leaves {
		leaf.values, leaf.decimals = nil, nil
	}
	written, err := e.closeSlab(file)
	if err != nil {
		return err
	}
	for i, chunk := range written.RowGroups[0].Columns {
		meta := chunk.MetaData
		start := meta.DataPageOffset
		if meta.DictionaryPageOffset > 0 {
			start, meta.DictionaryPageOffset = meta.DictionaryPageOffset, e.offset
		}
		meta.DataPageOffset, meta.PathInSchema = meta.DataPageOffset-start+e.offset, leaves[i].path
		group.Columns, group.TotalByteSize = append(group.Columns, format.ColumnChunk{MetaData: meta}), group.TotalByteSize+meta.TotalUncompressedSize
		if err := e.emit(e.slab.Bytes()[start:][:meta.TotalCompressedSize]); err != nil {
			return err
		}
	}
	return nil
}

// standIn returns a node whose one leaf is stored as c is: with its type and its greatest levels.
func (c *leafColumn) standIn() parquet.Node {
	node := parquet.Optional(leafNode(c.valueType))
	for level := 1; level < c.definition; level++ {
		if level <= c.repetition {
			node = parquet.Repeated(parquet.Group{"repeated": node})
		} else {
			node = parquet.Optional(parquet.Group{"optional": node})
		}
	}
	return node
}

// closeSlab ends a file that is written to e.slab, and returns its footer.
func (e *wideEncoder) closeSlab(file *parquetFile) (*format.FileMetaData, error) {
	if err := file.Close(); err != nil {
		return nil, err
	}
	end := e.slab.Len() - 4 - len(parquetMagic)
	footer := e.slab.Bytes()[end-int(binary.LittleEndian.Uint32(e.slab.Bytes()[end:])) : end]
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

// footerWithoutRows joins the footers of empty files of a few columns each.
func (e *wideEncoder) footerWithoutRows() (whole *format.FileMetaData, err error) {
	for columns := range slices.Chunk(e.schema, mostLeavesAtOnce) {
		root, err := groupNode(columns)
		if err != nil {
			return nil, err
		}
		e.slab.Reset()
		meta, err := e.closeSlab(newParquetFile(&e.slab, root, e.codec))
		switch {
		case err != nil:
			return nil, err
		case whole == nil:
			whole = meta
		default:
			whole.Schema, whole.ColumnOrders = append(whole.Schema, meta.Schema[1:]...), append(whole.ColumnOrders, meta.ColumnOrders...)
		}
	}
	whole.Schema[0].NumChildren = thrift.New(int32(len(e.schema)))
	whole.KeyValueMetadata = sparkMetadata(e.schema)
	return whole, nil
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
