package session

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
)

// AddCatalog names the tables of a catalog file, which can be planned with but not read.
func (s *Session) AddCatalog(file io.Reader) error {
	tables, err := catalogfile.Read(file)
	for _, table := range tables {
		s.tables.Put(table.Described())
	}
	return err
}

// CatalogEntries describes the named tables, or with no names all of the session's, or failing those the backend's.
func (s *Session) CatalogEntries(ctx context.Context, names []string) (tables []catalogfile.Table, err error) {
	st := &Statement{session: s, settings: s.currentSettings()}
	if err := s.backend.Prepare(ctx, st); err != nil {
		return nil, err
	}
	var wanted []catalog.Identifier
	for _, text := range names {
		name := catalog.Identifier{text}
		if t := s.tables.Find(name, st.Viewpoint()); t == nil || !t.Name.Equal(name) {
			name = catalogfile.ParseName(text)
		}
		wanted = append(wanted, name)
	}
	if len(wanted) == 0 {
		if wanted, err = s.allTables(ctx); err != nil {
			return nil, err
		}
	}
	scope, seen := st.newScope(), map[catalog.Key]bool{}
	for _, name := range wanted {
		if seen[name.Key()] {
			continue
		}
		seen[name.Key()] = true
		table, err := openTable(ctx, scope, name, st.Viewpoint())
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
		tables = append(tables, catalogfile.Table{Name: name, Unreachable: &catalog.Unreachable{Fields: table.Schema(), Size: table.Bytes()}})
	}
	return tables, nil
}

func (s *Session) allTables(ctx context.Context) (names []catalog.Identifier, err error) {
	for _, t := range s.tables.Tables() {
		if t.Kind != catalog.KindView {
			names = append(names, t.Name)
		}
	}
	if len(names) > 0 {
		return names, nil
	}
	return s.backend.Tables(ctx)
}

func openTable(ctx context.Context, scope *catalog.Scope, name catalog.Identifier, from catalog.Viewpoint) (catalog.Snapshot, error) {
	switch table, err := scope.Lookup(ctx, name, from); {
	case err != nil:
		return nil, err
	case table == nil:
		return nil, diag.TableOrViewNotFound.With(diag.Parts(name)).Errorf("there is no such table%s", diag.Suggest(name.String(), catalog.Spellings(scope.Names(ctx, from))))
	case table.Kind == catalog.KindView:
		return nil, errors.New("it is a view, which has no size: name its tables")
	default:
		return scope.Open(ctx, table)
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
