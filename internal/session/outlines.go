package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
)

// AddCatalog names the tables of a catalog file, which can be planned with but not read.
func (s *Session) AddCatalog(file io.Reader) error {
	tables, err := catalogfile.Read(file)
	for _, table := range tables {
		s.put(&relation{name: table.Name, temporary: true, table: table.Unreachable})
	}
	return err
}

// Outlines describes the named tables, or with no names all of the session's, or failing those the cluster's.
func (s *Session) Outlines(ctx context.Context, names []string) (tables []catalogfile.Table, err error) {
	st := &Statement{session: s, settings: s.currentSettings()}
	if s.remote != nil {
		if err := st.connect(ctx); err != nil {
			return nil, err
		}
	}
	if len(names) == 0 {
		if names, err = s.allTables(ctx); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		if slices.ContainsFunc(tables, func(t catalogfile.Table) bool { return strings.EqualFold(t.Name, name) }) {
			continue
		}
		table, err := st.openTable(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
		tables = append(tables, catalogfile.Table{Name: name, Unreachable: &catalog.Unreachable{Fields: table.Schema(), Size: table.Bytes()}})
	}
	return tables, nil
}

func (s *Session) allTables(ctx context.Context) (names []string, err error) {
	for _, r := range s.sortedRelations() {
		if r.view == nil && !r.onCluster {
			names = append(names, r.name)
		}
	}
	if len(names) == 0 && s.remote != nil {
		return s.remote.client.Tables(ctx)
	}
	return names, nil
}

// openTable finds a table by a name that is not SQL text, in which a dot may follow a database's name.
func (st *Statement) openTable(ctx context.Context, name string) (catalog.Snapshot, error) {
	tables := st.session.newLookup(ctx, st.Settings())
	if database, table, dotted := strings.Cut(name, "."); dotted && st.session.find(name) == nil {
		return tables.OpenFiles(database, table)
	}
	switch found, ok, err := tables.Lookup(name); {
	case err != nil:
		return nil, err
	case !ok:
		return nil, fmt.Errorf("[TABLE_OR_VIEW_NOT_FOUND] there is no such table%s", diag.Suggest(name, tables.Names()))
	case found.View != nil:
		return nil, errors.New("it is a view, which has no size: name its tables")
	default:
		return found.Table, nil
	}
}

// SaveCatalog writes a catalog file, which appears whole or not at all.
func (s *Session) SaveCatalog(ctx context.Context, path string, tables []catalogfile.Table) error {
	file, err := s.store.Create(ctx, path)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := catalogfile.Write(file, tables); err != nil {
		return err
	}
	return file.Commit()
}
