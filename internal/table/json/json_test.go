package json_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
)

func TestLayout(t *testing.T) {
	const object, row = `{"k": 1, "v": "a}\n{"}`, "\n1|a}\n{"
	objects, want := make([]string, 100), "k bigint|v string"+strings.Repeat(row, 100)
	for i := range objects {
		objects[i] = object
	}
	lines, array := strings.Join(objects, "\n"), "["+strings.Join(objects, ",")+"]"
	indent := strings.NewReplacer(`{"`+"k", "{\n  \"k", `"}`, "\"\n}").Replace
	sourcetest.Check(t, "t.json", []sourcetest.Case{
		{Name: "lines", Text: lines, Want: want},
		{Name: "mark, CRLF and blank lines", Text: "\ufeff\r\n" + strings.Join(objects, "\r\n\r\n"), Want: want},
		{Name: "on one line", Text: strings.Join(objects, ""), Want: want},
		{Name: "indented", Text: indent(lines), Want: want},
		{Name: "array", Text: array, Want: want},
		{Name: "indented array", Text: indent(array) + "\n", Want: want},
		{Name: "array cut short", Text: array[:len(array)-1], Error: "the file ends inside an array"},
		{Name: "line cut short", Text: lines + "\n" + `{"k": 1`, Error: "t.json, line 101: malformed JSON"},
		{Name: "array of numbers", Text: "[1]", Error: "expected an object"},
		{Name: "empty array", Text: "[]", Error: "UNABLE_TO_INFER_SCHEMA"},
		{Name: "empty array with a schema", Text: "[]", Schema: "k INT", Want: "k int"},
		{Name: "too deep", Text: `{"k":` + strings.Repeat("[", 1e5), Error: "deeper than the limit"},
	})
}

func TestTypes(t *testing.T) {
	sourcetest.Check(t, "t.jsonl", []sourcetest.Case{
		{Name: "members in any order or missing", Text: `{"b":true,"a":1} {"a":2.5,"c":null}`,
			Want: "a double|b boolean|c string\n1.0|true|NULL\n2.5|NULL|NULL"},
		{Name: "long integers", Text: `{"a":9007199254740993,"b":12345678901234567890,"c":9007199254740993} {"c":0.5}`,
			Want: "a bigint|b decimal(20,0)|c decimal(17,1)\n9007199254740993|12345678901234567890|9007199254740993.0\nNULL|NULL|0.5"},
		{Name: "quoted digits", Text: `{"a":"007"}`, Want: "a string\n007"},
		{Name: "escapes", Text: `{"\u0061":"\ud83d\ude00\"\\\/\u00e9\ud83d"}`, Want: "a string\n😀\"\\/é\ufffd"},
		{Name: "not finite", Text: `{"a":1.5} {"a":"NaN"} {"a":-Infinity}`, Want: "a double\n1.5\nNaN\n-Infinity"},
		{Name: "mixed", Text: `{"a":1} {"a":"x"} {"a":[1]}`, Want: "a string\n1\nx\n[1]", Warning: "several JSON types"},
		{Name: "nested", Text: `{"s":{"l":[{"x":1},null]}} {"s":null} {"s":{"l":[]}}`,
			Want: "s struct<l:array<struct<x:bigint>>>\n" + `{"l":[{"x":1},null]}` + "\nNULL\n" + `{"l":[]}`},
		{Name: "letter case counts", Text: `{"key":1,"KEY":2} {"KEY":3,"s":{"X":4}}`, Schema: "key INT, s STRUCT<x: INT>",
			Want: "key int|s struct<x:int>\n1|NULL\n" + `NULL|{"x":null}`},
		{Name: "a name that looks escaped", Text: `{"a\\n":1} {"a\n":2}`, Schema: "`a\\n` INT", Want: "a\\n int\n1\nNULL"},
		{Name: "single quotes", Text: `[{'a':'it\'s "}"','n':{'x':'NaN'}}, {"a":"'", 'n':{'x':1}}]`,
			Want: "a string|n struct<x:double>\n" + `it's "}"|{"x":NaN}` + "\n" + `'|{"x":1.0}`},
		{Name: "single quotes refused", Text: `{'a':1}`, Options: []string{"allowSingleQuotes", "false"}, Error: "malformed JSON"},
		{Name: "primitivesAsString", Text: `{"a":1.50,"b":[true,1]}`, Options: []string{"primitivesAsString", "true"},
			Want: "a string|b array<string>\n" + `1.50|["true","1"]`},
		{Name: "prefersDecimal", Text: `{"a":1.50,"b":1} {"a":123.4}`, Options: []string{"prefersDecimal", "true"},
			Want: "a decimal(5,2)|b bigint\n1.50|1\n123.40|NULL"},
		{Name: "dropFieldIfAllNull", Text: `{"a":null,"b":[],"c":{"x":null},"d":1,"e":""}`, Options: []string{"dropFieldIfAllNull", "true"},
			Want: "d bigint\n1"},
		{Name: "schema", Text: `{"d":"2024-01-02","m":{"a":1.5},"b":"aGk=","other":1}`, Schema: "d DATE, m MAP<STRING, DECIMAL(3,2)>, b BINARY",
			Want: "d date|m map<string,decimal(3,2)>|b binary\n" + `2024-01-02|{"a":1.50}|hi`},
	})
}

func TestWideTablesHaveShortBatches(t *testing.T) {
	var lines strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&lines, "{\"n%d\":%d}\n", i, i)
	}
	path := filepath.Join(t.TempDir(), "t.json")
	if err := os.WriteFile(path, []byte(lines.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	got, err := sourcetest.Read(t.Context(), source.Spec{Path: path}, vector.BatchRows)
	if err != nil || got.Rows.Len != 1000 || got.LargestBatch > format.BatchBytes {
		t.Fatalf("got a batch of %d bytes, and error %v", got.LargestBatch, err)
	}
}

func TestBadRecords(t *testing.T) {
	const text = "{\"k\":1}\n{\"k\":\"x\"}\n{\"k\":\n{\"k\":4}\n"
	sampled, sampling := strings.Repeat(`{"k":1,"v":"`+strings.Repeat("x", 1000)+"\"}\n", 1200), []string{"samplingRatio", "0.01"}
	sourcetest.Check(t, "t.jsonl", []sourcetest.Case{
		{Name: "misfit", Text: text[:18], Schema: "k INT", Error: `line 2: "\"x\"" in column "k" is not of type int`},
		{Name: "permissive", Text: text, Schema: "k INT", Options: []string{"mode", "PERMISSIVE"}, Want: "k int\n1\nNULL\nNULL\n4"},
		{Name: "permissive inside", Text: `{"a":[[1]]} {"a":[[2],["x"]],"s":{"x":"q","y":2}} {"a":[]}`, Options: []string{"mode", "PERMISSIVE"},
			Schema: "a ARRAY<ARRAY<INT>>, s STRUCT<x: INT, y: INT>",
			Want:   "a array<array<int>>|s struct<x:int,y:int>\n[[1]]|NULL\n" + `NULL|{"x":null,"y":2}` + "\n[]|NULL"},
		{Name: "a column for them", Text: text, Schema: "k INT, _corrupt_record STRING", Options: []string{"mode", "PERMISSIVE"},
			Error: "column _corrupt_record, for the text of malformed records, is not supported"},
		{Name: "an array among objects", Text: `{"k":1}` + "\n" + `[{"k":2}]`, Options: []string{"mode", "DROPMALFORMED"}, Error: "line 2: malformed JSON"},
		{Name: "dropped", Text: text, Schema: "k INT", Options: []string{"mode", "DROPMALFORMED"}, Want: "k int\n1\n4"},
		{Name: "value beyond the sample", Text: sampled + `{"k":1.5}`, Options: sampling, Error: `line 1201: "1.5" does not fit`},
		{Name: "name beyond the sample", Text: sampled + `{"new":1}`, Options: sampling, Error: `line 1201: the name "new"`},
	})
}
