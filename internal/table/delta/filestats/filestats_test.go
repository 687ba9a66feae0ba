package filestats_test

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/delta/filestats"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// statsOf writes a file in which each row is a row group.
func statsOf(schema string, config policy.Config, rows ...[]types.Value) string {
	fields := must(syntax.ParseSchema(schema))
	file := must(encode.NewSchema(fields, encode.Options{Summarise: true})).NewFile(io.Discard, 0, nil)
	for _, row := range rows {
		b := &vector.Batch{Len: 1}
		for i, value := range row {
			b.Cols = append(b.Cols, vector.Of(fields[i].Type, value))
		}
		must(0, file.Write(b))
	}
	return filestats.Choose(config, fields, fields).Format(must(file.Close()))
}

func TestBoundsHoldForEveryReader(t *testing.T) {
	type value = types.Value
	n, last, start := types.IntValue, "\U0010FFFF", strings.Repeat("é", 32)
	for _, test := range []struct {
		of       string
		a, b     value
		min, max string
	}{
		{"BIGINT", n(7), n(math.MinInt64), "-9223372036854775808", "7"},
		{"DECIMAL(38,20)", n(-1), value{High: 1}, "-0.00000000000000000001", "0.18446744073709551616"},
		{"DECIMAL(19,0)", n(-300), n(-2), "-300", "-2"},
		{"FLOAT", value{Float: float64(float32(0.1))}, value{}, "-0.0", "0.10000000149011612"},
		{"DOUBLE", value{Float: 1}, value{Float: math.NaN()}, "", ""},
		{"DOUBLE", value{Float: 1e20}, value{Float: math.Inf(1)}, "1.0E20", `"Infinity"`},
		{"DATE", n(-1), n(0), `"1969-12-31"`, `"1970-01-01"`},
		{"DATE", n(-1), n(3_000_000), "", ""},
		{"TIMESTAMP", n(-1), n(1), `"1969-12-31T23:59:59.999Z"`, `"1970-01-01T00:00:00.001Z"`},
		{"TIMESTAMP", n(0), n(253402300799999999), `"1970-01-01T00:00:00.000Z"`, `"9999-12-31T23:59:59.999999Z"`},
		{"TIMESTAMP_NTZ", n(1999), n(2000), `"1970-01-01T00:00:00.001"`, `"1970-01-01T00:00:00.002"`},
		{"STRING", value{Str: `"`}, value{Str: start}, `"\""`, `"` + start + `"`},
		{"STRING", value{Str: start + "a"}, value{Str: start + last + "b"}, `"` + start + `"`, `"` + start + last + last + `"`},
		{"STRING", value{Str: "a\xff"}, value{Str: "b"}, "", ""},
		{"STRING", value{Str: "a"}, value{Str: strings.Repeat(last, 1000)}, "", ""},
	} {
		want := `{"numRecords":3,"minValues":{"c":` + test.min + `},"maxValues":{"c":` + test.max + `},"nullCount":{"c":1}}`
		if test.min == "" {
			want = `{"numRecords":3,"nullCount":{"c":1}}`
		}
		if got := statsOf("c "+test.of, nil, []value{test.a}, []value{types.NullValue}, []value{test.b}); got != want {
			t.Errorf("%s: got %s, want %s", test.of, got, want)
		}
	}
}

func TestPropertiesChooseTheColumns(t *testing.T) {
	const schema = "m MAP<INT, INT>, s STRUCT<a: INT, `b,c`: INT>, k INT"
	row := []types.Value{{}, {Items: []types.Value{types.IntValue(1), types.IntValue(2)}}, types.IntValue(3)}
	for want, config := range map[string]policy.Config{
		`{"s":{"a":1,"b,c":2},"k":3}`: {policy.IndexedColumns: "-1"},
		`{"s":{"a":1}}`:               {policy.IndexedColumns: "2"},
		`{}`:                          {policy.IndexedColumns: "0"},
		`{"s":{"b,c":2},"k":3}`:       {policy.IndexedColumns: "0", policy.StatsColumns: "K, s.`b,c`"},
		`{"s":{"a":1,"b,c":2}}`:       {policy.StatsColumns: "s"},
	} {
		if got := statsOf(schema, config, row); !strings.Contains(got, `"minValues":`+want+",") {
			t.Errorf("%v: got %s, want the least values %s", config, got, want)
		}
	}
}
