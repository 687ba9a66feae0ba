package iceberg_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/source"
)

func TestTheCurrentMetadataIsFoundOrInDoubt(t *testing.T) {
	const draft = "12345678-aaaa-bbbb-cccc-123456789012"
	// A file is "name<logged,logged@table". They are written in order, and a name with no extension gets the usual one.
	for _, c := range []struct{ name, files, hint, want, doubt string }{
		{name: "hint", files: "v1 v2<v1", hint: "2\n", want: "v2"},
		{name: "stale hint", files: "v8 v9<v8 v10<v8,v9", hint: "8", want: "v10"},
		{name: "no hint", files: "v9 v10<v9", want: "v10"},
		{name: "damaged hint", files: "v1 v2<v1", hint: "\x00?", want: "v2"},
		{name: "commit under way", files: "v1 " + draft, hint: "1", want: "v1"},
		{name: "gzip", files: "v1 v2.gz.metadata.json<v1", hint: "1", want: "v2.gz.metadata.json"},
		{name: "older gzip", files: "00000-a 00001-b.metadata.json.gz<00000-a", want: "00001-b.metadata.json.gz"},
		{name: "short log", files: "00000-a 00001-b 00002-c 00003-d 00004-e<00003-d", want: "00004-e"},
		{name: "no log", files: "00000-a 00001-b", want: "00001-b"},
		{name: "one file", files: "copy", want: "copy"},
		{name: "hint names one of two", files: "00001-a 00001-b", hint: "00001-a", want: "00001-a"},
		{name: "hint ahead", files: "v1", hint: "2", doubt: "says 2, which does not lead to v1"},
		{name: "hint from an editor", files: "v1", hint: "\ufeff2\r\n", doubt: "says 2,"},
		{name: "gap after hint", files: "v1 v3<v1,v2", hint: "1", doubt: "says 1"},
		{name: "hint behind a catalog's files", files: "00001-a 00002-b<00001-a", hint: "00001-a", doubt: "says 00001-a"},
		{name: "hint names a missing file", files: "00001-a", hint: "00001-b", doubt: "says 00001-b"},
		{name: "two at the top", files: "00000-a 00001-b<00000-a 00001-c<00000-a", doubt: "no one file has the highest number"},
		{name: "fork", files: "00000-a 00001-b<00000-a 00001-c<00000-a 00002-d<00000-a,00001-b", doubt: "lacks 00001-c"},
		{name: "made again", files: "00000-a 00001-b<00000-a 00000-c@two", doubt: "lacks 00000-c"},
		{name: "made again below the log", files: "00007-a 00008-b<00007-a 00000-c@two", doubt: "UUIDs one and two"},
		{name: "forgotten twins", files: "00000-a 00000-b 00007-a 00008-b<00007-a", doubt: "two files have the number 0"},
		{name: "taken over by a catalog", files: "v1 v2<v1 00000-a<v1,v2", hint: "2", doubt: "written after v2"},
		{name: "unnumbered", files: "v1 edited", doubt: "lacks edited"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBuilder(t, "id int", 1)
			whole := func(name string) string {
				if !strings.Contains(name, ".") {
					name += ".metadata.json"
				}
				return "metadata/" + name
			}
			for i, file := range strings.Fields(c.files) {
				file, table, _ := strings.Cut(file, "@")
				name, log, _ := strings.Cut(file, "<")
				b.metadata["table-uuid"], b.metadata["last-updated-ms"], b.metadata["metadata-log"] = cmp.Or(table, "one"), i, nil
				b.metadata["properties"] = object{"name": name}
				for logged := range strings.FieldsSeq(strings.ReplaceAll(log, ",", " ")) {
					b.add("metadata-log", object{"metadata-file": "s3://old/" + whole(logged)})
				}
				text := b.text()
				if strings.Contains(name, ".gz") {
					text = gzipped(t, text)
				} else if name == "copy" {
					text = append([]byte("\ufeff"), text...)
				}
				b.write(whole(name), text)
				if _, err := open(t, source.Spec{Path: filepath.Join(b.folder, whole(name))}); err != nil {
					t.Errorf("by its own name: %v", err)
				}
			}
			if c.hint != "" {
				b.write("metadata/version-hint.text", []byte(c.hint))
			}
			snapshot, err := open(t, source.Spec{Path: b.folder})
			if c.doubt != "" {
				expectError(t, err, "in doubt", c.doubt, "name the metadata file", "\n  "+b.folder+"/metadata/")
			} else if must(t, err); snapshot.Definition().Properties["name"] != c.want {
				t.Errorf("opened %s", snapshot.Definition().Properties["name"])
			}
		})
	}
}

func gzipped(t *testing.T, text []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(text)
	must(t, cmp.Or(err, w.Close()))
	return packed.Bytes()
}

func TestMovedTablesAreReadWhereTheyAre(t *testing.T) {
	for _, c := range [][2]string{
		{"file:/old/t", "file:///old/t/"}, {"file:///old/t", "/old/t"}, {"s3://old/t", "s3a://old/t/"}, {"s3n://old/t", "s3://old/t"},
		{"hdfs://name:8020/t%20 x", "hdfs://name:8020/t%20 x"}, {"old/t", "./old/t"},
	} {
		b := newBuilder(t, "id int", 1)
		b.location = c[0]
		data := b.data(row{1}, row{2})
		b.commit(data, b.positions(row{data, 0}))
		b.location = c[1]
		expectRows(t, b.open(), "2")
		t.Chdir(filepath.Join(b.folder, "metadata"))
		if rows, err := readAll(t, source.Spec{Path: "v1.metadata.json"}); len(rows) != 1 {
			t.Errorf("%v by its metadata file: got %v and %v", c, rows, err)
		}
	}
}

func TestACopyNeverFallsBackOnItsOriginal(t *testing.T) {
	b, outside := newBuilder(t, "id int", 1), newBuilder(t, "id int", 1)
	outside.folder, outside.location = b.folder+"-too", b.location+"-too"
	inside := b.data(row{1})
	b.commit(inside, outside.data(row{2}))
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(b.save())))
	snapshot, err := open(t, source.Spec{Path: copied})
	must(t, err)
	expectRows(t, snapshot, "1 2")

	must(t, os.RemoveAll(filepath.Join(copied, "data")))
	_, err = readAll(t, source.Spec{Path: copied})
	expectError(t, err, copied+"/data/", "missing")
}

func TestMetadataAwayFromItsTableMovesNothing(t *testing.T) {
	b, elsewhere := newBuilder(t, "id int", 1), newBuilder(t, "id int", 1)
	b.commit(b.data(row{1}))
	lone := elsewhere.write("saved.metadata.json", b.text())
	b.metadata["properties"] = object{"write.metadata.path": elsewhere.location + "/metadata"}
	for _, path := range []string{lone, elsewhere.write("metadata/v1.metadata.json", b.text())} {
		snapshot, err := open(t, source.Spec{Path: path})
		must(t, err)
		expectRows(t, snapshot, "1")
	}
}
