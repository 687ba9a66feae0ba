package iceberg_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/iceberg"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func open(t testing.TB, spec source.Spec) (*iceberg.Snapshot, error) {
	settings := conf.Default()
	settings.Zone, spec.Store = time.UTC, cmp.Or(spec.Store, &storage.Store{})
	return iceberg.Open(t.Context(), spec, &settings)
}

func (b *builder) open() *iceberg.Snapshot {
	b.t.Helper()
	snapshot, err := open(b.t, source.Spec{Path: b.save()})
	must(b.t, err)
	return snapshot
}

// scan returns sorted rows, with bars between values. Without any columns it reads them all.
func scan(t testing.TB, snapshot catalog.Snapshot, columns ...int) (rows []string, err error) {
	if columns == nil {
		for column := range snapshot.Schema() {
			columns = append(columns, column)
		}
	}
	s, err := snapshot.Scan(t.Context(), reading.Request{Columns: columns, BatchRows: vector.BatchRows, Workers: 1})
	if err != nil {
		return nil, err
	}
	defer func() { must(t, s.Close()) }()
	reader, err := s.NewReader()
	for more := true; more && err == nil; {
		if _, more, err = reader.Next(); more {
			err = reader.Read(func(b *vector.Batch) error {
				rows = append(rows, spellRows(b)...)
				return nil
			})
		}
	}
	slices.Sort(rows)
	return rows, err
}

func spellRows(b *vector.Batch) (rows []string) {
	for row := range b.Len {
		var text []byte
		for _, column := range b.Cols {
			text = append(spell.AppendResult(text, column, row, time.UTC), '|')
		}
		rows = append(rows, string(text[:len(text)-1]))
	}
	return rows
}

// expectRows takes the sorted rows with spaces between them.
func expectRows(t *testing.T, snapshot catalog.Snapshot, want string) {
	t.Helper()
	rows, err := scan(t, snapshot)
	if must(t, err); strings.Join(rows, " ") != want {
		t.Errorf("got the rows %s, want %s", strings.Join(rows, " "), want)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// readAll opens and scans a table.
func readAll(t *testing.T, spec source.Spec) ([]string, error) {
	snapshot, err := open(t, spec)
	if err != nil {
		return nil, err
	}
	return scan(t, snapshot)
}
