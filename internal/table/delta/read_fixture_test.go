package delta_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
	_ "github.com/tenon-sql/tenon/sqldriver"
)

// handmade is a table whose log a test writes line by line.
type handmade struct {
	testing.TB
	folder string
	db     *sql.DB
	store  *storage.Store
}

func newHandmade(t testing.TB) *handmade {
	h := &handmade{TB: t, folder: filepath.Join(t.TempDir(), "t"), store: &storage.Store{}}
	var err error
	h.db, err = sql.Open("tenon", "conf=spark.sql.session.timeZone%3DUTC")
	h.must(err)
	t.Cleanup(func() { h.must(h.db.Close()); h.must(h.store.Close()) })
	return h
}

// newHandmadeOfKeys has one column, k, and a commit that adds a file for each key.
func newHandmadeOfKeys(t *testing.T, keys int) *handmade {
	h := newHandmade(t)
	h.commit(0, h.protocol(), h.metadata("k integer"), h.key(0))
	for k := 1; k < keys; k++ {
		h.commit(int64(k), h.key(k))
	}
	return h
}

func (h *handmade) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *handmade) path(name string) string { return filepath.Join(h.folder, filepath.FromSlash(name)) }

func (h *handmade) put(name string, data []byte) {
	h.Helper()
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o777))
	h.must(os.WriteFile(h.path(name), data, 0o666))
}

func (h *handmade) get(name string) []byte {
	h.Helper()
	data, err := os.ReadFile(h.path(name))
	h.must(err)
	return data
}

func (h *handmade) json(value any) string {
	text, err := json.Marshal(value)
	h.must(err)
	return string(text)
}

func (h *handmade) commit(version int64, actions ...string) {
	h.put("_delta_log/"+txlog.CommitName(version), []byte(strings.Join(actions, "\n")+"\n"))
}

func (h *handmade) dropCommits(versions ...int64) {
	for _, version := range versions {
		h.must(os.Remove(h.path("_delta_log/" + txlog.CommitName(version))))
	}
}

func (h *handmade) protocol(features ...string) string {
	if features == nil {
		return `{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}`
	}
	return h.json(txlog.Action{Protocol: &txlog.Protocol{MinReaderVersion: 3, MinWriterVersion: 7, ReaderFeatures: features, WriterFeatures: features}})
}

// structOf takes fields such as `k integer {"comment":"key"}`, with semicolons between. A nested type is JSON without spaces.
func (h *handmade) structOf(fields string) string {
	var members []string
	for field := range strings.SplitSeq(fields, "; ") {
		words := append(strings.SplitN(field, " ", 3), "{}")
		if words[1][0] != '{' {
			words[1] = h.json(words[1])
		}
		members = append(members, fmt.Sprintf(`{"name":%q,"type":%s,"nullable":true,"metadata":%s}`, words[0], words[1], words[2]))
	}
	return `{"type":"struct","fields":[` + strings.Join(members, ",") + `]}`
}

// metadata takes further words: properties such as a=b, and the names of partition columns.
func (h *handmade) metadata(fields string, words ...string) string {
	m := &txlog.Metadata{ID: "id", Format: txlog.Format{Provider: "parquet"}, SchemaString: h.structOf(fields), Configuration: txlog.Properties{}}
	for _, word := range words {
		if key, value, ok := strings.Cut(word, "="); ok {
			m.Configuration[key] = value
		} else {
			m.PartitionColumns = append(m.PartitionColumns, word)
		}
	}
	return h.json(txlog.Action{Metadata: m})
}

// parquet writes a query's rows as one file.
func (h *handmade) parquet(name, query string) {
	h.Helper()
	folder := filepath.Join(h.TempDir(), "out")
	_, err := h.db.Exec(fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING parquet %s", filepath.ToSlash(folder), query))
	h.must(err)
	parts, _ := filepath.Glob(filepath.Join(folder, "*.parquet"))
	if len(parts) != 1 {
		h.Fatalf("%s gave the files %v", query, parts)
	}
	data, err := os.ReadFile(parts[0])
	h.must(err)
	h.put(name, data)
}

// add takes further members as JSON. They override the usual ones.
func (h *handmade) add(name string, members ...string) string {
	usual := fmt.Sprintf(`"path":%q,"size":%d,"modificationTime":1,"dataChange":true`, txlog.EncodePath(name), len(h.get(name)))
	return `{"add":{` + strings.Join(append([]string{usual}, members...), ",") + `}}`
}

func (h *handmade) remove(uri string, members ...string) string {
	return `{"remove":{` + strings.Join(append([]string{`"path":` + h.json(uri)}, members...), ",") + `}}`
}

// key adds a file with one value of k.
func (h *handmade) key(k int, members ...string) string {
	name := fmt.Sprint("k", k)
	if _, err := os.Stat(h.path(name)); err != nil {
		h.parquet(name, fmt.Sprintf("SELECT %d AS k", k))
	}
	return h.add(name, members...)
}

// checkpoint writes actions as Parquet. addMembers has further fields for the type of an add.
func (h *handmade) checkpoint(name, addMembers string, actions ...string) {
	h.Helper()
	const texts = "map<string,string>"
	const file = "path:string,partitionValues:" + texts + ",size:bigint,tags:" + texts + ",baseRowId:bigint," +
		"deletionVector:struct<storageType:string,pathOrInlineDv:string,offset:int,sizeInBytes:int,cardinality:bigint>"
	schema := "add struct<" + file + ",modificationTime:bigint,stats:string,clusteringProvider:string" + addMembers + ">," +
		"remove struct<" + file + ",deletionTimestamp:bigint>, sidecar struct<path:string>, txn struct<appId:string,version:bigint>," +
		"domainMetadata struct<domain:string,configuration:string,removed:boolean>," +
		"protocol struct<minReaderVersion:int,minWriterVersion:int,readerFeatures:array<string>,writerFeatures:array<string>>," +
		"metaData struct<id:string,format:struct<provider:string>,schemaString:string,partitionColumns:array<string>,configuration:" + texts + ">"
	lines := filepath.Join(h.TempDir(), "lines.json")
	h.must(os.WriteFile(lines, []byte(strings.Join(actions, "\n")), 0o666))
	_, err := h.db.Exec(fmt.Sprintf("CREATE OR REPLACE TEMPORARY VIEW lines (%s) USING json OPTIONS (path '%s', mode 'FAILFAST')", schema, filepath.ToSlash(lines)))
	h.must(err)
	h.parquet("_delta_log/"+name, "SELECT * FROM lines")
}

// query returns sorted rows, with commas between values and spaces between rows. $t stands for the table.
func (h *handmade) query(text string) (string, error) {
	rows, err := h.db.Query(strings.NewReplacer("$t", "delta.`"+h.folder+"`", "$path", h.folder).Replace(text))
	if err != nil {
		return "", err
	}
	defer func() { _ = rows.Close() }()
	columns, _ := rows.Columns()
	var lines []string
	for rows.Next() {
		cells, into, texts := make([]sql.NullString, len(columns)), make([]any, len(columns)), make([]string, len(columns))
		for i := range cells {
			into[i] = &cells[i]
		}
		h.must(rows.Scan(into...))
		for i, cell := range cells {
			if texts[i] = cell.String; !cell.Valid {
				texts[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(texts, ","))
	}
	slices.Sort(lines)
	return strings.Join(lines, " "), rows.Err()
}

func (h *handmade) gives(query, want string) {
	h.Helper()
	if got, err := h.query(query); got != want || err != nil {
		h.Errorf("%s\n got %s, error %v\nwant %s", query, got, err, want)
	}
}

func (h *handmade) holds(want string) { h.Helper(); h.gives("SELECT * FROM $t", want) }

func (h *handmade) refuses(query string, phrases ...string) {
	h.Helper()
	got, err := h.query(query)
	if got != "" || err == nil || slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(err.Error(), phrase) }) {
		h.Errorf("%s\n got %s, error %v\nwant no rows, and an error with %q", query, got, err, phrases)
	}
}

func (h *handmade) isRefused(phrases ...string) {
	h.Helper()
	h.refuses("SELECT * FROM $t", phrases...)
}

func (h *handmade) settings() *conf.Settings { return new(conf.Default()) }

func (h *handmade) log() *txlog.Log {
	return &txlog.Log{Store: h.store, Table: h.folder, Settings: h.settings()}
}

func (h *handmade) open() (*delta.Snapshot, error) {
	return delta.Open(h.Context(), source.Spec{Store: h.store, Path: h.folder}, h.settings())
}
