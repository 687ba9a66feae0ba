package catalogfile_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
)

// rewritten reads a file and writes it again, and returns any warnings after it.
func rewritten(text string) (string, error) {
	var out, warnings bytes.Buffer
	tables, err := catalogfile.Read(strings.NewReader(text), func(warning string) { warnings.WriteString(warning) })
	if err == nil {
		err = catalogfile.Write(&out, tables)
	}
	return out.String() + warnings.String(), err
}

func sample(t *testing.T, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The samples version-N.json are as a release wrote them, and must never be edited.
func TestStoredSamplesOpenWhole(t *testing.T) {
	for from, to := range map[string]string{"version-1.json": "version-1-rewritten.json", "version-2.json": "version-2.json", "by-hand.json": "by-hand-rewritten.json"} {
		if got, err := rewritten(sample(t, from)); err != nil || got != sample(t, to) {
			t.Errorf("%s is not written again as %s: %v\n%s", from, to, err, got)
		}
	}
}

func TestVersion1IgnoresOtherFieldsAndWarnsOfThoseOfVersion2(t *testing.T) {
	got, err := rewritten(`{"Version": 1, "owner": 1, "tables": [{"NAME": "t", "bytes": 1, "buckets": 8, "columns": [{"name": "k", "type": "int", "pii": true}]}]}`)
	if err != nil || strings.Contains(got, `"buckets"`) || !strings.HasSuffix(got, `set "version" to 2`) {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestNoFileIsWrittenThatCannotBeRead(t *testing.T) {
	got, err := rewritten(`{"version": 1, "tables": [{"name": "t", "bytes": 1, "columns": [{"name": "k", "type": "int"}, {"name": "k", "type": "int"}]}]}`)
	if got != "" || err == nil || !strings.Contains(err.Error(), `table t: in a catalog file column 2 needs a name of its own, and has "k"`) {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestFaultsHaveAPlaceAndACause(t *testing.T) {
	const (
		head = `{"version": 2, "tables": [{"name": "t",
			"columns": [{"name": "k", "type": "int"}, {"name": "s", "type": "string"}, {"name": "day", "type": "date"}, {"name": "a", "type": "array<int>"}],` + "\n"
		sized = `"bytes": 100, `
		daily = sized + `"partitioned_by": ["day"], `
	)
	for fields, want := range map[string]string{
		`"byts": 1`:                    `a table has no field "byts"; nearest: bytes`,
		`"bytes": 1, "bytes": 2`:       `a table has "bytes" twice`,
		`"bytes": "4 tons"`:            `"bytes" must be a number of bytes, or a size`,
		sized + `"rows": -1`:           `"rows" must be a whole number`,
		sized + `"partitioned_by": 1`:  `"partitioned_by" must be a list`,
		sized + `"partitions": []`:     `"partitions" needs "partitioned_by"`,
		sized + `"buckets": 8`:         `"buckets" must be an object`,
		sized + `"statistics": [true]`: `"statistics" must be an object`,

		sized + `"partitioned_by": ["dya"]`:                                                    `"columns" has no dya; nearest: day`,
		sized + `"partitioned_by": ["day", "DAY"]`:                                             `"partitioned_by" has day twice`,
		sized + `"partitioned_by": ["a"]`:                                                      `a is of type array<int>, which cannot partition`,
		daily + `"partitions": [{"values": []}]`:                                               `"values" must have one for each of day, and has 0`,
		daily + `"partitions": [{"bytes": 1}]`:                                                 `"values" is missing`,
		daily + `"partitions": [{"values": ["May"]}]`:                                          `"May" is not a value for day, which is of type date`,
		daily + `"partitions": [{"values": [[1]]}]`:                                            `a partition's value must be a text, a number`,
		daily + `"partitions": [{"values": [null]}, {"values": [null]}]`:                       `an earlier partition has the values [null]`,
		sized + `"partitioned_by": ["k"], "partitions": [{"values": [1]}, {"values": [ "1"]}]`: `an earlier partition has the values [ "1"]`,
		daily + `"partitions": [{"values": [null], "bytes": 7}]`:                               `"bytes" is 100 B, but the partitions have 7 B`,
		daily + `"buckets": {"count": 2, "columns": ["day"]}`:                                  `day partitions the table, so buckets cannot`,
		sized + `"buckets": {"count": 0, "columns": ["k"]}`:                                    `"count" must be from 1`,
		sized + `"buckets": {"count": 2, "columns": []}`:                                       `"buckets" needs at least one column`,
		sized + `"buckets": {"count": 2, "columns": ["k"], "sort_by": ["k"]}`:                  `"buckets" has no field "sort_by"; nearest: sorted_by`,
		sized + `"statistics": {"columns": {"kk": {}}}`:                                        `"columns" has no kk`,
		sized + `"statistics": {"columns": {"k": {}}}`:                                         `"distinct" is missing`,
		sized + `"statistics": {"columns": {"a": {"distinct": 1}}}`:                            `a is of type array<int>, for which Spark has no statistics`,
		sized + `"statistics": {"columns": {"s": {"distinct": 1, "min": "a"}}}`:                `s is of type string, for which Spark has no "min"`,
		sized + `"statistics": {"columns": {"k": {"distinct": 1, "min": 1}}}`:                  `k needs both "min" and "max"`,
		sized + `"statistics": {"columns": {"k": {"distinct": 1, "min": 2, "max": 1}}}`:        `the "min" of k must be at most its "max"`,
	} {
		if _, err := rewritten(head + fields + "}]}"); err == nil || !strings.HasPrefix(err.Error(), "line 3: table t: "+want) {
			t.Errorf("%s gives %v, want %s", fields, err, want)
		}
	}
	for text, want := range map[string]string{
		`{"tables": []}`:                       "needs a version",
		`[]`:                                   "line 1: a catalog file has no array here",
		`{"version": "2"}`:                     `line 1: "version" must be a whole number`,
		`{"version": 2}`:                       `line 1: "tables" is missing`,
		`{"version": 2, "tables": [7]}`:        "line 1: a table must be an object",
		"\n\n" + `{"version": 2, "table": []}`: `line 3: the file has no field "table"`,
		head + `"rows": 1}]}`:                  `line 1: table t: "bytes" is missing`,
		head + sized + `"comment": 1},` + "\n" + `{"name": "T", "bytes": 1, "columns": [{"name": "k", "type": "int"}]}]}`: "line 4: table T: an earlier table has this name",
	} {
		if _, err := rewritten(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func TestAHundredThousandPartitionsShareATablesBytes(t *testing.T) {
	const count = 100_000
	var text strings.Builder
	text.WriteString(`{"version": 2, "tables": [{"name": "t", "bytes": 700001, "partitioned_by": ["p"],
		"columns": [{"name": "k", "type": "int"}, {"name": "p", "type": "int"}], "partitions": [{"values": [null], "bytes": 1}`)
	for i := range count {
		fmt.Fprintf(&text, `, {"values": [%d]}`, i)
	}
	tables, err := catalogfile.Read(strings.NewReader(text.String()+"]}]}"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if parts := tables[0].Parts; len(parts) != count+1 || parts[count].Bytes != 7 || catalog.BytesOf(parts) != 700001 {
		t.Errorf("there are %d partitions, and the last is %v", len(parts), parts[len(parts)-1])
	}
}

func FuzzWhatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	for _, name := range []string{"version-2.json", "by-hand.json"} {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if once, err := rewritten(text); err == nil && strings.HasSuffix(once, "}\n") {
			if _, err := rewritten(once); err != nil {
				t.Errorf("%v\n%s", err, once)
			}
		}
	})
}
