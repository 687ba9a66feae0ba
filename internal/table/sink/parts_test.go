package sink_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// tableWrite is a write of a table's files by three workers.
type tableWrite struct {
	using       string
	options     format.Options
	partitionBy []string
	buckets     catalog.Buckets
	memory      int64
	fault       func(storage.Op, string) error
}

var jobID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// run returns the files' contents by their names, in which ID stands for the write's.
func (w tableWrite) run(t *testing.T, table sourcetest.Table) (map[string]string, []catalog.Partition, error) {
	settings, store, path, budget := conf.Default(), &storage.Store{Fault: w.fault}, t.TempDir()+"/t", memory.NewBudget(w.memory)
	o, err := sink.TableOptions(w.using, w.options, &settings, store)
	if err != nil {
		return nil, nil, err
	}
	o.PartitionBy, o.Buckets = w.partitionBy, w.buckets
	folder, err := store.CreateFolder(t.Context(), path, catalog.ErrorIfExists)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Abort()
	parts, err := sink.NewParts(t.Context(), folder.Create, catalog.Write{Fields: table.Fields, Workers: 3, Memory: budget}, o)
	if err == nil {
		err = writeAll(parts, table)
	}
	if budget.Used() != 0 {
		t.Errorf("%d bytes are still reserved", budget.Used())
	}
	if err == nil {
		err = folder.Commit()
	}
	if err != nil {
		return nil, nil, err
	}
	files := map[string]string{}
	return files, parts.Partitions(), fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(entry.Name(), "part-") {
			var content []byte
			content, err = os.ReadFile(path + "/" + name)
			files[jobID.ReplaceAllString(name, "ID")] = string(content)
		}
		return err
	})
}

func ints(numbers ...int64) (values []types.Value) {
	for _, n := range numbers {
		values = append(values, types.IntValue(n))
	}
	return values
}

// The names and the contents are those that Spark 4.1.2 writes.
func TestATablesFilesAreSparks(t *testing.T) {
	texts := tableOf(t, "s STRING", str(""), types.NullValue, str("  pad "), str(`a"b`), str(`a\b`), str(`a,b\`), str("#c"), str(`\"x`))
	const plain = "part-00000-ID-c000"
	for name, test := range map[string]struct {
		tableWrite
		table sourcetest.Table
		want  map[string]string
	}{
		"buckets": {
			tableWrite{using: "json", options: format.Options{"maxRecordsPerFile": "1"}, buckets: catalog.Buckets{Count: 2, Columns: []string{"ID"}}},
			tableOf(t, "id BIGINT", ints(0, 1, 2)...),
			map[string]string{"part-00000-ID_00000.c000.json": `{"id":2}` + "\n", "part-00000-ID_00001.c000.json": `{"id":0}` + "\n", "part-00000-ID_00001.c001.json": `{"id":1}` + "\n"},
		},
		"sorted": {
			tableWrite{using: "csv", partitionBy: []string{"p"}, buckets: catalog.Buckets{Count: 3, Columns: []string{"x"}, SortedBy: []string{"s"}}},
			tableOf(t, "x INT, s STRING, p STRING", types.IntValue(1), str("b"), str("a/b"), types.IntValue(2), str("c"), str(""),
				types.IntValue(1), types.NullValue, str("a/b"), types.IntValue(2), str("a"), types.NullValue),
			map[string]string{"p=a%2Fb/part-00000-ID_00001.c000.csv": "1,\n1,b\n", "p=__HIVE_DEFAULT_PARTITION__/part-00000-ID_00000.c000.csv": "2,a\n2,c\n"},
		},
		"no rows":            {tableWrite{using: "csv"}, tableOf(t, "id INT"), map[string]string{plain + ".csv": ""}},
		"no rows in buckets": {tableWrite{using: "csv", buckets: catalog.Buckets{Count: 2, Columns: []string{"id"}}}, tableOf(t, "id INT"), nil},
		"quoting": {
			tableWrite{using: "csv", options: format.Options{"inferSchema": "true"}}, texts,
			map[string]string{plain + ".csv": strings.Join([]string{`""`, `pad`, `"a\"b"`, `a\b`, `"a,b\\"`, `"#c"`, `"\\\"x"`, ""}, "\n")},
		},
		"options": {
			tableWrite{using: "csv", options: format.Options{
				"nullValue": "N,A", "emptyValue": "E", "escapeQuotes": "false", "ignoreLeadingWhiteSpace": "false", "extension": "tsv", "header": "true",
			}}, texts,
			map[string]string{plain + ".tsv": strings.Join([]string{"s", `E`, `"N,A"`, `  pad`, `a"b`, `a\b`, `"a,b\\"`, `"#c"`, `\"x`, ""}, "\n")},
		},
		"milliseconds": {
			tableWrite{using: "json"}, tableOf(t, "t TIMESTAMP_NTZ, n INT", types.IntValue(-1), types.NullValue),
			map[string]string{plain + ".json": `{"t":"1969-12-31T23:59:59.999"}` + "\n"},
		},
	} {
		if got, _, err := test.run(t, test.table); err != nil || !maps.Equal(got, test.want) {
			t.Errorf("%s: got %q, %v\nwant %q", name, got, err, test.want)
		}
	}
}

func TestWhatATableCannotTakeIsNamed(t *testing.T) {
	for want, test := range map[string]struct {
		tableWrite
		table sourcetest.Table
	}{
		"UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE": {tableWrite{using: "csv"}, tableOf(t, "a ARRAY<INT>")},
		"INVALID_PARTITION_COLUMN_DATA_TYPE":   {tableWrite{using: "json", partitionBy: []string{"a"}}, tableOf(t, "n INT, a ARRAY<INT>")},
		"ALL_PARTITION_COLUMNS_NOT_ALLOWED":    {tableWrite{using: "json", partitionBy: []string{"n"}}, tableOf(t, "n INT")},
		"folder name of 302 bytes":             {tableWrite{using: "json", partitionBy: []string{"k"}}, tableOf(t, "n INT, k STRING", types.NullValue, str(strings.Repeat("/", 100)))},
		"option encoding":                      {tableWrite{using: "csv", options: format.Options{"encoding": "latin1"}}, tableOf(t, "n INT")},
		`compression "lzo"`:                    {tableWrite{using: "parquet", options: format.Options{"parquet.compression": "LZO"}}, tableOf(t, "n INT")},
	} {
		if _, _, err := test.run(t, test.table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// manyRuns has rows for so many runs on disk that they are merged twice. Partition 0 is large enough to stream.
func manyRuns(t *testing.T, rows, partitions int) (_ sourcetest.Table, partitionOf func(row int) int) {
	partitionOf = func(row int) int { return min(row%5, 1) * (row * 7 % partitions) }
	table := sourcetest.Table{Fields: sourcetest.Schema(t, "n INT, s STRING, k INT")}
	table.Rows = vector.NewBatch(types.Of(table.Fields))
	table.Rows.Reset(rows)
	blanks := strings.Repeat(" ", 16<<10)
	for row := range rows {
		table.Rows.Cols[0].Ints[row], table.Rows.Cols[1].Strings()[row], table.Rows.Cols[2].Ints[row] = int64(row), blanks, int64(partitionOf(row))
	}
	return table, partitionOf
}

func TestPartitionsKeepTheirOrderThroughManyRuns(t *testing.T) {
	const rows, partitions = 13_000, 101
	table, partitionOf := manyRuns(t, rows, partitions)
	want := map[string]string{}
	for row := range rows {
		want[fmt.Sprintf("k=%d/part-00000-ID.c000.csv", partitionOf(row))] += strconv.Itoa(row) + `,""` + "\n"
	}
	got, written, err := tableWrite{using: "csv", partitionBy: []string{"k"}}.run(t, table)
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %.500q, %v", got, err)
	}
	if len(written) != partitions || written[1].Folder != "k=7" || !slices.Equal(written[1].Values, []string{"7"}) {
		t.Errorf("the partitions are %v", written)
	}
}

func TestWorkersShareRunsAndFiles(t *testing.T) {
	const rows, partitions, buckets = 150_000, 20, 4
	table := sourcetest.Table{Fields: sourcetest.Schema(t, "n INT, s STRING, k INT")}
	table.Rows = vector.NewBatch(types.Of(table.Fields))
	table.Rows.Reset(rows)
	blanks := strings.Repeat(" ", 150)
	for row := range rows {
		table.Rows.Cols[0].Ints[row], table.Rows.Cols[1].Strings()[row], table.Rows.Cols[2].Ints[row] = int64(row), blanks, int64(row%partitions)
	}
	hashes, want := make([]int64, rows), map[string][]byte{}
	sparkhash.Murmur3.Rows(table.Rows.Cols[:1], hashes)
	for row, hash := range hashes {
		name := fmt.Sprintf("k=%d/part-00000-ID_%05d.c000.csv", row%partitions, hash&(buckets-1))
		want[name] = fmt.Appendf(want[name], "%d,\"\"\n", row)
	}
	got, _, err := tableWrite{using: "csv", partitionBy: []string{"k"}, buckets: catalog.Buckets{Count: buckets, Columns: []string{"n"}}, memory: 192 << 20}.run(t, table)
	if err != nil || !maps.EqualFunc(got, want, func(a string, b []byte) bool { return a == string(b) }) {
		t.Errorf("got %d files that are not the %d wanted, %v", len(got), len(want), err)
	}
}

func TestAFailureOnAnyWorkerEndsTheWrite(t *testing.T) {
	table, _ := manyRuns(t, 400, 47)
	full := errors.New("the disk is full")
	for _, op := range []storage.Op{storage.OpCreate, storage.OpWrite, storage.OpCommit} {
		for _, failAt := range []int64{1, 20, 47} {
			var step atomic.Int64
			_, _, err := tableWrite{using: "parquet", partitionBy: []string{"k"}, fault: func(now storage.Op, _ string) error {
				if now == op && step.Add(1) == failAt {
					return full
				}
				return nil
			}}.run(t, table)
			if !errors.Is(err, full) {
				t.Errorf("a failure of access %d at step %d gave %v", op, failAt, err)
			}
		}
	}
}
