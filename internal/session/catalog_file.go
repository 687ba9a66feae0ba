package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// AddCatalog names the tables of a catalog file, which can be planned with but not read.
func (s *Session) AddCatalog(file io.Reader) error {
	tables, err := catalogfile.Read(file)
	for _, table := range tables {
		s.tables.Put(table.Described())
	}
	return err
}

// emptyStatement stands for one that starts now, in work that no SQL asks for.
func (s *Session) emptyStatement() *Statement {
	return &Statement{session: s, settings: s.currentSettings(), variables: s.currentVariables()}
}

// CatalogEntries describes the named tables, and those of the named databases. With no names it describes all
// that the session was given or has in its warehouse, or failing those the backend's.
func (s *Session) CatalogEntries(ctx context.Context, names []string) (tables []catalogfile.Table, err error) {
	st := s.emptyStatement()
	if err := s.backend.Prepare(ctx, st); err != nil {
		return nil, err
	}
	scope, seen := st.newScope(), map[catalog.Key]bool{}
	wanted, err := st.tablesCalled(ctx, scope, names)
	if err != nil {
		return nil, err
	}
	for _, name := range wanted {
		if seen[name.Key()] {
			continue
		}
		seen[name.Key()] = true
		table, err := openTable(ctx, scope, name, st.Viewpoint())
		var size int64
		if err == nil {
			size, err = sizeToSave(ctx, table)
		}
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
		tables = append(tables, catalogfile.Table{Name: name, Unreachable: &catalog.Unreachable{Fields: table.Schema(), Size: size}})
	}
	return tables, nil
}

// tablesCalled reads the arguments of CatalogEntries. A table of the warehouse is named with its database.
func (st *Statement) tablesCalled(ctx context.Context, scope *catalog.Scope, texts []string) (names []catalog.Identifier, err error) {
	if len(texts) == 0 {
		if names, err = st.tablesOf(ctx, ""); names == nil && err == nil {
			return st.session.backend.Tables(ctx)
		}
		return names, err
	}
	for _, text := range texts {
		name := catalog.Identifier{text}
		if t := st.session.tables.Find(name, st.Viewpoint()); t == nil || !t.Name.Equal(name) {
			name = catalogfile.ParseName(text)
		}
		meant := []catalog.Identifier{name}
		if t, err := scope.Lookup(ctx, name, st.Viewpoint()); t != nil && !t.Temporary && t.Name != nil {
			meant[0] = t.Name
		} else if t == nil && err == nil && len(name) == 1 {
			if inDatabase, err := st.tablesOf(ctx, name[0]); err != nil {
				return nil, err
			} else if inDatabase != nil {
				meant = inDatabase
			}
		}
		names = append(names, meant...)
	}
	return names, nil
}

// tablesOf lists the session's and the warehouse's tables, but not their views, in one database or with none in all.
func (st *Statement) tablesOf(ctx context.Context, only string) (names []catalog.Identifier, err error) {
	for _, t := range st.session.tables.Tables() {
		if t.Kind != catalog.KindView && (only == "" || len(t.Name) == 2 && strings.EqualFold(t.Name[0], only)) {
			names = append(names, t.Name)
		}
	}
	err = st.warehouse().Read(ctx, func(c warehouse.Contents) error {
		databases, err := c.Databases()
		for _, database := range databases {
			if only != "" && !strings.EqualFold(database, only) {
				continue
			}
			tables, err := c.Descriptions(database)
			if err != nil {
				return err
			}
			for _, t := range tables {
				if t.Kind != catalog.KindView {
					names = append(names, t.Name)
				}
			}
		}
		return err
	})
	return names, err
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

// sizeToSave is the size that ANALYZE stored, as Spark plans with that, or else that of all the files.
func sizeToSave(ctx context.Context, table catalog.Snapshot) (_ int64, err error) {
	if sized, ok := table.(catalog.Sized); ok && sized.Size().Basis == catalog.SizeAnalyzed {
		return sized.Size().Bytes, nil
	}
	if partitioned, ok := table.(catalog.Partitioned); ok {
		if table, err = partitioned.Pick(ctx); err != nil {
			return 0, err
		}
	}
	return table.Bytes(), nil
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
