package iceberg_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/avro/ocf"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
)

func TestEarliestFormOfVersionOne(t *testing.T) {
	b := newBuilder(t, "id int, part string", 1, 2)
	b.setSpec(specField{"identity", 2, "string"})
	b.metadata["default-spec-id"] = 0
	b.editSchema = strings.NewReplacer(`"field-id"`, `"unused"`, `"sequence_number"`, `"other"`, `"content"`, `"more"`).Replace
	b.editRecord = func(r object) { r["other"], r["more"] = 0, 0 }
	b.commit(b.file(b.fields[:1], row{1}).in("a"))
	b.metadata = object{
		"format-version": 1, "schema": object{"fields": jsonFields(b.fields)}, "current-snapshot-id": 7,
		"partition-spec": []object{{"name": "part", "transform": "identity", "source-id": 2}},
		"snapshots":      []object{{"snapshot-id": 7, "manifests": []any{b.manifests[0]["manifest_path"]}}},
	}
	expectRows(t, b.open(), "1|a")
	b.metadata["current-snapshot-id"] = -1
	if empty := b.open(); empty.Version().ID != -1 || len(empty.Schema()) != 2 {
		t.Errorf("the empty table has the version %v and the columns %v", empty.Version(), empty.Schema())
	}
	expectRows(t, b.open(), "")
}

func TestAvroCodecsAndFieldIDs(t *testing.T) {
	b := newBuilder(t, "id int", 1)
	b.editSchema = strings.NewReplacer(`"data_file"`, `"file"`, `"manifest_path"`, `"path"`).Replace
	b.editRecord = func(r object) { r["file"], r["path"] = r["data_file"], r["manifest_path"] }
	zstd := ocf.MustZstdCodec(nil, nil)
	for i, codec := range []ocf.Codec{ocf.SnappyCodec(), ocf.NopCloser(zstd), ocf.DeflateCodec(9)} {
		b.codec = []ocf.WriterOpt{ocf.WithCodec(codec), ocf.WithBlockCount(1)}
		b.commit(b.data(row{i}), b.data(row{i}))
	}
	must(t, zstd.Close())
	expectRows(t, b.open(), "0 0 1 1 2 2")
	if rows, err := b.open().Rows(t.Context()); rows != 6 {
		t.Errorf("Rows gave %d and %v", rows, err)
	}
}

func TestColumnsAreFoundByID(t *testing.T) {
	b := newBuilder(t, "a int, b float, s struct<x: int, y: string>, d decimal(5,1)", 1, 2, 3, 4, 5, 6)
	b.commit(b.data(row{1, 0.5, row{2, "y"}, 15}))
	b.setSchema("a double, b bigint, t struct<x: string, y: int, z: bigint>, d decimal(30,1), s int", 2, 1, 3, 5, 7, 4, 6, 8)
	expectRows(t, b.open(), `0.5|1|{"x":"y","y":null,"z":2}|1.5|NULL`)
}

func TestFilesWithoutIDsNeedANameMapping(t *testing.T) {
	b := newBuilder(t, "id int, s struct<x: int>, later int", 1, 2, 3, 4)
	b.commit(b.file(sourcetest.Schema(t, "later int, pair struct<first: int>, key int"), row{9, row{2}, 1}))
	_, err := scan(t, b.open())
	expectError(t, err, "by their IDs, and the file has none")
	b.metadata["properties"] = object{"schema.name-mapping.default": `[{"field-id": 1, "names": ["id", "key"]}, {"names": ["later"]},
		{"field-id": 2, "names": ["pair"], "fields": [{"field-id": 3, "names": ["first"]}]}]`}
	expectRows(t, b.open(), `1|{"x":2}|NULL`)
}

func TestAColumnThatCannotBeReadFailsAlone(t *testing.T) {
	for want, change := range map[string]object{
		"the Iceberg type time is not supported":    {"type": "time"},
		"the Iceberg type variant is not supported": {"type": object{"type": "list", "element-id": 3, "element": "variant"}},
		"initial-default":                           {"initial-default": 5},
		"the table requires it":                     {"required": true},
	} {
		b := newBuilder(t, "id int, odd int", 1, 2)
		b.commit(b.file(b.fields[:1], row{1}))
		maps.Copy(b.column(1), change)
		if rows, err := scan(t, b.open(), 0); len(rows) != 1 {
			t.Errorf("the other column gave %v and %v", rows, err)
		}
		_, err := scan(t, b.open())
		expectError(t, err, "column odd", want)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	remove := func(b *builder, recorded any) { must(t, os.Remove(b.pathOf(recorded))) }
	nested := any("int")
	for id := range 200 {
		nested = object{"type": "list", "element-id": 10 + id, "element": nested}
	}
	for want, spoil := range map[string]func(b *builder){
		"format version 3 is not supported":  func(b *builder) { b.metadata["format-version"], b.metadata["refs"] = 3, 1 },
		"its format is ORC":                  func(b *builder) { b.commit(b.data().with("file_format", "ORC")) },
		"its format is avro":                 func(b *builder) { b.commit(b.positions().with("file_format", "avro")) },
		".parquet: encryption is not":        func(b *builder) { b.commit(b.data().with("key_metadata", []byte{1})) },
		".json: encryption is not":           func(b *builder) { b.metadata["properties"] = object{"encryption.key-id": "k"} },
		"its content, 3, is unknown":         func(b *builder) { b.commit(b.data().with("content", 3)) },
		"its status, 3, is unknown":          func(b *builder) { b.commit(b.data().with("status", 3)) },
		"no equality_ids":                    func(b *builder) { b.commit(b.data().with("content", 2)) },
		"it compares field 9":                func(b *builder) { b.commit(b.equal("k int", []int32{9}, row{1})) },
		"a path or a position is NULL":       func(b *builder) { b.commit(b.positions(row{"x", nil})) },
		"column file_path: the table requir": func(b *builder) { b.commit(b.data(row{1}).with("content", 1)) },
		"neither absolute nor":               func(b *builder) { b.commit(b.data().with("file_path", "x.parquet")) },
		"manifest: cannot read":              func(b *builder) { remove(b, b.manifests[0]["manifest_path"]) },
		"manifest list: cannot read":         func(b *builder) { remove(b, b.last("snapshots")["manifest-list"]) },
		"but the manifest list says 5":       func(b *builder) { b.manifests[0]["manifest_length"] = 5; b.commit() },
		"its partition spec, 4, is not":      func(b *builder) { b.manifests[0]["partition_spec_id"] = 4; b.commit() },
		"has no manifest list":               func(b *builder) { delete(b.last("snapshots"), "manifest-list") },
		"lack the field status": func(b *builder) {
			b.manifests[0]["manifest_path"], b.manifests[0]["manifest_length"] = b.avro("m", listSchema, nil)
			b.commit()
		},
		"lacks snapshot 5":                   func(b *builder) { b.metadata["current-snapshot-id"] = 5 },
		"lacks schema 5":                     func(b *builder) { b.metadata["current-schema-id"] = 5 },
		"branch main is at 5":                func(b *builder) { b.metadata["refs"] = object{"main": object{"snapshot-id": 5}} },
		"has no ID of its own":               func(b *builder) { b.setSchema("a int, b int", 1, 1) },
		"nested more than 100 deep":          func(b *builder) { b.column(0)["type"] = nested },
		"name-mapping.default: it is damage": func(b *builder) { b.metadata["properties"] = object{"schema.name-mapping.default": "["} },
	} {
		b := newBuilder(t, "id int", 1)
		b.commit(b.data(row{1}))
		spoil(b)
		_, err := readAll(t, source.Spec{Path: b.save()})
		expectError(t, err, want)
	}
}

func TestDamagedFilesGiveErrorsAndNoPanic(t *testing.T) {
	b := newBuilder(t, "id int, part string", 1, 2)
	b.setSpec(specField{"truncate[2]", 2, "string"})
	b.commit(b.data(row{1, "a"}).in("a").with("lower_bounds", []object{{"key": 1, "value": []byte{1, 0, 0, 0}}}))
	spec := source.Spec{Path: b.save()}
	for _, recorded := range []any{b.location + "/metadata/v1.metadata.json", b.last("snapshots")["manifest-list"], b.manifests[0]["manifest_path"]} {
		path := b.pathOf(recorded)
		sound, err := os.ReadFile(path)
		must(t, err)
		for at := range sound {
			if at < len(sound)-120 && at%53 != 0 {
				continue
			}
			must(t, os.WriteFile(path, sound[:at], 0o600))
			_, err := readAll(t, spec)
			expectError(t, err, path)
			for _, change := range []byte{0x01, 0xfe} {
				changed := slices.Clone(sound)
				changed[at] ^= change
				must(t, os.WriteFile(path, changed, 0o600))
				_, _ = readAll(t, spec) // nothing has a checksum, so some changes leave a sound table
			}
		}
		must(t, os.WriteFile(path, sound, 0o600))
	}
}

// travelled has been rolled back from its second snapshot, and has since had a column added.
func travelled(t *testing.T) *builder {
	b := newBuilder(t, "id int", 1)
	b.commit(b.data(row{1}))
	b.commit(b.data(row{2}))
	b.metadata["current-snapshot-id"] = 101
	b.add("snapshot-log", object{"snapshot-id": 101, "timestamp-ms": 3000})
	b.metadata["refs"] = object{"work": object{"snapshot-id": 102, "type": "branch"}, "kept": object{"snapshot-id": 102, "type": "tag"}}
	b.setSchema("id int, more int", 1, 2)
	return b
}

func TestTimeTravel(t *testing.T) {
	current := travelled(t).open()
	expectRows(t, current, "1|NULL")
	for when, want := range map[catalog.AsOf]string{
		{Version: "101"}: "1", {Version: "102"}: "1 2", {Version: "kept"}: "1 2", {Version: "work"}: "1|NULL 2|NULL", {Version: "main"}: "1|NULL",
		{Time: time.UnixMicro(1999_999)}: "1", {Time: time.UnixMilli(2000)}: "1 2", {Time: time.UnixMilli(9000)}: "1",
	} {
		past, err := current.AsOf(t.Context(), when)
		must(t, err)
		expectRows(t, past, want)
	}
	for when, want := range map[catalog.AsOf]string{
		{Version: "7"}: "no snapshot with the ID 7", {Version: "-1"}: "no snapshot with the ID -1", {Version: "Work"}: `branch or tag "Work"`,
		{Time: time.UnixMilli(999)}: "the earliest is of 1970-01-01 00:00:01",
	} {
		_, err := current.AsOf(t.Context(), when)
		expectError(t, err, want)
	}
}

func TestATagMayBeNamedAsANumber(t *testing.T) {
	b := travelled(t)
	tag := object{"snapshot-id": 102, "type": "tag"}
	b.metadata["refs"] = object{"2024": tag, "101": tag}
	for version, want := range map[string]string{"2024": "1 2", "101": "1"} {
		past, err := b.open().AsOf(t.Context(), catalog.AsOf{Version: version})
		must(t, err)
		expectRows(t, past, want)
	}
}

func TestHistory(t *testing.T) {
	const first, second = `101|1970-01-01 00:00:01|append|NULL|true|{"added-data-files":"1"}`, `102|1970-01-01 00:00:02|append|101|false|{"added-data-files":"1"}`
	current := travelled(t).open()
	for limit, want := range map[int]string{-1: first + " " + second, 1: second, 0: ""} {
		history, err := current.History(t.Context(), limit)
		must(t, err)
		expectRows(t, history, want)
	}
}

func TestDefinition(t *testing.T) {
	b := newBuilder(t, "id bigint, ts timestamp, s struct<name: string>", 1, 2, 3, 4)
	b.column(0)["required"], b.column(0)["doc"] = true, "the key"
	b.setSpec(specField{"bucket[8]", 1, "int"}, specField{"day", 2, "int"}, specField{"void", 1, "int"}, specField{"identity", 4, "string"})
	b.metadata["properties"] = object{"comment": "about it", "owner": "me"}
	d := b.open().Definition()
	comment, _ := d.Columns[0].Metadata.Text(types.CommentKey)
	got := fmt.Sprintf("%v %v %s %q %s %v", d.Columns[0].NotNull, d.Columns[1].NotNull, comment, d.PartitionBy, d.Comment, d.Properties)
	if want := `true false the key ["bucket(8, id)" "days(ts)" "s.name"] about it map[owner:me]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkOpen(bench *testing.B) {
	for _, files := range []int{1, 1000, 100_000} {
		bench.Run(fmt.Sprint(files, " files"), func(bench *testing.B) {
			b := newBuilder(bench, "id bigint", 1)
			b.codec = []ocf.WriterOpt{ocf.WithCodec(ocf.DeflateCodec(1))}
			var counts, bounds []object
			for id := range 16 {
				counts, bounds = append(counts, object{"key": id, "value": 0}), append(bounds, object{"key": id, "value": make([]byte, 8)})
			}
			file := b.data(row{1}).with("value_counts", counts).with("null_value_counts", counts).with("lower_bounds", bounds).with("upper_bounds", bounds)
			for some := range slices.Chunk(slices.Repeat([]entry{file}, files), 1000) {
				b.commit(some...)
			}
			spec := source.Spec{Path: b.save()}
			for bench.Loop() {
				_, err := open(bench, spec)
				must(bench, err)
			}
		})
	}
}
