package logfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

// tree holds the content of files by their paths.
type tree map[string]string

// text spells a log with an event for each word.
func text(events string) string {
	var log strings.Builder
	for event := range strings.FieldsSeq(events) {
		fmt.Fprintf(&log, `{"Event":"SparkListener%s"}`+"\n", strings.Replace(event, "end", "ApplicationEnd", 1))
	}
	return log.String()
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return packed.String()
}

func zipped(method uint16, files tree) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, content := range files {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = io.WriteString(entry, content)
	}
	_ = w.Close()
	return packed.String()
}

func (files tree) write(t *testing.T) string {
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.ToSlash(root)
}

// summary has a line for each log at a path.
func summary(t *testing.T, store *storage.Store, path string) string {
	logs, err := Find(t.Context(), store, path)
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for _, log := range logs {
		line := log.Name + map[bool]string{true: " in progress"}[log.InProgress] + map[bool]string{true: " compacted"}[log.Compacted] + ":"
		damage, err := log.Events(t.Context(), func(string) bool { return true }, func(event string, _ []byte) error {
			line += " " + strings.Replace(strings.TrimPrefix(event, "SparkListener"), "ApplicationEnd", "end", 1)
			return nil
		})
		if err != nil {
			return "error: " + err.Error()
		} else if damage != nil {
			line += " (" + damage.Error() + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestFind(t *testing.T) {
	const notLog = ` is not a Spark event log: a log has lines such as {"Event":"SparkListenerLogStart",...}, plain or in zstd, lz4, snappy, lzf or gzip`
	whole := text("A end")
	rolling := tree{
		"eventlog_v2_a/events_1_a": text("A"), "eventlog_v2_a/events_2_a.gz": gzipped(text("B")), "eventlog_v2_a/events_3_a": text("end"),
		"eventlog_v2_a/appstatus_a": "", "eventlog_v2_a/.events_1_a.crc": "crc", "eventlog_v2_a/events_1_a.bak": text("A"),
	}
	cases := []struct {
		name       string
		files      tree
		path, want string
	}{
		{"one file", tree{"job.json": whole}, "job.json", "job.json: A end"},
		{"CRLF, a BOM and no last newline", tree{"x": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(whole), "\n", "\r\n\r\n")}, "x", "x: A end"},
		{"another tool's spacing", tree{"x": `{ "a": {"Event": 1}, "Event": "SparkListenerA" }` + "\n" + text("end")}, "x", "x: A end"},
		{"unpacked and not renamed", tree{"x.zstd": whole}, "x.zstd", "x.zstd: A end"},
		{"in progress", tree{"local-1.inprogress": text("A")}, "local-1.inprogress", "local-1.inprogress in progress: A"},
		{"cut between lines", tree{"x": text("A")}, "x", "x: A (the log is cut short before the application's end)"},
		{"cut in a line", tree{"x": text("A") + `{"Event":"SparkListenerB","a":{}`}, "x", "x: A (the log is cut short at line 2)"},
		{
			"damaged lines", tree{"x": "a\n" + text("A") + "{}\n[]\n" + `{"Event":"B",}` + "\n\x00\n" + text("end")}, "x",
			"x: A end (the log is damaged at line 1; the log is damaged at line 3; the log is damaged at line 4; and 2 more)",
		},
		{"rolling", rolling, "eventlog_v2_a", "eventlog_v2_a: A B end"},
		{"rolling, with a slash", rolling, "eventlog_v2_a/", "eventlog_v2_a: A B end"},
		{"rolling, by a glob", rolling, "*/events_*", "eventlog_v2_a: A B end"},
		{"one part", rolling, "eventlog_v2_a/events_3_a", "eventlog_v2_a/events_3_a: end (the files events_1 to events_2 are missing)"},
		{
			"numeric order, gaps and a ruined part",
			tree{"r/events_10_a": text("C"), "r/events_9_a.lz4": "ruined", "r/events_1_a": text("A"), "r/events_3_a": text("B"), "r/appstatus_a.inprogress": ""}, "r",
			"r in progress: A B C (the file events_2 is missing; the files events_4 to events_8 are missing; events_9_a.lz4 is cut short at its start)",
		},
		{
			"compacted",
			tree{
				"r/events_1_a.compact": text("Old"), "r/events_2_a": text("Old"), "r/events_2_a.compact": text("A"), "r/events_2_a.zstd": text("Old"),
				"r/events_3_a": text("end"), "r/events_3_a.compact.inprogress": text("Old"), "r/appstatus_a": "",
			},
			"r", "r compacted: A end",
		},
		{"two applications in a folder", tree{"r/events_1_a": whole, "r/events_1_b": text("B"), "r/events_2_b": text("end")}, "r", "r/events_1_a: A end\nr/events_1_b: B end"},
		{
			"many",
			tree{
				"l/z/y/eventlog_v2_b/events_1_b": whole, "l/renamed": whole, "l/app-20240101000000-0001.gz": gzipped(whole), "l/local-7.zstd": "ruined",
				"l/eventlog_v2_c/appstatus_c.inprogress": "", "l/README.md": "logs", "l/events_2024_01": "a,b", "l/clicks.json": `{"Event":"click"}`,
				"l/empty": "", "l/code.zip": "PK", "l/data.snappy": "\x00\x01",
			},
			"l",
			"l/app-20240101000000-0001.gz: A end\nl/eventlog_v2_c in progress: (the log is empty)\nl/local-7.zstd: (the log is damaged at its start)\n" +
				"l/renamed: A end\nl/z/y/eventlog_v2_b: A end",
		},
		{"the history server's zip", tree{"d.zip": zipped(zip.Deflate, tree{"local-1": whole, "local-2": text("B end")})}, "d.zip", "d.zip/local-1: A end\nd.zip/local-2: B end"},
		{"a rolling folder in a zip", tree{"l/d.zip": zipped(zip.Store, rolling)}, "l", "l/d.zip/eventlog_v2_a: A B end"},
		{"a cut zip", tree{"d.zip": zipped(zip.Deflate, rolling)[:200]}, "d.zip", "error: cannot read d.zip: it is no zip archive, or one that is cut short or damaged"},
		{"no log", tree{"l/a.sql": "SELECT 1"}, "l", "error: l holds no Spark event log; give a log, or the folder that spark.eventLog.dir names"},
		{"text", tree{"a.sql": "SELECT 1"}, "a.sql", "error: a.sql" + notLog},
		{"other JSON", tree{"a": `{"Event":"click"}`}, "a", "error: a" + notLog},
		{"empty", tree{"a": ""}, "a", "error: a is not a Spark event log: it is empty"},
		{"tar", tree{"a": gzipped(strings.Repeat("\x00", tarMagicAt) + "ustar\n" + whole)}, "a", "error: a is not a Spark event log: it is a tar archive; unpack it first"},
		{"only a log's name", tree{"local-1": "a\n"}, "local-1", "error: local-1 holds no event of Spark: the log is damaged at line 1"},
	}
	bucket, store := s3mock.Start(t), &storage.Store{}
	defer func() { _ = store.Close() }()
	for i, c := range cases {
		remote := fmt.Sprintf("logs/%d", i)
		for name, content := range c.files {
			bucket.Objects[remote+"/"+name] = content
		}
		for _, root := range []string{c.files.write(t), "s3://" + remote} {
			if got := strings.ReplaceAll(summary(t, store, root+"/"+c.path), root+"/", ""); got != c.want {
				t.Errorf("%s, in %s:\n%s\nwant\n%s", c.name, root, got, c.want)
			}
		}
	}
}

func TestLogThatGrowsWhileItIsRead(t *testing.T) {
	path := tree{"local-1.inprogress": text("A")}.write(t) + "/local-1.inprogress"
	grown := map[storage.Op]string{storage.OpOpen: "A B", storage.OpRead: "A B C"}
	store := &storage.Store{Fault: func(op storage.Op, _ string) error {
		events, ok := grown[op]
		if delete(grown, op); !ok {
			return nil
		}
		return os.WriteFile(path, []byte(text(events)), 0o600)
	}}
	if got, want := summary(t, store, path), path+" in progress: A B"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFailureToReadIsNotDamage(t *testing.T) {
	path := tree{"local-1": text("A end")}.write(t) + "/local-1"
	store := &storage.Store{Fault: func(op storage.Op, _ string) error { return map[storage.Op]error{storage.OpRead: os.ErrPermission}[op] }}
	if got, want := summary(t, store, path), "error: cannot read "+path+": permission denied"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
