package sink_test

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	flatColumns = `b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT, d DOUBLE, small DECIMAL(9,2), medium DECIMAL(18,18),
		wide DECIMAL(38,5), s STRING, day DATE, t TIMESTAMP, ntz TIMESTAMP_NTZ, ym INTERVAL YEAR TO MONTH, dt INTERVAL DAY TO SECOND, s2 STRING`
	allColumns = flatColumns + ", bin BINARY, a ARRAY<ARRAY<INT>>, m MAP<STRING, ARRAY<DECIMAL(38,0)>>, st STRUCT<z: STRING, a: STRUCT<x: DATE>>"
)

// The days of the years 1 to 9999.
const firstDay, lastDay = -719162, 2932896

func drawValue(t *rapid.T, of types.Type, nullable bool) types.Value {
	between := func(low, high int64) types.Value { return types.IntValue(rapid.Int64Range(low, high).Draw(t, "n")) }
	if nullable && rapid.IntRange(0, 4).Draw(t, "null") == 4 {
		return types.NullValue
	}
	switch of.Kind {
	case types.KindBool:
		return between(0, 1)
	case types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64:
		high := int64(math.MaxInt64) >> (64 - 8<<(of.Kind-types.KindInt8))
		return between(-high-1, high)
	case types.KindFloat32:
		return types.Value{Float: float64(rapid.Float32().Draw(t, "float"))}
	case types.KindFloat64:
		special := rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1)})
		return types.Value{Float: rapid.OneOf(rapid.Float64(), special).Draw(t, "double")}
	case types.KindDecimal:
		digits := rapid.StringOfN(rapid.RuneFrom([]rune("0123456789")), 1, of.Precision, -1).Draw(t, "digits")
		unscaled, _ := spell.ParseDecimal(rapid.SampledFrom([]string{"", "-"}).Draw(t, "sign")+digits, of.Precision, 0)
		return types.DecimalValue(unscaled)
	case types.KindString:
		return types.Value{Str: rapid.StringOf(rapid.RuneFrom([]rune("a1 ,;\t\r\n\"\\\x00é😀\u202e"))).Draw(t, "string")}
	case types.KindBinary:
		return types.Value{Str: string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))}
	case types.KindDate, types.KindYearMonth:
		return between(firstDay, lastDay)
	case types.KindTimestamp, types.KindTimestampNTZ, types.KindDayTime:
		return between(firstDay*datetime.Day, lastDay*datetime.Day)
	}
	var value types.Value
	count := 1
	if of.Kind != types.KindStruct {
		count = rapid.IntRange(0, 3).Draw(t, "items")
	}
	for range count {
		for i, f := range of.Fields {
			value.Items = append(value.Items, drawValue(t, f.Type, of.Kind != types.KindMap || i > 0))
		}
	}
	return value
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for name, options := range map[string]map[string]string{
		"t.parquet": nil, "lz4.parquet": {"compression": "lz4"}, "gzip.parquet": {"compression": "gzip"},
		"raw.parquet": {"compression": "lz4_raw"}, "zstd.parquet": {"compression": "zstd"},
		"t.arrow": {"compression": "zstd"}, "t.arrows": nil, "t.json": nil, "t.jsonl.zst": {"ignoreNullFields": "true"},
		"wide.parquet": nil, "t.csv": nil, "t.tsv.gz": nil, "spark.csv": {"escape": `\`, "sep": "::", "nullValue": "N/A", "timeZone": "Asia/Kolkata"},
		"patterns.csv": {"dateFormat": "d MMM, yyyy", "timestampFormat": "dd/MM/yyyy HH:mm:ss.SSSSSS", "quoteAll": "true", "nullValue": "N/A"},
	} {
		t.Run(name, func(t *testing.T) {
			path, fields := filepath.Join(t.TempDir(), name), sourcetest.Schema(t, allColumns)
			if strings.Contains(name, "sv") {
				fields = sourcetest.Schema(t, flatColumns)
			}
			if name == "wide.parquet" {
				fields = widened(fields)
			}
			spec := source.Spec{Path: path, Options: options, Schema: fields}
			if strings.Contains(name, "arrow") || strings.Contains(name, "parquet") {
				spec.Schema = nil
			}
			for seed := range 12 {
				want := tables(fields).Example(seed)
				if err := save(t, path, want, sink.Options{Settings: options}); err != nil {
					t.Fatal(err)
				}
				got, err := sourcetest.Read(t.Context(), spec, 1)
				if err != nil {
					t.Fatal(err)
				}
				if got.String() != want.String() || !slices.EqualFunc(got.Rows.Cols, want.Rows.Cols, sameNulls) {
					t.Fatalf("got\n%q\nwant\n%q", got, want)
				}
			}
		})
	}
}

// widened repeats columns until the file is too wide for a page index. Some are in a list of structs.
func widened(fields []types.Field) (wide []types.Field) {
	for i := range 42 {
		wide = append(wide, types.Field{Name: "m" + strconv.Itoa(i), Type: fields[len(fields)-2].Type}, types.Field{Name: "f" + strconv.Itoa(i), Type: fields[i%17].Type})
	}
	wide = append(wide, types.Field{Name: "filler", Type: types.String}, types.Field{Name: "cut", Type: fields[len(fields)-2].Type})
	return slices.Concat(wide, fields, []types.Field{{Name: "list", Type: types.Array(types.Struct(wide...))}})
}

func tables(fields []types.Field) *rapid.Generator[sourcetest.Table] {
	return rapid.Custom(func(t *rapid.T) sourcetest.Table {
		rows := vector.NewBatch(types.Of(fields))
		rows.Len = rapid.IntRange(0, 30).Draw(t, "rows")
		for i, col := range rows.Cols {
			for range rows.Len {
				col.AppendValue(drawValue(t, col.Type, i > 0)) // text readers warn of a row of only NULLs
			}
		}
		return sourcetest.Table{Fields: fields, Rows: rows}
	})
}

func sameNulls(a, b *vector.Vector) bool { return slices.Equal(a.EnsureNulls(), b.EnsureNulls()) }

func save(t *testing.T, path string, table sourcetest.Table, options sink.Options) error {
	if options.Store == nil {
		options.Store = &storage.Store{}
	}
	w, err := sink.Create(t.Context(), path, table.Fields, options)
	if err != nil {
		return err
	}
	return writeAll(w, table)
}

func writeAll(w catalog.Writer, table sourcetest.Table) error {
	defer w.Abort()
	if err := table.Rows.Each(max(4, table.Rows.Len/16), w.Write); err != nil {
		return err
	}
	return w.Commit()
}
