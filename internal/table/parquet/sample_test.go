package parquet_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	arrowparquet "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/parquet-go/parquet-go"
	gocompress "github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// sample is a table's rows, to be written by other libraries and read back.
type sample struct {
	fields []types.Field
	rows   *vector.Batch
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

var flatTypes = []types.Type{
	types.Bool, types.Int32, types.Int64, types.Float32, types.Float64, types.String, types.Binary,
	types.Int8, types.Int16, types.Date, types.Timestamp, types.TimestampNTZ, types.Decimal(9, 2), types.Decimal(18, 3), types.Decimal(38, 10),
}

// physicalTypes are those that need no annotation.
var physicalTypes = flatTypes[:7]

func randomType(random *rand.Rand, depth int) types.Type {
	switch kind := random.IntN(5); {
	case depth == 0 || kind > 2:
		return pick(random, flatTypes...)
	case kind == 0:
		return types.Array(randomType(random, depth-1))
	case kind == 1:
		return types.Map(pick(random, types.Int32, types.String), randomType(random, depth-1))
	}
	return types.Struct(types.Field{Name: "a", Type: randomType(random, depth-1)}, types.Field{Name: "b", Type: randomType(random, depth-1)})
}

// valueNumbered returns the same value for the same n. Larger numbers mostly give larger values.
func valueNumbered(t types.Type, n int64) types.Value {
	switch t.Kind {
	case types.KindBool:
		return types.BoolValue(n%2 == 0)
	case types.KindInt8:
		return types.IntValue(int64(int8(n)))
	case types.KindInt16:
		return types.IntValue(int64(int16(n)))
	case types.KindFloat32, types.KindFloat64:
		if special := []float64{math.NaN(), math.Inf(1), math.Inf(-1)}; n%97 >= 0 && n%97 < 3 {
			return types.Value{Float: special[n%97]}
		}
		return types.Value{Float: float64(float32(n) / 4)}
	case types.KindString, types.KindBinary:
		return types.Value{Str: strings.TrimPrefix(fmt.Sprintf("%07d%s", n+1e6, strings.Repeat("é", int(n&7))), "1000000")}
	case types.KindInt64, types.KindTimestamp, types.KindTimestampNTZ:
		return types.IntValue(n * (1 + n&1<<33))
	}
	if t.IsWide() && n%5 == 0 {
		return types.DecimalValue(types.Int128{Hi: n, Lo: uint64(n)})
	}
	return types.IntValue(n)
}

func randomValue(random *rand.Rand, t types.Type, n int64, nullShare float64) (value types.Value) {
	switch {
	case random.Float64() < nullShare:
		return types.NullValue
	case len(t.Fields) == 0:
		return valueNumbered(t, n)
	case t.Kind == types.KindStruct:
		for _, field := range t.Fields {
			value.Items = append(value.Items, randomValue(random, field.Type, n, nullShare))
		}
		return value
	}
	for i := range random.Int64N(4) {
		if t.Kind == types.KindMap {
			value.Items = append(value.Items, valueNumbered(t.Fields[0].Type, n+i))
		}
		value.Items = append(value.Items, randomValue(random, t.Fields[len(t.Fields)-1].Type, n+i, nullShare))
	}
	return value
}

// randomSample makes columns that are few-valued or many-valued, in runs or sorted, with no, some or only NULLs.
func randomSample(random *rand.Rand, columns []types.Type, rows int) sample {
	s := sample{rows: vector.NewBatch(columns)}
	s.rows.Len = rows
	for i, col := range s.rows.Cols {
		s.fields = append(s.fields, types.Field{Name: fmt.Sprint("c", i), Type: col.Type})
		distinct, run := pick[int64](random, 1, 3, 40, 600, 100_000), pick(random, 1, 1, 12, 300)
		sorted, nullShare := random.IntN(3) == 0, pick(random, 0, 0, 0, 0.05, 0.05, 0.5, 1)
		for col.Len < rows {
			n := random.Int64N(distinct)
			if sorted {
				n = distinct * int64(col.Len) / int64(rows)
			}
			value := randomValue(random, col.Type, n-distinct/3, nullShare)
			for range min(1+random.IntN(run), rows-col.Len) {
				col.AppendValue(value)
			}
		}
	}
	return s
}

func (s sample) writeWithArrow(t testing.TB, options ...arrowparquet.WriterProperty) []byte {
	schema := arrowconv.Schema(s.fields)
	record, err := arrowconv.Record(schema, s.rows)
	must(t, err)
	var file bytes.Buffer
	writer, err := pqarrow.NewFileWriter(schema, &file, arrowparquet.NewWriterProperties(options...), pqarrow.DefaultWriterProps())
	must(t, err)
	must(t, writer.Write(record))
	must(t, writer.Close())
	return file.Bytes()
}

func (s sample) randomArrowOptions(random *rand.Rand) []arrowparquet.WriterProperty {
	codecs, e := compress.Codecs, arrowparquet.Encodings
	options := []arrowparquet.WriterProperty{
		arrowparquet.WithCompression(pick(random, codecs.Uncompressed, codecs.Snappy, codecs.Snappy, codecs.Gzip, codecs.Brotli, codecs.Zstd, codecs.Lz4Raw)),
		arrowparquet.WithCompressionLevel(1),
		arrowparquet.WithDataPageVersion(pick(random, arrowparquet.DataPageV1, arrowparquet.DataPageV2)),
		arrowparquet.WithDataPageSize(pick[int64](random, 300, 4000, 1<<20)),
		arrowparquet.WithBatchSize(pick[int64](random, 100, 1024)),
		arrowparquet.WithDictionaryPageSizeLimit(pick[int64](random, 400, 1<<20)),
		arrowparquet.WithMaxRowGroupLength(int64(1 + s.rows.Len/pick(random, 1, 1, 3))),
		arrowparquet.WithStats(random.IntN(4) > 0),
		arrowparquet.WithPageIndexEnabled(random.IntN(2) == 0),
		arrowparquet.WithStoreDecimalAsInteger(random.IntN(2) == 0),
	}
	for _, field := range s.fields {
		choices := []arrowparquet.Encoding{e.Plain}
		switch kind := field.Type.Kind; {
		case kind == types.KindBool:
			choices = append(choices, e.RLE)
		case field.Type.IsFloating():
			choices = append(choices, e.ByteStreamSplit)
		case field.Type.IsIntegral():
			choices = append(choices, e.DeltaBinaryPacked, e.ByteStreamSplit)
		case field.Type.Layout() == types.LayoutBytes:
			choices = append(choices, e.DeltaLengthByteArray, e.DeltaByteArray)
		}
		options = append(options,
			arrowparquet.WithDictionaryFor(field.Name, random.IntN(2) == 0), arrowparquet.WithEncodingFor(field.Name, pick(random, choices...)))
	}
	return options
}

// writeWithParquetGo takes fewer than ten columns of physicalTypes. Those without NULLs are written as required.
func (s sample) writeWithParquetGo(t testing.TB, random *rand.Rand) []byte {
	group, rows := parquet.Group{}, make([]parquet.Row, s.rows.Len)
	for i, col := range s.rows.Cols {
		node, levels := parquetGoNode(random, col.Type), 0
		if slices.Contains(col.Nulls, true) {
			node, levels = parquet.Optional(node), 1
		}
		group[s.fields[i].Name] = node
		for row := range rows {
			value := parquet.NullValue().Level(0, 0, i)
			if !col.IsNull(row) {
				value = parquetGoValue(col.Type, col.Value(row)).Level(0, levels, i)
			}
			rows[row] = append(rows[row], value)
		}
	}
	var file bytes.Buffer
	writer := parquet.NewWriter(&file, parquet.NewSchema("sample", group),
		parquet.Compression(pick[gocompress.Codec](random, &parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw)),
		parquet.DataPageVersion(pick(random, 1, 2)), parquet.DataPageStatistics(random.IntN(2) == 0),
		parquet.PageBufferSize(pick(random, 1000, 1<<18)), parquet.MaxRowsPerRowGroup(int64(1+s.rows.Len/pick(random, 1, 4))))
	_, err := writer.WriteRows(rows)
	must(t, err)
	must(t, writer.Close())
	return file.Bytes()
}

func parquetGoNode(random *rand.Rand, t types.Type) parquet.Node {
	encoded := func(node parquet.Node, others ...encoding.Encoding) parquet.Node {
		return parquet.Encoded(node, pick(random, append(others, &parquet.Plain, &parquet.RLEDictionary)...))
	}
	switch t.Kind {
	case types.KindBool:
		return encoded(parquet.Leaf(parquet.BooleanType), &parquet.RLE)
	case types.KindInt32:
		return encoded(parquet.Leaf(parquet.Int32Type), &parquet.DeltaBinaryPacked)
	case types.KindInt64:
		return encoded(parquet.Leaf(parquet.Int64Type), &parquet.DeltaBinaryPacked)
	case types.KindFloat32:
		return encoded(parquet.Leaf(parquet.FloatType), &parquet.ByteStreamSplit)
	case types.KindFloat64:
		return encoded(parquet.Leaf(parquet.DoubleType), &parquet.ByteStreamSplit)
	case types.KindString:
		return encoded(parquet.String(), &parquet.DeltaLengthByteArray, &parquet.DeltaByteArray)
	}
	return encoded(parquet.Leaf(parquet.ByteArrayType), &parquet.DeltaLengthByteArray, &parquet.DeltaByteArray)
}

func parquetGoValue(t types.Type, value types.Value) parquet.Value {
	switch t.Kind {
	case types.KindBool:
		return parquet.BooleanValue(value.Int == 1)
	case types.KindInt32:
		return parquet.Int32Value(int32(value.Int))
	case types.KindInt64:
		return parquet.Int64Value(value.Int)
	case types.KindFloat32:
		return parquet.FloatValue(float32(value.Float))
	case types.KindFloat64:
		return parquet.DoubleValue(value.Float)
	}
	return parquet.ByteArrayValue([]byte(value.Str))
}
