package sink

import (
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// A row group is held in memory until it ends, and is what one worker reads later.
const (
	rowGroupRows  = 128 << 10
	rowGroupBytes = 32 << 20
	// dictionaryBytes is the size at which a column gives its dictionary up, as in Spark.
	dictionaryBytes = 1 << 20
)

// parquetFile's any is the library's way to say that the schema is known only at run time.
type parquetFile = parquet.GenericWriter[any]

func newParquetFile(w io.Writer, root parquet.Node, codec compress.Codec) *parquetFile {
	return parquet.NewGenericWriter[any](w, parquet.NewSchema("spark_schema", root), parquet.Compression(codec),
		parquet.DataPageVersion(1), parquet.DictionaryMaxBytes(dictionaryBytes), parquet.DataPageStatistics(false))
}

type parquetEncoder struct {
	file        *parquetFile
	columns     *shredder
	rows, bytes int64 // of the open row group
}

func newParquetEncoder(w io.Writer, schema []types.Field, compression string) (encoder, error) {
	root, err := groupNode(schema)
	if err != nil {
		return nil, err
	}
	codec, err := parquetCodecNamed(compression)
	if err != nil {
		return nil, err
	}
	columns := newShredder(schema)
	if len(columns.leaves) > mostLeavesAtOnce {
		return newWideEncoder(w, schema, codec.Codec, columns), nil
	}
	e := &parquetEncoder{file: newParquetFile(w, root, codec.Codec), columns: columns}
	for _, entry := range sparkMetadata(schema) {
		e.file.SetKeyValueMetadata(entry.Key, entry.Value)
	}
	return e, nil
}

// parquetCodec is a compression, and what Spark puts in the names of its files.
type parquetCodec struct {
	compress.Codec
	infix string
}

func parquetCodecNamed(name string) (parquetCodec, error) {
	switch name {
	case "", "snappy":
		return parquetCodec{&parquet.Snappy, ".snappy"}, nil
	case "zstd":
		return parquetCodec{&parquet.Zstd, ".zstd"}, nil
	case "gzip":
		return parquetCodec{&parquet.Gzip, ".gz"}, nil
	case "lz4_raw":
		return parquetCodec{&parquet.Lz4Raw, ".lz4raw"}, nil
	case "none", "uncompressed":
		return parquetCodec{&parquet.Uncompressed, ""}, nil
	}
	return parquetCodec{}, fmt.Errorf("compression %q is not supported for Parquet: use snappy, zstd, gzip, lz4_raw or none", name)
}

func (e *parquetEncoder) write(b *vector.Batch) error {
	for i, col := range b.Cols {
		if err := e.columns.children[i].write(col, e.file); err != nil {
			return err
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
