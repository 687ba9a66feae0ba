package iceberg_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func TestOnlyPositionDeletesApplyWithinTheirCommit(t *testing.T) {
	b := newBuilder(t, "id int", 1)
	b.commit(b.data(row{1}, row{2}))
	second := b.data(row{1}, row{3}, row{4})
	b.commit(second, b.equal("id int", []int32{1}, row{1}), b.positions(row{second, 1}, row{second, 99}, row{"elsewhere", 0}))
	expectRows(t, b.open(), "1 2 4")
}

func TestRewrittenFilesKeepTheirSequenceNumbers(t *testing.T) {
	b := newBuilder(t, "id int", 1)
	b.commit()
	b.commit(b.equal("id int", []int32{1}, row{1}, row{3}))
	b.commit(b.data(row{1}, row{2}).with("status", 0).with("sequence_number", 1), b.data(row{3}), b.data(row{4}).with("status", 2))
	b.commit(b.equal("id int", []int32{1}, row{2}).with("status", 2))
	expectRows(t, b.open(), "2 3")

	b.commit(b.data(row{5}).with("status", 0))
	_, err := open(t, source.Spec{Path: b.save()})
	expectError(t, err, "no manifest gives the sequence number of")
}

func TestDeletesStayInTheirPartitionAndSpec(t *testing.T) {
	b := newBuilder(t, "id int, part int", 1, 2)
	b.commit(b.data(row{1, 7}, row{3, 7}))
	b.setSpec(specField{"identity", 2, "int"})
	b.commit(b.data(row{1, 8}, row{2, 8}, row{3, 8}).in(8), b.data(row{1, 9}, row{2, 9}).in(9), b.data(row{1, nil}, row{2, nil}).in(nil))
	b.setSchema("id int, part bigint", 1, 2)
	b.partitionFields[0]["type"] = []any{"null", "long"}
	b.commit(b.equal("id int", []int32{1}, row{1}).in(8), b.equal("id int", []int32{1}, row{2}).in(nil))
	expectRows(t, b.open(), "1|7 1|9 1|NULL 2|8 2|9 3|7 3|8")

	b.setSpec(specField{"void", 2, "int"})
	b.commit(b.equal("id int", []int32{1}, row{3}).in(nil))
	expectRows(t, b.open(), "1|7 1|9 1|NULL 2|8 2|9")
}

func TestEqualityKeysThroughSchemaChanges(t *testing.T) {
	b := newBuilder(t, "id int, tag string, s struct<a: int, b: int>", 1, 2, 3, 4, 5)
	b.commit(b.data(row{1, "x", row{1, 1}}, row{2, nil, row{2, 2}}, row{3, "y", row{3, 3}}, row{4, "y", row{4, nil}}, row{5, "", nil}, row{6, "z", row{6, 6}}))
	b.commit(b.equal("tag string", []int32{2}, row{"x"}, row{nil}), b.equal("s struct<b: int>", []int32{3, 5}, row{row{3}}, row{row{nil}}))
	b.setSchema("key bigint, tag string, s struct<a: int>", 1, 6, 3, 4)
	expectRows(t, b.open(), `5|NULL|NULL 6|NULL|{"a":6}`)

	// Rows from before a column was added have NULL in it.
	b.commit(b.data(row{6, "new", nil}))
	b.commit(b.equal("key bigint, tag string", []int32{1, 6}, row{6, nil}))
	expectRows(t, b.open(), "5|NULL|NULL 6|new|NULL")
}

func TestEqualityKeyThatOnlyThePartitionHas(t *testing.T) {
	b := newBuilder(t, "id int, part string", 1, 2)
	b.setSpec(specField{"identity", 2, "string"})
	b.commit(b.file(b.fields[:1], row{1}, row{2}).in("a"))
	b.commit(b.equal("id int, part string", []int32{1, 2}, row{1, "a"}).in("a"))
	expectRows(t, b.open(), "2|a")
}

func TestEqualityKeyThatTheDeleteFileLacks(t *testing.T) {
	b := newBuilder(t, "id int, tag string", 1, 2)
	b.commit(b.data(row{1, "x"}, row{1, nil}))
	b.commit(b.equal("id int", []int32{1}, row{1}).with("equality_ids", []int32{1, 2}))
	_, err := scan(t, b.open())
	expectError(t, err, "delete file", "column tag", "lacks it")
}

func TestMissingDeleteFileIsFoundBeforeAnyRow(t *testing.T) {
	b := newBuilder(t, "id int", 1)
	last := b.data(row{2})
	deletes := b.positions(row{last, 0}).with("referenced_data_file", last["file_path"])
	b.commit(b.data(row{1}), last, deletes)
	must(t, os.Remove(b.pathOf(deletes["file_path"])))
	rows, err := scan(t, b.open())
	if expectError(t, err, "delete file", b.pathOf(deletes["file_path"]), "missing"); len(rows) > 0 {
		t.Errorf("got the rows %v before the error", rows)
	}
}

// countOpens returns a store, and a function that gives how often it has opened a file.
func countOpens() (*storage.Store, func(path string) int) {
	var mutex sync.Mutex
	opens := map[string]int{}
	return &storage.Store{Fault: func(op storage.Op, path string) error {
		mutex.Lock()
		defer mutex.Unlock()
		if op == storage.OpOpen {
			opens[path]++
		}
		return nil
	}}, func(path string) int { return opens[path] }
}

func TestDeleteFilesAreNotReadAgainForEachDataFile(t *testing.T) {
	const files, rowsEach = 20, 1000
	b := newBuilder(t, "id int", 1)
	var data []entry
	var positions, keys []row
	for file := range files {
		var rows []row
		for id := file * rowsEach; id < (file+1)*rowsEach; id++ {
			if rows = append(rows, row{id}); id%rowsEach > 1 {
				keys = append(keys, row{id})
			}
		}
		data = append(data, b.data(rows...))
		positions = append(positions, row{data[file], 0})
	}
	b.commit(data...)
	deletes := []entry{b.positions(positions...), b.equal("id int", []int32{1}, keys...)}
	b.commit(deletes...)
	var opensOfData []int
	for _, memory := range []int64{0, 1 << 20} {
		store, opens := countOpens()
		rows, err := readAll(t, source.Spec{Path: b.save(), Store: store, Memory: memory})
		if must(t, err); len(rows) != files {
			t.Errorf("with memory %d, got %d rows", memory, len(rows))
		}
		// It is checked twice, and then opened for its footer and its rows.
		for _, f := range deletes {
			if n := opens(b.pathOf(f["file_path"])); n > 4 {
				t.Errorf("with memory %d, a delete file was opened %d times", memory, n)
			}
		}
		opensOfData = append(opensOfData, opens(b.pathOf(data[0]["file_path"])))
	}
	if opensOfData[1] <= opensOfData[0] {
		t.Errorf("a data file was opened %v times, so the keys were not taken in passes", opensOfData)
	}
}

// liveRow is a row in a model of a table.
type liveRow struct {
	file           entry
	position, part int
	values         row
}

func TestDeletesAgreeWithAModel(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		b := newBuilder(t, "k int, s string, serial int", 1, 2, 3)
		partitioned, serial := specField{"bucket[2]", 3, "int"}, 0
		keys := rapid.Custom(func(r *rapid.T) row {
			return row{rapid.SampledFrom(row{nil, 0, 1, 2}).Draw(r, "k"), rapid.SampledFrom(row{nil, "", "a"}).Draw(r, "s")}
		})
		b.setSpec(partitioned)
		specs := b.partitionFields
		b.setSpec()
		var live []liveRow
		for range rapid.IntRange(1, 5).Draw(r, "commits") {
			// Partition -1 stands for the spec that has no fields.
			part := rapid.IntRange(-1, 1).Draw(r, "partition")
			b.metadata["default-spec-id"], b.partitionFields = 1, specs
			if part < 0 {
				b.metadata["default-spec-id"], b.partitionFields = 0, []object{}
			}
			var entries []entry
			if gone := rapid.SliceOfN(keys, 0, 2).Draw(r, "deleted keys"); len(gone) > 0 {
				width := rapid.IntRange(1, 2).Draw(r, "key columns")
				entries = append(entries, b.equal("k int, s string", []int32{1, 2}, gone...).with("equality_ids", []int32{1, 2}[:width]))
				live = slices.DeleteFunc(live, func(l liveRow) bool {
					return (part < 0 || part == l.part) && slices.ContainsFunc(gone, func(key row) bool { return slices.Equal(key[:width], l.values[:width]) })
				})
			}
			for _, rows := range rapid.SliceOfN(rapid.SliceOfN(keys, 1, 6), 0, 2).Draw(r, "files") {
				for i := range rows {
					rows[i], serial = append(rows[i], serial), serial+1
				}
				entries = append(entries, b.data(rows...))
				for i, values := range rows {
					live = append(live, liveRow{entries[len(entries)-1], i, part, values})
				}
			}
			var positions []row
			live = slices.DeleteFunc(live, func(l liveRow) bool {
				goes := l.part == part && rapid.IntRange(0, 4).Draw(r, "stays") == 0
				if goes {
					positions = append(positions, row{l.file, l.position})
				}
				return goes
			})
			if len(positions) > 0 {
				entries = append(entries, b.positions(positions...))
			}
			for _, e := range entries {
				if part >= 0 {
					e.in(part)
				}
			}
			b.commit(entries...)
		}
		var want []string
		for _, l := range live {
			want = append(want, strings.ReplaceAll(fmt.Sprintf("%v|%v|%v", l.values...), "<nil>", "NULL"))
		}
		slices.Sort(want)
		for _, memory := range []int64{0, 5000, 1} {
			if got, err := readAll(t, source.Spec{Path: b.save(), Memory: memory}); err != nil || !slices.Equal(got, want) {
				r.Fatalf("with memory %d, got %v and %v, want %v", memory, got, err, want)
			}
		}
	})
}
