package sink

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
)

// A row group is held in memory until it ends, and is what one worker reads later.
const (
	rowGroupRows  = 128 << 10
	rowGroupBytes = 32 << 20
	// dictionaryBytes is the size at which a column gives its dictionary up, as in Spark.
	dictionaryBytes = 1 << 20
)

type parquetEncoder struct {
	file        *parquet.GenericWriter[any] // any is the library's way to say that the schema is known only at run time
	columns     []*shredder
	leaves      []*leafColumn
	rows, bytes int64 // of the open row group
}

func newParquetEncoder(w io.Writer, schema []types.Field, compression string) (encoder, error) {
	root, err := groupNode(schema)
	if err != nil {
		return nil, err
	}
	codec, err := parquetCodec(compression)
	if err != nil {
		return nil, err
	}
	e := &parquetEncoder{file: parquet.NewGenericWriter[any](w, parquet.NewSchema("spark_schema", root),
		parquet.Compression(codec), parquet.DataPageVersion(1), parquet.DictionaryMaxBytes(dictionaryBytes),
		parquet.DataPageStatistics(false),
		parquet.KeyValueMetadata("org.apache.spark.sql.parquet.row.metadata", sparkType(types.Struct(schema...))),
		// Without a version, Spark refuses old dates in case they are in the Julian calendar.
		parquet.KeyValueMetadata("org.apache.spark.version", "4.1.2"),
	)}
	for _, f := range schema {
		e.columns = append(e.columns, e.newShredder(f.Type, true, 0))
	}
	return e, nil
}

func parquetCodec(name string) (compress.Codec, error) {
	switch name {
	case "", "snappy":
		return &parquet.Snappy, nil
	case "zstd":
		return &parquet.Zstd, nil
	case "gzip":
		return &parquet.Gzip, nil
	case "lz4_raw":
		return &parquet.Lz4Raw, nil
	case "none", "uncompressed":
		return &parquet.Uncompressed, nil
	}
	return nil, fmt.Errorf("compression %q is not supported for Parquet: use snappy, zstd, gzip, lz4_raw or none", name)
}

func (e *parquetEncoder) write(b *vector.Batch) error {
	for i, col := range b.Cols {
		s := e.columns[i]
		for row := range b.Len {
			s.shred(col, row, 0, 0)
		}
		for _, leaf := range s.leaves {
			if _, err := e.file.ColumnWriters()[leaf.index].WriteRowValues(leaf.values); err != nil {
				return err
			}
			leaf.values, leaf.decimals = leaf.values[:0], leaf.decimals[:0]
		}
	}
	e.rows, e.bytes = e.rows+int64(b.Len), e.bytes+b.Bytes()
	if e.rows >= rowGroupRows || e.bytes >= rowGroupBytes {
		return e.flush()
	}
	return nil
}

func (e *parquetEncoder) flush() error {
	e.rows, e.bytes = 0, 0
	return e.file.Flush()
}

func (e *parquetEncoder) close() error { return e.file.Close() }

// shredder spreads the values of one node of the schema over the leaf columns below it.
type shredder struct {
	optional bool
	depth    int // how many lists the node is in
	children []*shredder
	leaves   []*leafColumn
}

type leafColumn struct {
	index    int
	values   []parquet.Value
	decimals []byte // what the values of wide decimals point into
}

func (e *parquetEncoder) newShredder(t types.Type, optional bool, depth int) *shredder {
	s, first := &shredder{optional: optional, depth: depth}, len(e.leaves)
	if len(t.Fields) == 0 {
		e.leaves = append(e.leaves, &leafColumn{index: first})
	}
	if t.Layout() == types.LayoutList {
		depth++
	}
	for i, f := range t.Fields {
		isKey := t.Kind == types.KindMap && i == 0
		s.children = append(s.children, e.newShredder(f.Type, !isKey, depth))
	}
	s.leaves = e.leaves[first:]
	return s
}

func (s *shredder) shred(v *vector.Vector, row, repetition, definition int) {
	if s.optional {
		if v.IsNull(row) || v.Type.Kind == types.KindNull {
			s.absent(repetition, definition)
			return
		}
		definition++
	}
	switch {
	case s.children == nil:
		leaf := s.leaves[0]
		leaf.values = append(leaf.values, leaf.value(v, row).Level(repetition, definition, leaf.index))
	case v.Type.Kind == types.KindStruct:
		for i, child := range s.children {
			child.shred(v.Children[i], row, repetition, definition)
		}
	case v.Offsets[row] == v.Offsets[row+1]:
		s.absent(repetition, definition)
	default:
		for item := v.Offsets[row]; item < v.Offsets[row+1]; item++ {
			for i, child := range s.children {
				child.shred(v.Children[i], int(item), repetition, definition+1)
			}
			repetition = s.depth + 1
		}
	}
}

func (s *shredder) absent(repetition, definition int) {
	for _, leaf := range s.leaves {
		leaf.values = append(leaf.values, parquet.NullValue().Level(repetition, definition, leaf.index))
	}
}

func (c *leafColumn) value(v *vector.Vector, row int) parquet.Value {
	switch v.Type.Kind {
	case types.KindBool:
		return parquet.BooleanValue(v.Ints[row] != 0)
	case types.KindInt64, types.KindTimestamp, types.KindTimestampNTZ, types.KindDayTime:
		return parquet.Int64Value(v.Ints[row])
	case types.KindFloat32:
		return parquet.FloatValue(float32(v.Floats()[row]))
	case types.KindFloat64:
		return parquet.DoubleValue(v.Floats()[row])
	case types.KindString, types.KindBinary:
		return parquet.ByteArrayValue(vector.ViewBytes(v.StringAt(row)))
	case types.KindDecimal:
		if v.Type.Precision > types.MaxNarrowPrecision {
			n := v.Decimal(row)
			c.decimals = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(c.decimals, uint64(n.Hi)), n.Lo)
			return parquet.FixedLenByteArrayValue(c.decimals[len(c.decimals)-wideDecimalBytes:])
		}
		if v.Type.Precision > int32Digits {
			return parquet.Int64Value(v.Ints[row])
		}
	}
	return parquet.Int32Value(int32(v.Ints[row]))
}
