package encode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/codec"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnotherReaderDecodesRunsOfEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := 1; width <= 28; width++ {
		var want []int32
		for len(want) < 500 {
			want = append(want, slices.Repeat([]int32{random.Int32N(1 << width)}, 1+random.IntN(2)*random.IntN(2)*random.IntN(30))...)
		}
		got := must((&rle.Encoding{BitWidth: width}).DecodeInt32(nil, appendRuns(nil, want, width)))
		if len(got) >= len(want)+group || !slices.Equal(got[:len(want)], want) {
			t.Errorf("width %d: got %v, want %v", width, got, want)
		}
	}
}

// written has another reader open a file of one column.
func written(of types.Type, rows int, value func(row int) types.Value) *parquet.File {
	b := vector.NewBatch([]types.Type{of})
	for b.Len = 0; b.Len < rows; b.Len++ {
		b.Cols[0].AppendValue(value(b.Len))
	}
	var out bytes.Buffer
	f := must(NewSchema([]types.Field{{Name: "c", Type: of}}, Options{Codec: codec.Snappy})).NewFile(&out, math.MaxInt32, func(_ int, work func(int) error) error {
		return work(0)
	})
	must(0, b.Each(777, f.Write))
	must(f.Close())
	return must(parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len())))
}

func TestPagesHoldTheValuesWithinTheirBounds(t *testing.T) {
	const rows = 50_000
	const dictionary = format.Encoding(meta.PlainDictionary) // as Spark writes it
	coded, plain, both := []format.Encoding{dictionary}, []format.Encoding{format.Plain}, []format.Encoding{dictionary, format.Plain}
	for name, test := range map[string]struct {
		of        types.Type
		value     func(row int) types.Value
		encodings []format.Encoding
	}{
		"few numbers":      {types.Int32, func(row int) types.Value { return types.IntValue(int64(row%100 - 50)) }, coded},
		"distinct numbers": {types.Int64, func(row int) types.Value { return types.IntValue(int64(-row)) }, plain},
		"booleans":         {types.Bool, func(row int) types.Value { return types.IntValue(int64(min(row%3, 1))) }, plain},
		"a page of NULLs": {types.String, func(row int) types.Value {
			return types.Value{Str: "a", Null: row%7 == 0 || row >= 15_000 && row < 45_000}
		}, coded},
		"a dictionary that overflows": {types.String, func(row int) types.Value {
			return types.Value{Str: strings.Repeat("é", 31) + fmt.Sprintf("%03d\U0010ffff", max(row, 15_000))}
		}, both},
	} {
		file := written(test.of, rows, test.value)
		if got := file.Metadata().RowGroups[0].Columns[0].MetaData.Encoding[1:]; !slices.Equal(got, test.encodings) {
			t.Errorf("%s: the encodings are %v", name, got)
		}
		chunk := file.RowGroups()[0].ColumnChunks()[0].(*parquet.FileColumnChunk)
		index, offsets, pages, row := must(chunk.ColumnIndex()), must(chunk.OffsetIndex()), chunk.Pages(), 0
		least, greatest, _ := chunk.Bounds()
		within := func(v, low, high parquet.Value) bool {
			return chunk.Type().Compare(low, v) <= 0 && chunk.Type().Compare(v, high) <= 0
		}
		for i := range index.NumPages() {
			page := must(pages.ReadPage())
			values := make([]parquet.Value, page.NumValues())
			if _, err := page.Values().ReadValues(values); err != nil && !errors.Is(err, io.EOF) {
				t.Fatal(err)
			}
			if offsets.FirstRowIndex(i) != int64(row) || index.NullCount(i) != page.NumNulls() || index.NullPage(i) != (page.NumNulls() == page.NumValues()) {
				t.Errorf("%s: the index is wrong about page %d", name, i)
			}
			for _, v := range values {
				if want := test.value(row); v.IsNull() != want.Null || !want.Null && (!holds(v, want) || !within(v, least, greatest) || !within(v, index.MinValue(i), index.MaxValue(i))) {
					t.Fatalf("%s: row %d is %v, in a page from %v to %v", name, row, v, index.MinValue(i), index.MaxValue(i))
				}
				row++
			}
		}
		if row != rows {
			t.Errorf("%s: got %d rows", name, row)
		}
	}
}

func holds(v parquet.Value, want types.Value) bool {
	if v.Kind() == parquet.ByteArray {
		return v.String() == want.Str
	}
	return v.Int64() == want.Int || v.Kind() == parquet.Int32 && int64(v.Int32()) == want.Int
}

func TestValuesThatReadersOrderDifferentlyHaveNoBounds(t *testing.T) {
	for _, file := range []*parquet.File{
		written(types.Float64, 3, func(row int) types.Value { return types.Value{Float: []float64{1, math.NaN(), 2}[row]} }),
		written(types.Binary, 1, func(int) types.Value { return types.Value{Str: strings.Repeat("\xff", 3000)} }),
	} {
		if chunk := file.Metadata().RowGroups[0].Columns[0]; chunk.MetaData.Statistics.MaxValue != nil || chunk.ColumnIndexLength != 0 {
			t.Errorf("%s has bounds", file.Schema())
		}
	}
}
