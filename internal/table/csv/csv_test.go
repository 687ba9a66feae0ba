package csv_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	clean     = "id,name,price\n1,Ann,2.5\n2,Bo,\n"
	cleanRows = "id int|name string|price double\n1|Ann|2.5\n2|Bo|NULL"
)

func TestLayout(t *testing.T) {
	sourcetest.Check(t, "t.csv", []sourcetest.Case{
		{Name: "clean", Text: clean, Want: cleanRows},
		{Name: "no last line end", Text: strings.TrimSpace(clean), Want: cleanRows},
		{Name: "byte-order mark", Text: "\ufeff" + clean, Want: cleanRows},
		{Name: "CRLF", Text: strings.ReplaceAll(clean, "\n", "\r\n"), Want: cleanRows},
		{Name: "CR", Text: strings.ReplaceAll(clean, "\n", "\r"), Want: cleanRows},
		{Name: "semicolons", Text: strings.ReplaceAll(clean, ",", ";"), Want: cleanRows},
		{Name: "tabs", Text: strings.ReplaceAll(clean, ",", "\t"), Want: cleanRows},
		{Name: "bars", Text: strings.ReplaceAll(clean, ",", "|"), Want: cleanRows},
		{Name: "long separator", Text: strings.ReplaceAll(clean, ",", "::"), Options: []string{"delimiter", "::"}, Want: cleanRows},
		{Name: "separator named by Excel", Text: "sep=^\n" + strings.ReplaceAll(clean, ",", "^"), Want: cleanRows},
		{Name: "space after separators", Text: strings.ReplaceAll(clean, ",", ", "), Want: cleanRows},
		{Name: "space after separators but not before quotes", Text: "id, name, price\n1,\"Ann\", 2.5\n2, Bo, \n", Want: cleanRows},
		{Name: "separator at line ends", Text: strings.ReplaceAll(clean, "\n", ",\n"), Want: cleanRows},
		{Name: "blank lines", Text: "\n" + strings.ReplaceAll(clean, "\n", "\n \n"), Want: cleanRows},
		{Name: "padded header", Text: " id , name,price \n1,Ann,2.5\n2,Bo,\n", Want: cleanRows},
		{Name: "all quoted", Text: `"id","name","price"` + "\n" + `"1","Ann","2.5"` + "\n" + `"2","Bo",""`, Want: cleanRows},
		{Name: "title", Text: "Sales\n\n" + clean, Want: cleanRows, Warning: "line 3: taken as the header"},
		{Name: "title of a spreadsheet", Text: "Sales,,\n,,\n" + clean, Want: cleanRows, Warning: "skipRows=2"},
		{Name: "a header with a gap is no title", Text: ",city\nann,Oslo\nbo,Rome\n", Want: "_c0 string|city string\nann|Oslo\nbo|Rome"},
		{Name: "a sparse row is no title", Text: "ann,,\nbo,x,y\n", Schema: "a STRING, b STRING, c STRING",
			Want: "a string|b string|c string\nann|NULL|NULL\nbo|x|y"},
		{Name: "as much for a header as against", Text: "n/a,5\n1,6\n2,7\n", Error: `line 1: "n/a,5" could be the header or a row of data`},
		{Name: "padded title above words", Text: "Staff,,\nname,city,team\nann,Oslo,red\n", Want: "name string|city string|team string\nann|Oslo|red", Warning: "skipRows=1"},
		{Name: "a title or a header with a gap", Text: "Staff,\nname,city\nann,Oslo\n", Error: "set option skipRows"},
		{Name: "years in the header", Text: "id,2020,2021-01\n1,5,6\n", Want: "id int|2020 int|2021-01 int\n1|5|6", Warning: "taken as the header"},
		{Name: "a year above years", Text: "n/a,2020\n1,2021\n", Error: "set option header"},
		{Name: "first row recurs", Text: "ann,Oslo\nbo,Oslo\n", Error: "set option header"},
		{Name: "words that Spark wrote", Files: map[string]string{"part-00000-1a-2b-c000.csv": "ann,Oslo\nbo,Rome\n"}, Error: "set option header"},
		{Name: "no column for malformed rows is inferred", Text: clean, Options: []string{"mode", "PERMISSIVE", "columnNameOfCorruptRecord", "bad"}, Want: cleanRows},
		{Name: "skipRows", Text: "a,b,c\n" + clean, Options: []string{"skipRows", "1"}, Want: cleanRows},
		{Name: "comments", Text: "# it's \"odd\n" + clean + "#,\"\n", Options: []string{"comment", "#"}, Want: cleanRows},
		{Name: "empty rows", Text: clean + ",,\n", Want: cleanRows + "\nNULL|NULL|NULL", Warning: "skipEmptyRows"},
		{Name: "empty rows skipped", Text: clean + ",,\n", Options: []string{"skipEmptyRows", "true"}, Want: cleanRows},
		{Name: "no header", Text: "1,a\n2,b\n", Want: "_c0 int|_c1 string\n1|a\n2|b", Warning: "option header"},
		{Name: "header refused", Text: "a,b\nc,d\n", Options: []string{"HEADER", "false"}, Want: "_c0 string|_c1 string\na|b\nc|d"},
		{Name: "header alone", Text: "a,b\n", Want: "a string|b string"},
		{Name: "names repeated or missing", Text: "a,,A\n1,2,3\n", Want: "a0 int|_c1 int|A2 int\n1|2|3"},
		{Name: "empty", Text: "", Error: "UNABLE_TO_INFER_SCHEMA"},
		{Name: "unknown option", Text: clean, Options: []string{"haeder", "true"}, Want: cleanRows, Warning: "haeder"},
		{Name: "columns of another file in another order", Want: "a int|b string\n1|x\n2|y",
			Files: map[string]string{"1.csv": "a,b\n1,x\n", "2.csv": "", "3.csv": "B,A\ny,2\n"}},
		{Name: "other columns in another file", Error: `2.csv, line 1: the header is "a,c"`,
			Files: map[string]string{"1.csv": "a,b\n1,x\n", "2.csv": "a,c\n2,y\n"}},
	})
}

func TestQuotes(t *testing.T) {
	const header = "id int|text string\n"
	sourcetest.Check(t, "t.csv", []sourcetest.Case{
		{Name: "doubled", Text: "id,text\n1,\"a \"\"b\"\", c\\\"\n", Want: header + `1|a "b", c\`},
		{Name: "backslashes", Text: "id,text\n1,\"a \\\"b\\\", c\"\n", Want: header + `1|a "b", c`},
		{Name: "line breaks", Text: "id,text\r\n1,\"a\r\n\r\nb\"\r\n", Want: header + "1|a\r\n\r\nb"},
		{Name: "inside a bare field", Text: "id,text\n1,5\" nail\n2,b\n", Want: header + "1|5\" nail\n2|b"},
		{Name: "empty string and NULL", Text: "id,text\n1,\"\"\n2,\n", Want: header + "1|\n2|NULL"},
		{Name: "turned off", Text: "id,text\n1,\"a\n", Options: []string{"quote", ""}, Want: header + `1|"a`},
		{Name: "left open", Text: "id,text\n1,a\n2,\"b\n3,c\n", Error: "line 3: a quote is never closed"},
		{Name: "text after", Text: "id,text\n1,\"a\"b\n", Error: "line 2: text follows a closing quote"},
	})
}

func TestTypes(t *testing.T) {
	column := func(name, values, want, warning string, options ...string) sourcetest.Case {
		c := sourcetest.Case{Name: name, Text: "k;v", Warning: warning, Options: options}
		kind, want, _ := strings.Cut(want, ": ")
		c.Want = "k int|v " + kind
		for i, value := range strings.Split(values, "|") {
			c.Text += fmt.Sprintf("\n%d;%s", i, value)
			c.Want += fmt.Sprintf("\n%d|%s", i, strings.Split(want, "|")[i])
		}
		return c
	}
	sourcetest.Check(t, "t.csv", []sourcetest.Case{
		column("leading zeros", "12|007", "string: 12|007", ""),
		column("telephone numbers", "+4915112345678|12", "string: +4915112345678|12", ""),
		column("past 32 bits", "1|2147483648", "bigint: 1|2147483648", ""),
		column("past 53 bits", "9007199254740993|-9223372036854775808", "bigint: 9007199254740993|-9223372036854775808", ""),
		column("past 64 bits", "1|9223372036854775808", "decimal(19,0): 1|9223372036854775808", ""),
		column("past 38 digits", strings.Repeat("9", 39), "string: "+strings.Repeat("9", 39), ""),
		column("long integer among fractions", "9007199254740993|0.5", "decimal(17,1): 9007199254740993.0|0.5", ""),
		column("doubles", "1|-0.0|1e3|NaN|-Inf|0.1", "double: 1.0|-0.0|1000.0|NaN|-Infinity|0.1", ""),
		column("booleans", "TRUE|false", "boolean: true|false", ""),
		column("a word among numbers", "1|2|n/a", "string: 1|2|n/a", "nullValue"),
		column("nullValue", "1|n/a", "int: 1|NULL", "", "nullValue", "n/a"),
		{Name: "inference off", Text: "k\n1\n", Options: []string{"inferSchema", "false"}, Want: "k string\n1"},
		column("decimal commas", "1,5|1.234,25", "double: 1.5|1234.25", "decimalSeparator"),
		column("comma of either meaning", "1,234|5,678", "string: 1,234|5,678", "decimalSeparator"),
		column("point of either meaning", "1.234|5.678", "string: 1.234|5.678", "decimalSeparator"),
		column("point that marks thousands", "1.200|350", "int: 1200|350", "", "decimalSeparator", ","),
		column("point that cannot mark thousands", "1.200|0.125", "double: 1.2|0.125", ""),
		column("codes with an E", "4E2|400|12e1", "string: 4E2|400|12e1", "could be codes"),
		column("powers of ten", "4E2|1e-05", "double: 400.0|1.0E-5", ""),
		column("amounts", `"1,234.50"|-7|12,345,678.1`, "decimal(10,2): 1234.50|-7.00|12345678.10", ""),
		column("quoted nullValue", `"NA"|NA|""|" NA"`, "string: NULL|NULL|| NA", "", "nullValue", "NA"),
		column("empty nullValue", `""|a`, "string: NULL|a", "", "nullValue", ""),
		column("emptyValue", `""||a`, "string: E|NULL|a", "", "emptyValue", "E"),
		column("words for what is not finite", "1|x|P|N", "double: 1.0|NaN|Infinity|-Infinity", "", "nanValue", "x", "positiveInf", "P", "negativeInf", "N"),
		column("preferDate", "2024-01-02", "timestamp: 2024-01-02 00:00:00", "", "preferDate", "false"),
		{Name: "point before three digits between commas", Text: "k,v\n1,1.200\n", Want: "k int|v double\n1|1.2"},
		{Name: "groups in a decimal", Text: "v\n\"1,234.50\"\n\"-1,234\"\n", Schema: "v DECIMAL(9,2)", Want: "v decimal(9,2)\n1234.50\n-1234.00"},
		{Name: "a comma that is no group", Text: "v\n\"1,5\"\n", Schema: "v DECIMAL(9,2)", Error: `"1,5" in column "v" is not of type decimal(9,2)`},
		column("groups of digits", "1,234|5,678.5", "double: 1234.0|5678.5", "", "decimalSeparator", "."),
		column("dates", "2024-02-29|1500-01-01", "date: 2024-02-29|1500-01-01", ""),
		column("a date that does not exist", "2024-02-29|2024-01-01|2023-02-29", "string: 2024-02-29|2024-01-01|2023-02-29", "2023-02-29"),
		column("dates and times", "2024-01-02|2024-01-02T03:04:05.123456+01:00", "timestamp: 2024-01-02 00:00:00|2024-01-02 02:04:05.123456", ""),
		column("timeZone", "2024-01-02 03:00:00", "timestamp: 2024-01-01 18:00:00", "", "timeZone", "+09:00"),
		column("day or month first", "01/02/2024|03/04/2024", "string: 01/02/2024|03/04/2024", "dateFormat"),
		column("day first", "01/02/2024|13/04/2024", "date: 2024-02-01|2024-04-13", "d/M/yyyy"),
		column("dateFormat", "01/02/2024", "date: 2024-01-02", "", "dateFormat", "MM/dd/yyyy"),
		column("dateFormat that resembles ISO", "2024-01-02", "date: 2024-02-01", "", "dateFormat", "yyyy-dd-MM"),
		column("padded keys", "a |b", "string: a |b", "ignoreTrailingWhiteSpace"),
	})
}

func TestBadRows(t *testing.T) {
	const text, schema = "a,b\n1,x\noops,y\n3\n4,z,extra\n", "a INT, b STRING"
	many := "a,b\n" + strings.Repeat("1,\"two\nlines\"\n", 500)
	sourcetest.Check(t, "t.csv", []sourcetest.Case{
		{Name: "short row", Text: many + "3\n", Error: `t.csv, line 1002: split at ",", the row's number of fields is 1`},
		{Name: "misfit", Text: many + "x,y\n", Schema: schema, Error: `t.csv, line 1002: "x" in column "a" is not of type int`},
		{Name: "overflow", Text: "a\n128\n", Schema: "a TINYINT", Error: "not of type tinyint"},
		{Name: "permissive", Text: text, Schema: schema, Options: []string{"mode", "PERMISSIVE"}, Want: "a int|b string\n1|x\nNULL|y\n3|NULL\n4|z"},
		{Name: "dropped", Text: text, Schema: schema, Options: []string{"mode", "dropMalformed"}, Want: "a int|b string\n1|x"},
		{Name: "header checked", Text: "b,a\n1,2\n", Schema: schema, Options: []string{"enforceSchema", "false"}, Error: `line 1: the header "b,a"`},
		{Name: "schema in another order", Text: "b,a\n1,2\n", Schema: schema, Want: "a int|b string\n1|2", Warning: "matched by position"},
	})
}

func TestValueBeyondTheSample(t *testing.T) {
	rows := "k,v\n" + strings.Repeat("1,"+strings.Repeat("x", 1000)+"\n", 1200)
	var cases []sourcetest.Case
	for _, late := range []string{"1.5", "007", "abc", "99999999999999999999"} {
		cases = append(cases, sourcetest.Case{
			Name: late, Text: rows + late + ",x\n", Options: []string{"samplingRatio", "0.01", "mode", "PERMISSIVE"},
			Error: fmt.Sprintf(`line 1202: %q does not fit column "k", which was inferred to be bigint; set option samplingRatio`, late),
		})
	}
	sourcetest.Check(t, "t.csv", cases)
}

func TestOptionsForSpark(t *testing.T) {
	folder, settings := t.TempDir(), conf.Default()
	for name, content := range map[string]string{"1.csv": "\xff\xfea\x00;\x00b\x00\n\x00", "2.csv": "a;b\n\"\";31.12.2024\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	table, err := source.Open(t.Context(), source.Spec{Store: &storage.Store{}, Path: folder}, &settings)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"sep": ";", "header": "true", "escape": `"`, "multiLine": "true", "mode": "FAILFAST", "ignoreLeadingWhiteSpace": "false",
		"encoding": "UTF-16", "enforceSchema": "false", "nullValue": "\uffff", "dateFormat": "d.M.yyyy",
	}
	if got := table.Resolved().Options; !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
