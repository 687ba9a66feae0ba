package parquet_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	arrowparquet "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
)

func footerStart(file []byte) int {
	return len(file) - 8 - int(binary.LittleEndian.Uint32(file[len(file)-8:]))
}

// rewritten returns a file with a changed footer.
func rewritten(t *testing.T, file []byte, change func(*format.FileMetaData)) []byte {
	var footer format.FileMetaData
	start := footerStart(file)
	must(t, thrift.Unmarshal(new(thrift.CompactProtocol), bytes.Clone(file[start:len(file)-8]), &footer))
	change(&footer)
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	must(t, err)
	return slices.Concat(file[:start], encoded, binary.LittleEndian.AppendUint32(nil, uint32(len(encoded))), []byte("PAR1"))
}

// oneColumn returns a table with a column c.
func oneColumn(of types.Type, values ...types.Value) sample {
	s := sample{fields: []types.Field{{Name: "c", Type: of}}, rows: vector.NewBatch([]types.Type{of})}
	for _, value := range values {
		s.rows.Cols[0].AppendValue(value)
	}
	s.rows.Len = len(values)
	return s
}

func TestWrongStatisticsDoNotChangeTheRows(t *testing.T) {
	null, text := types.NullValue, func(s string) types.Value { return types.Value{Str: s} }
	s := oneColumn(types.String, text("aa"), null, text("aa"), null, text("ab"))
	for name, c := range map[string]struct {
		change   func(*format.FileMetaData, *format.Statistics)
		low, top types.Value
	}{
		"no NULLs, and a range":    {func(_ *format.FileMetaData, s *format.Statistics) { s.NullCount = 0 }, text("a"), text("b")},
		"no NULLs, and not NULL":   {func(_ *format.FileMetaData, s *format.Statistics) { s.NullCount = 0 }, null, null},
		"only NULLs, and a range":  {func(_ *format.FileMetaData, s *format.Statistics) { s.NullCount = 5 }, text("a"), text("b")},
		"a maximum that is cut":    {func(_ *format.FileMetaData, s *format.Statistics) { s.MinValue, s.MaxValue = []byte("a"), []byte("a") }, text("ab"), null},
		"a range that is narrower": {func(_ *format.FileMetaData, s *format.Statistics) { s.NullCount, s.MaxValue = 0, []byte("aa") }, null, text("aa")},
		"an unknown order": {func(f *format.FileMetaData, s *format.Statistics) {
			f.ColumnOrders, s.MinValue, s.MaxValue = nil, []byte("x"), []byte("y")
		}, text("a"), text("b")},
	} {
		for _, dictionary := range []bool{true, false} {
			t.Run(fmt.Sprint(name, " ", dictionary), func(t *testing.T) {
				file := rewritten(t, s.writeWithArrow(t, arrowparquet.WithDictionaryDefault(dictionary)), func(f *format.FileMetaData) {
					c.change(f, &f.RowGroups[0].Columns[0].MetaData.Statistics)
				})
				s.check(t, store(t, file), reading.Request{Columns: []int{0}, Filters: []reading.Filter{s.between(0, c.low, c.top)}, BatchRows: 64})
			})
		}
	}
}

func TestCountingRowsSurvivesAnyChangedByteOfTheFooter(t *testing.T) {
	const rows = 300
	whole := ascending(rows).writeWithArrow(t, arrowparquet.WithMaxRowGroupLength(200))
	spec := store(t, whole)
	for at := footerStart(whole); at < len(whole); at++ {
		for _, changed := range []byte{0, whole[at] ^ 2, whole[at] ^ 0x10} {
			damaged := bytes.Clone(whole)
			damaged[at] = changed
			must(t, os.WriteFile(spec.Path, damaged, 0o666))
			if got, err := sourcetest.Scan(t.Context(), spec, reading.Request{BatchRows: 64}); err == nil && got.Rows.Len != rows {
				t.Fatalf("byte %d as %#x: counted %d rows", at, changed, got.Rows.Len)
			}
		}
	}
}

func TestCountsMustAgree(t *testing.T) {
	one := types.Value{Items: []types.Value{types.IntValue(1)}}
	lists := oneColumn(types.Array(types.Int32), one, one, one).writeWithArrow(t)
	flat := ascending(3).writeWithArrow(t)
	counting := func(file []byte, inFile, inGroup int64) string {
		return string(rewritten(t, file, func(f *format.FileMetaData) { f.NumRows, f.RowGroups[0].NumRows = inFile, inGroup }))
	}
	sourcetest.Check(t, "t.parquet", []sourcetest.Case{
		{Name: "file and groups", Text: counting(flat, 3, 2), Error: "it counts 3 rows in the file but 2 in its row groups"},
		{Name: "group and values", Text: counting(flat, 2, 2), Error: "row group 0 counts 2 rows, but its column k has 3 values"},
		{Name: "group and lists", Text: counting(lists, 2, 2), Error: "column c: it has more rows than its row group"},
		{Name: "no count for the file", Text: counting(lists, 0, 3), Want: "c array<int>\n[1]\n[1]\n[1]"},
	})
}

func TestTheNullTypeFitsAnyOther(t *testing.T) {
	file := func(of types.Type, value types.Value) string { return string(oneColumn(of, value).writeWithArrow(t)) }
	list := types.Value{Items: []types.Value{{Str: "s"}}}
	untyped, text, texts := file(types.Null, types.NullValue), file(types.String, list.Items[0]), file(types.Array(types.String), list)
	sourcetest.Check(t, "t.parquet", []sourcetest.Case{
		{Name: "first", Files: map[string]string{"1": untyped, "2": untyped, "3": text}, Want: "c string\nNULL\nNULL\ns"},
		{Name: "last", Files: map[string]string{"1": text, "2": untyped}, Want: "c string\ns\nNULL"},
		{Name: "merged", Files: map[string]string{"1": untyped, "2": text, "3": untyped}, Options: []string{"mergeSchema", "true"},
			Want: "c string\nNULL\ns\nNULL"},
		{Name: "for a list", Files: map[string]string{"1": untyped, "2": texts}, Want: "c array<string>\nNULL\n[\"s\"]"},
		{Name: "in a list", Files: map[string]string{"1": file(types.Array(types.Null), types.Value{}), "2": texts},
			Want: "c array<string>\n[]\n[\"s\"]"},
		{Name: "alone", Text: untyped, Want: "c int\nNULL"},
		{Name: "with a schema", Text: untyped, Schema: "c DATE", Want: "c date\nNULL"},
	})
}

func TestBinaryAsString(t *testing.T) {
	spec, settings := store(t, oneColumn(types.Binary, types.Value{Str: "s"}).writeWithArrow(t)), conf.Default()
	for _, want := range []types.Type{types.Binary, types.String} {
		settings.BinaryAsString = want.Kind == types.KindString
		table, err := source.Open(t.Context(), spec, &settings)
		if must(t, err); !table.Schema()[0].Type.Equal(want) {
			t.Errorf("got %s, want %s", table.Schema()[0].Type, want)
		}
	}
}

func TestBatchesAreBoundedByBytes(t *testing.T) {
	long := types.Value{Str: strings.Repeat("x", 32<<10)}
	many := types.Value{Items: make([]types.Value, 5000)}
	after := func(small int, large types.Value, count int) []types.Value {
		return append(make([]types.Value, small), slices.Repeat([]types.Value{large}, count)...)
	}
	plain := []arrowparquet.WriterProperty{arrowparquet.WithDictionaryDefault(false), arrowparquet.WithBatchSize(16)}
	for name, c := range map[string]struct {
		sample
		options []arrowparquet.WriterProperty
		most    int
	}{
		"long entries of a dictionary": {oneColumn(types.String, after(0, long, 600)...), nil, 128},
		"long strings after short":     {oneColumn(types.String, after(20_000, long, 600)...), plain, 300},
		"long arrays after short":      {oneColumn(types.Array(types.Int8), after(20_000, many, 120)...), nil, 64},
	} {
		t.Run(name, func(t *testing.T) {
			spec := store(t, c.writeWithArrow(t, c.options...))
			c.check(t, spec, reading.Request{Columns: []int{0}, BatchRows: vector.BatchRows})
			got, err := sourcetest.Read(t.Context(), spec, vector.BatchRows)
			must(t, err)
			if most := int64(c.most) * c.rows.Cols[0].Payload(c.rows.Len-1, c.rows.Len); got.LargestBatch > most {
				t.Errorf("a batch had %d bytes, want at most %d", got.LargestBatch, most)
			}
		})
	}
}

func TestAPageBeyondTheMemoryIsRefused(t *testing.T) {
	s := oneColumn(types.String, types.Value{Str: strings.Repeat("x", 129<<20)})
	spec := store(t, s.writeWithArrow(t, arrowparquet.WithStats(false), arrowparquet.WithDictionaryDefault(false),
		arrowparquet.WithCompression(compress.Codecs.Snappy)))
	spec.Memory = 1 << 20
	if _, err := sourcetest.Read(t.Context(), spec, 1); err == nil || !strings.Contains(err.Error(), "passes the limit of 128 MiB; raise --memory") {
		t.Errorf("got error %v", err)
	}
}

func TestLittleMemoryMeansFewerReadersAndTheSameRows(t *testing.T) {
	s := ascending(5000)
	spec := store(t, s.writeWithArrow(t, arrowparquet.WithMaxRowGroupLength(100)))
	spec.Memory = 1
	s.check(t, spec, reading.Request{Columns: []int{0, 1}, BatchRows: 64})
}
