// Package sourcetest reads whole tables, for the tests of readers and writers.
package sourcetest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const workers = 3

// Table is all that reading some files gave.
type Table struct {
	Fields   []types.Field
	Rows     *vector.Batch
	Warnings string
	// LargestBatch is the most bytes that a batch had.
	LargestBatch int64
}

// Read reads every column in UTC, on several goroutines. Text files are cut into chunks in proportion to batchRows.
func Read(ctx context.Context, spec source.Spec, batchRows int) (Table, error) {
	return read(ctx, spec, func(schema []types.Field) reading.Request {
		request := reading.Request{BatchRows: batchRows}
		for column := range schema {
			request.Columns = append(request.Columns, column)
		}
		return request
	})
}

// Scan is Read for the columns and filters of a request.
func Scan(ctx context.Context, spec source.Spec, request reading.Request) (Table, error) {
	return read(ctx, spec, func([]types.Field) reading.Request { return request })
}

func read(ctx context.Context, spec source.Spec, ask func(schema []types.Field) reading.Request) (read Table, err error) {
	settings := conf.Default()
	settings.Zone = time.UTC
	spec.Store, spec.Warn = cmp.Or(spec.Store, &storage.Store{}), func(message string) { read.Warnings += message + "\n" }
	table, err := source.Open(ctx, spec, &settings)
	if err != nil {
		return read, err
	}
	request := ask(table.Schema())
	request.Workers = workers
	for _, column := range request.Columns {
		read.Fields = append(read.Fields, table.Schema()[column])
	}
	scan, err := table.Scan(ctx, request)
	if err != nil {
		return read, err
	}
	read.Rows = vector.NewBatch(types.Of(read.Fields))
	err = errors.Join(read.fill(scan), scan.Close())
	return read, err
}

// fill adds the rows of a scan in order.
func (t *Table) fill(scan reading.Scan) error {
	into := t.Rows
	var group errgroup.Group
	var mutex sync.Mutex
	splits := map[int]*vector.Batch{}
	for range workers {
		reader, err := scan.NewReader()
		group.Go(func() error {
			for err == nil {
				split, ok, failed := reader.Next()
				if failed != nil || !ok {
					return failed
				}
				rows := vector.NewBatch(into.Types())
				var largest int64
				err = reader.Read(func(b *vector.Batch) error {
					rows.Append(b)
					largest = max(largest, b.Bytes())
					return nil
				})
				mutex.Lock()
				splits[split], t.LargestBatch = rows, max(t.LargestBatch, largest)
				mutex.Unlock()
			}
			return err
		})
	}
	err := group.Wait()
	for _, split := range slices.Sorted(maps.Keys(splits)) {
		into.Append(splits[split])
	}
	return err
}

// String spells the columns on one line and then each row, with bars between values.
func (t Table) String() string {
	var text []byte
	for _, f := range t.Fields {
		text = append(text, f.Name+" "+f.Type.String()+"|"...)
	}
	for row := range t.Rows.Len {
		text[len(text)-1] = '\n'
		for _, col := range t.Rows.Cols {
			text = append(spell.AppendResult(text, col, row, time.UTC), '|')
		}
	}
	return strings.TrimSuffix(string(text), "|")
}

// Case is a table's files and what reading them must give.
type Case struct {
	Name string
	// Files has each file's content by name, and Text is short for one file.
	Files map[string]string
	Text  string
	// Options are keys and values in turn.
	Options []string
	Schema  string
	// Want is the Table as a string. Warning and Error are parts of messages; without them there must be none.
	Want, Warning, Error string
}

// Check runs each case with the usual batches and with the smallest. File is the name that Text gets.
func Check(t *testing.T, file string, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			spec := c.write(t, file)
			for _, batchRows := range []int{vector.BatchRows, 1} {
				got, err := Read(t.Context(), spec, batchRows)
				switch {
				case c.Error != "" && (err == nil || !strings.Contains(err.Error(), c.Error)):
					t.Fatalf("got error %v, want one with %q", err, c.Error)
				case c.Error != "":
				case err != nil:
					t.Fatal(err)
				case got.String() != c.Want:
					t.Fatalf("got\n%s\nwant\n%s", got, c.Want)
				case !strings.Contains(got.Warnings, c.Warning) || c.Warning == "" && got.Warnings != "":
					t.Fatalf("got warnings %q, want %q", got.Warnings, c.Warning)
				}
			}
		})
	}
}

func (c Case) write(t *testing.T, file string) source.Spec {
	spec := source.Spec{Path: t.TempDir(), Options: map[string]string{}}
	if c.Files == nil {
		c.Files = map[string]string{file: c.Text}
	}
	for name, content := range c.Files {
		path := filepath.Join(spec.Path, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for option := range slices.Chunk(c.Options, 2) {
		spec.Options[option[0]] = option[1]
	}
	if c.Schema != "" {
		spec.Schema = Schema(t, c.Schema)
	}
	return spec
}

// Schema parses columns as SQL declares them.
func Schema(t testing.TB, columns string) []types.Field {
	fields, err := syntax.ParseSchema(columns)
	if err != nil {
		t.Fatal(err)
	}
	return fields
}
