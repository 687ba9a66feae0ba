package sink_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
)

// tableOf returns a table with the given values, row after row.
func tableOf(t *testing.T, columns string, values ...types.Value) sourcetest.Table {
	fields := sourcetest.Schema(t, columns)
	rows := vector.NewBatch(types.Of(fields))
	rows.Len = len(values) / len(fields)
	for i, value := range values {
		rows.Cols[i%len(fields)].AppendValue(value)
	}
	return sourcetest.Table{Fields: fields, Rows: rows}
}

func str(s string) types.Value { return types.Value{Str: s} }

func printed(table sourcetest.Table, options sink.Options) (string, error) {
	var out strings.Builder
	w, err := sink.New(&out, table.Fields, options)
	if err == nil {
		err = writeAll(w, table)
	}
	return out.String(), err
}

func TestSpelling(t *testing.T) {
	mixed := tableOf(t, "n INT, s STRING, t TIMESTAMP",
		types.IntValue(-1), str("=1+1"), types.IntValue(1), types.NullValue, str(""), types.NullValue, types.IntValue(20), str(`日"本`), types.IntValue(0))
	formulas := tableOf(t, "`@a` STRING, d DOUBLE", str(" +1"), types.Value{Float: math.Inf(-1)}, str("a;=b"), types.Value{Float: -2},
		str("\t-x"), types.NullValue, str("＝x"), types.NullValue)
	for _, c := range []struct {
		table   sourcetest.Table
		options sink.Options
		want    string
	}{
		{mixed, sink.Options{Format: sink.CSV}, "n,s,t\n-1,=1+1,1970-01-01T00:00:00.000001Z\n,\"\",\n20,\"日\"\"本\",1970-01-01T00:00:00.000Z\n"},
		{mixed, sink.Options{Format: sink.Excel}, "\ufeffn,s,t\r\n-1,'=1+1,1970-01-01 00:00:00.000001\r\n,\"\",\r\n20,\"日\"\"本\",1970-01-01 00:00:00\r\n"},
		{formulas, sink.Options{Format: sink.Excel}, "\ufeff'@a,d\r\n' +1,'-Infinity\r\n\"a;=b\",-2.0\r\n\"'\t-x\",\r\n'＝x,\r\n"},
		{mixed, sink.Options{Format: sink.JSON, Settings: map[string]string{"timestampFormat": "HH:mm", "timeZone": "+01:00"}},
			`{"n":-1,"s":"=1+1","t":"01:00"}` + "\n" + `{"n":null,"s":"","t":null}` + "\n" + `{"n":20,"s":"日\"本","t":"01:00"}` + "\n"},
		{tableOf(t, "n INT", types.NullValue), sink.Options{Format: sink.CSV}, "n\n\"\"\n"},
		{tableOf(t, "n INT, s STRING", types.IntValue(1), str("日本"), types.NullValue, str(strings.Repeat("x", 50))), sink.Options{Format: sink.Table, Width: 24},
			"+------+---------------+\n|    n | s             |\n+------+---------------+\n" +
				"|    1 | 日本          |\n| NULL | xxxxxxxxxxxx… |\n+------+---------------+\n"},
	} {
		if got, err := printed(c.table, c.options); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v\nwant %q", c.options.Format, got, err, c.want)
		}
	}
}

func TestDataCannotDriveATerminal(t *testing.T) {
	const hostile = "\x1b[2J\a\r\b\u009b\x9b\u202e"
	table := tableOf(t, "s STRING", str(hostile))
	table.Fields[0].Name = hostile
	for _, format := range []sink.Format{sink.Table, sink.SparkSQL, sink.CSV, sink.TSV, sink.Excel, sink.JSON} {
		got, err := printed(table, sink.Options{Format: format, Terminal: true})
		if err != nil || strings.ContainsAny(got, "\x1b\a\r\b\u009b\u202e") || strings.Contains(got, "\x9b") || !strings.Contains(got, `\u001b[2J`) {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	twice, once := tableOf(t, "a INT, b INT"), tableOf(t, "a INT")
	twice.Fields[1].Name = "A"
	for _, c := range []struct {
		table   sourcetest.Table
		options sink.Options
		want    string
	}{
		{once, sink.Options{Format: sink.Parquet, Terminal: true}, "not written to a terminal"},
		{once, sink.Options{Format: sink.CSV, Terminal: true, Settings: map[string]string{"compression": "gzip"}}, "not written to a terminal"},
		{twice, sink.Options{Format: sink.Parquet}, "COLUMN_ALREADY_EXISTS"},
		{twice, sink.Options{Format: sink.JSON}, "COLUMN_ALREADY_EXISTS"},
		{once, sink.Options{Format: sink.CSV, Settings: map[string]string{"haeder": "true"}}, "option haeder is not supported"},
		{once, sink.Options{Format: sink.CSV, Settings: map[string]string{"compression": "rar"}}, `"rar" is not supported`},
	} {
		if _, err := printed(c.table, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
