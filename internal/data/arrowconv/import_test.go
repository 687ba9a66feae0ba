package arrowconv_test

import (
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
)

// The types that Tenon writes are tested by reading them back, in package sink. These are the others.
func TestForeignTypes(t *testing.T) {
	text, integer := arrow.BinaryTypes.String, arrow.PrimitiveTypes.Int32
	for _, c := range []struct {
		of arrow.DataType
		// The first of the values is cut off, so that offsets count.
		values, want string
	}{
		{arrow.PrimitiveTypes.Uint8, `[0, 255, null]`, "smallint\n255\nNULL"},
		{arrow.PrimitiveTypes.Uint64, `[0, "18446744073709551615"]`, "decimal(20,0)\n18446744073709551615"},
		{arrow.FixedWidthTypes.Float16, `[0, 1.5]`, "float\n1.5"},
		{&arrow.Decimal32Type{Precision: 4, Scale: 1}, `["0", "-1.5"]`, "decimal(4,1)\n-1.5"},
		{&arrow.Decimal256Type{Precision: 30}, `["0", "-100000000000000000000"]`, "decimal(30,0)\n-100000000000000000000"},
		{arrow.BinaryTypes.LargeString, `["", "a", null]`, "string\na\nNULL"},
		{arrow.BinaryTypes.StringView, `["", "longer than twelve bytes"]`, "string\nlonger than twelve bytes"},
		{&arrow.FixedSizeBinaryType{ByteWidth: 2}, `["AAA=", "aGk="]`, "binary\nhi"},
		{arrow.FixedWidthTypes.Date64, `[0, -86400000]`, "date\n1969-12-31"},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `[0, -1]`, "timestamp_ntz\n1969-12-31 23:59:59.999999"},
		{&arrow.TimestampType{Unit: arrow.Second, TimeZone: "Asia/Tokyo"}, `[0, 1]`, "timestamp\n1970-01-01 00:00:01"},
		{&arrow.DictionaryType{IndexType: integer, ValueType: text}, `["a", "c", null, "b", "c"]`, "string\nc\nNULL\nb\nc"},
		{arrow.RunEndEncodedOf(integer, text), `["a", "a", "b", "b", null]`, "string\na\nb\nb\nNULL"},
		{arrow.LargeListOf(integer), `[[1], null, [], [2, null]]`, "array<int>\nNULL\n[]\n[2,null]"},
		{arrow.FixedSizeListOf(2, integer), `[[1, 2], null, [3, 4]]`, "array<int>\nNULL\n[3,4]"},
		{arrow.ListViewOf(text), `[["a"], ["b", "c"]]`, "array<string>\n[\"b\",\"c\"]"},
		{arrow.Null, `[null, null]`, "void\nNULL"},
		{&arrow.TimestampType{Unit: arrow.Second}, `[0, 10000000000000]`, `column "c": 10000000000000s is out of range for timestamp_ntz`},
		{arrow.FixedWidthTypes.Time32s, `[0, 3723, null]`, "time(6)\n01:02:03\nNULL"},
		{arrow.FixedWidthTypes.Time64us, `[0, 86399999999]`, "time(6)\n23:59:59.999999"},
		{arrow.FixedWidthTypes.Time32ms, `[0, 86400000]`, `column "c": 86400000ms is not a time of day`},
		{&arrow.Decimal256Type{Precision: 39}, `["0"]`, `column "c": the Arrow type decimal256(39, 0) is not supported`},
	} {
		column, _, err := array.FromJSON(memory.DefaultAllocator, c.of, strings.NewReader(c.values))
		if err != nil {
			t.Fatal(c.of, err)
		}
		schema := arrow.NewSchema([]arrow.Field{{Name: "c", Type: c.of}}, nil)
		record := array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len()))
		if got := spelled(record.NewSlice(1, record.NumRows())); got != c.want {
			t.Errorf("%s: got %q, want %q", c.of, got, c.want)
		}
	}
}

func spelled(record arrow.RecordBatch) string {
	var table sourcetest.Table
	var err error
	if table.Fields, err = arrowconv.Fields(record.Schema()); err == nil {
		table.Rows, err = arrowconv.Batch(table.Fields, record)
	}
	if err != nil {
		return err.Error()
	}
	return strings.TrimPrefix(table.String(), "c ")
}
