package delta_test

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// desk writes a table whose columns are integers and strings. A row is spelled as in "1,a", and rows have spaces between them.
type desk struct {
	*testing.T
	spec     source.Spec
	settings conf.Settings

	mutex    sync.Mutex
	warnings []string
}

func deskAt(t *testing.T, folder string) *desk {
	d := &desk{T: t, spec: source.Spec{Store: &storage.Store{}, Path: folder}, settings: conf.Default()}
	d.spec.Warn = func(message string) {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.warnings = append(d.warnings, message)
	}
	t.Cleanup(func() { d.ok(d.spec.Store.Close()) })
	return d
}

func newDesk(t *testing.T) *desk { return deskAt(t, filepath.ToSlash(t.TempDir())+"/t") }

func (d *desk) ok(err error) {
	if d.Helper(); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) refuses(err error, words string) {
	if d.Helper(); err == nil || !strings.Contains(err.Error(), words) {
		d.Errorf("got error %v, want one with %q", err, words)
	}
}

// settingsIn reads pairs such as "a=1 b=2". An underscore in a value stands for a space.
func settingsIn(text string) map[string]string {
	pairs := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		pairs[key] = strings.ReplaceAll(value, "_", " ")
	}
	return pairs
}

func (d *desk) definition(schema, partitionBy, properties string) catalog.Definition {
	columns, err := syntax.ParseSchema(schema)
	d.ok(err)
	return catalog.Definition{Columns: columns, PartitionBy: strings.Fields(partitionBy), Properties: settingsIn(properties)}
}

func (d *desk) define(definition catalog.Definition, previous *delta.Snapshot, rows string) error {
	target, err := delta.Create(d.spec, &d.settings, definition, previous, catalog.Operation{Name: "CREATE TABLE"})
	if err != nil {
		return err
	}
	return d.send(target, catalog.Overwrite, types.Plain(definition.Columns), rows)
}

// keyed makes a table of k and p, which partitions it.
func (d *desk) keyed(properties, rows string) *desk {
	d.ok(d.define(d.definition("k INT, p STRING", "p", properties), nil, rows))
	return d
}

func (d *desk) send(target catalog.Target, mode catalog.WriteMode, fields []types.Field, rows string) error {
	w, err := target.Begin(d.Context(), catalog.Write{Fields: fields, Mode: mode, Workers: 2})
	if err != nil {
		return err
	}
	defer w.Abort()
	b := vector.NewBatch(types.Of(fields))
	for row := range strings.FieldsSeq(rows) {
		for i, text := range strings.Split(row, ",") {
			n, _ := strconv.ParseInt(text, 10, 64)
			b.Cols[i].AppendValue(types.Value{Int: n, Str: text, Null: text == "NULL"})
		}
		b.Len++
	}
	if err := w.Write(b); err != nil {
		return err
	}
	return w.Commit()
}

func (d *desk) open() *delta.Snapshot {
	d.Helper()
	s, err := delta.Open(d.Context(), d.spec, &d.settings)
	d.ok(err)
	return s
}

func (d *desk) write(s *delta.Snapshot, mode catalog.WriteMode, options, rows string) error {
	target, err := s.Target(catalog.Operation{Name: "WRITE", Options: settingsIn(options)})
	if err != nil {
		return err
	}
	return d.send(target, mode, s.Schema(), rows)
}

func (d *desk) insert(rows string) { d.Helper(); d.ok(d.write(d.open(), catalog.Append, "", rows)) }

// merge takes changes such as "+1,a" to insert, "-1" to delete the rows with that key, and "1>2,b" to update them.
// It reads only the files that may have the keys.
func (d *desk) merge(s *delta.Snapshot, op catalog.Operation, changes string) error {
	var rows []string
	for change := range strings.FieldsSeq(changes) {
		if row, inserts := strings.CutPrefix(change, "+"); inserts {
			rows = append(rows, row+",NULL,0")
			continue
		}
		key, row, updates := strings.Cut(strings.TrimPrefix(change, "-"), ">")
		k, _ := strconv.ParseInt(key, 10, 64)
		found, err := d.scan(s.WithRowIDs(), reading.Filter{
			Columns: []int{0}, Bounds: []reading.Bound{{Min: types.IntValue(k), Max: types.IntValue(k)}},
			New: func() (reading.Predicate, error) { return keyIs(k), nil },
		})
		if err != nil {
			return err
		}
		for _, old := range found {
			if updates {
				rows = append(rows, row+old[strings.LastIndex(old, ","):]+",1")
			} else {
				rows = append(rows, old+",2")
			}
		}
	}
	op.Name, op.Edits = cmp.Or(op.Name, "MERGE"), true
	target, err := s.Target(op)
	if err != nil {
		return err
	}
	return d.send(target, catalog.Append, slices.Concat(s.Schema(), catalog.EditFields), strings.Join(rows, " "))
}

func (d *desk) edit(changes string) {
	d.Helper()
	d.ok(d.merge(d.open(), catalog.Operation{}, changes))
}

type keyIs int64

func (k keyIs) Select(b *vector.Batch) ([]int32, error) {
	return slices.DeleteFunc(slices.Clone(vector.AllRows(b.Len)), func(row int32) bool { return b.Cols[0].Ints[row] != int64(k) }), nil
}

func (d *desk) scan(s catalog.Snapshot, filters ...reading.Filter) (rows []string, err error) {
	request := reading.Request{Filters: filters, BatchRows: vector.BatchRows, Workers: 1}
	for column := range s.Schema() {
		request.Columns = append(request.Columns, column)
	}
	scan, err := s.Scan(d.Context(), request)
	if err != nil {
		return nil, err
	}
	reader, err := scan.NewReader()
	for more := true; more && err == nil; {
		if _, more, err = reader.Next(); more && err == nil {
			err = reader.Read(func(b *vector.Batch) error {
				for row := range b.Len {
					texts := make([]string, len(b.Cols))
					for i, col := range b.Cols {
						texts[i] = string(spell.AppendResult(nil, col, row, time.UTC))
					}
					rows = append(rows, strings.Join(texts, ","))
				}
				return nil
			})
		}
	}
	slices.Sort(rows)
	return rows, errors.Join(err, scan.Close())
}

func (d *desk) rows() string {
	d.Helper()
	rows, err := d.scan(d.open())
	d.ok(err)
	return strings.Join(rows, " ")
}

func (d *desk) holds(version int64, want string) {
	d.Helper()
	want = strings.Join(slices.Sorted(strings.FieldsSeq(want)), " ")
	if got, at := d.rows(), d.open().Version().ID; got != want || at != version {
		d.Errorf("version %d holds %.300q, want version %d with %.300q", at, got, version, want)
	}
}

func (d *desk) log() *txlog.Log {
	return &txlog.Log{Store: d.spec.Store, Table: d.spec.Path, Settings: &d.settings}
}

func (d *desk) state() *txlog.State {
	d.Helper()
	state, err := d.log().LoadWhole(d.Context(), txlog.Latest, time.UnixMilli(0))
	d.ok(err)
	return state
}

func (d *desk) commit(version int64) []txlog.Action {
	d.Helper()
	commits, err := d.log().CommitsAfter(d.Context(), version-1)
	d.ok(err)
	return commits[0].Actions
}

// plant makes the next version as another program might.
func (d *desk) plant(text string) {
	d.ok(os.WriteFile(d.log().Path(txlog.CommitName(d.open().Version().ID+1)), []byte(text), 0o600))
}

// tree lists all that is in and at the table's folder on disk.
func (d *desk) tree() (paths []string) {
	_ = filepath.WalkDir(d.spec.Path, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// refusesWholly checks that an action fails and leaves no trace.
func (d *desk) refusesWholly(words string, act func() error) {
	d.Helper()
	before := d.tree()
	if d.refuses(act(), words); !slices.Equal(d.tree(), before) {
		d.Errorf("a refusal for %q changed the folder from %q to %q", words, before, d.tree())
	}
}
