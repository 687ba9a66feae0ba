package sink

import (
	"cmp"
	"fmt"
	"io"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/codec"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
)

// rowGroupBytes bounds a row group, which is held in memory, encoded, until it ends.
const rowGroupBytes = 32 << 20

type parquetEncoder struct {
	*encode.File
	// summary is set by close.
	summary encode.Summary
}

func (e *parquetEncoder) write(b *vector.Batch) error { return e.Write(b) }

func (e *parquetEncoder) close() (err error) {
	e.summary, err = e.Close()
	return err
}

func newParquetEncoder(w io.Writer, schema []types.Field, o Options) (_ encoder, err error) {
	if o.parquet == nil {
		if o.parquet, err = o.parquetSchema(schema); err != nil {
			return nil, err
		}
	}
	return &parquetEncoder{File: o.parquet.NewFile(w, int(min(cmp.Or(o.heldBytes, rowGroupBytes), rowGroupBytes)), o.crew.share)}, nil
}

func (o Options) parquetSchema(schema []types.Field) (*encode.Schema, error) {
	if err := o.checkNamesWithin(types.Struct(schema...)); err != nil {
		return nil, err
	}
	compression, _, err := parquetCodec(o.compression())
	if err != nil {
		return nil, err
	}
	listed := o.listing != nil
	return encode.NewSchema(schema, encode.Options{Codec: compression, MarksVoid: o.ofTable, FieldIDs: listed, Summarise: listed, Properties: [][2]string{
		{"org.apache.spark.sql.parquet.row.metadata", sparkType(types.Struct(schema...), o.ofTable)},
		// Without a version, Spark refuses old dates in case they are in the Julian calendar.
		{"org.apache.spark.version", "4.1.2"},
	}})
}

func (o Options) checkNamesWithin(t types.Type) error {
	for _, f := range t.Fields {
		if err := o.checkNamesWithin(f.Type); err != nil {
			return err
		}
	}
	if t.Kind != types.KindStruct {
		return nil
	}
	return o.checkDistinct(t.Fields)
}

// parquetCodec returns a compression, and what Spark puts in the names of its files.
func parquetCodec(name string) (_ codec.Codec, infix string, err error) {
	switch name {
	case "", "snappy":
		return codec.Snappy, ".snappy", nil
	case "zstd":
		return codec.Zstd, ".zstd", nil
	case "gzip":
		return codec.Gzip, ".gz", nil
	case "lz4_raw":
		return codec.LZ4Raw, ".lz4raw", nil
	case "lz4":
		return codec.LZ4Hadoop, ".lz4hadoop", nil
	case "none", "uncompressed":
		return codec.None, "", nil
	}
	return 0, "", fmt.Errorf("compression %q is not supported for Parquet: use snappy, zstd, gzip, lz4_raw, lz4 or none", name)
}
