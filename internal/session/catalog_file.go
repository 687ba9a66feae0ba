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
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// AddCatalog names the tables of a catalog file, which can be planned with but not read.
func (s *Session) AddCatalog(file io.Reader) error {
	tables, err := catalogfile.Read(file, s.Warn)
	for _, table := range tables {
		s.tables.Put(catalogfile.Described(table))
	}
	s.described = append(s.described, tables...)
	return err
}

// emptyStatement stands for one that starts now, in work that no SQL asks for.
func (s *Session) emptyStatement() *Statement {
	return &Statement{session: s, settings: s.currentSettings(), variables: s.currentVariables()}
}

// CatalogEntries describes the named tables, and those of the named databases. With no names it describes all
// that the session was given or has in its warehouse, or failing those the backend's.
func (s *Session) CatalogEntries(ctx context.Context, names []string) (tables []*catalog.Unreachable, err error) {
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
		entry, err := st.catalogEntry(ctx, scope, name)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
		entry.Name, tables = name, append(tables, entry)
	}
	return tables, nil
}

// tablesCalled reads the arguments of CatalogEntries. A table of the warehouse is named with its database.
func (st *Statement) tablesCalled(ctx context.Context, scope *catalog.Scope, texts []string) (names []catalog.Identifier, err error) {
	if len(texts) == 0 {
		return st.tablesOf(ctx, "")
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
// Failing those it lists the backend's.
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
	if names == nil && err == nil {
		return st.session.backend.Tables(ctx, only)
	}
	return names, err
}

func (st *Statement) catalogEntry(ctx context.Context, scope *catalog.Scope, name catalog.Identifier) (*catalog.Unreachable, error) {
	from := st.Viewpoint()
	table, err := scope.Lookup(ctx, name, from)
	switch {
	case err != nil:
		return nil, err
	case table == nil:
		return nil, diag.TableOrViewNotFound.With(diag.Parts(name)).Errorf("there is no such table%s", diag.Suggest(name.String(), catalog.Spellings(scope.Names(ctx, from))))
	case table.Kind == catalog.KindView:
		return nil, errors.New("it is a view, which has no size: name its tables")
	}
	if surveyor, ok := table.Source.(catalog.Surveyor); ok {
		return surveyor.Survey(ctx, st.Settings())
	}
	rows, err := scope.Open(ctx, table)
	if err != nil {
		return nil, err
	} else if described, ok := rows.(*catalog.Unreachable); ok {
		return described, nil
	}
	return outline(ctx, table, rows)
}

// outline describes a table that has rows as one that has none.
func outline(ctx context.Context, t *catalog.Table, rows catalog.Snapshot) (_ *catalog.Unreachable, err error) {
	described := &catalog.Unreachable{Name: t.Name, Columns: types.Plain(rows.Schema())}
	if logged, ok := rows.(catalog.Logged); ok {
		described.Columns = logged.Definition().Columns
	} else if t.ID != "" {
		described.Columns, described.PartitionedBy, described.Bucketing, described.Analysis = t.Columns, t.PartitionColumns, t.Buckets, t.Analysis
	}
	if described.Parts, err = partsOf(ctx, rows); err != nil {
		return nil, err
	}
	described.FileBytes = rows.Bytes()
	if _, known := described.KnownRows(); !known {
		if count, err := rows.Rows(ctx); err == nil { // Spark plans a table whose files are broken
			described.Guess = &catalog.Guess{Rows: count}
		}
	}
	return described, ctx.Err()
}

func partsOf(ctx context.Context, rows catalog.Snapshot) ([]catalog.Part, error) {
	if table, ok := rows.(catalog.Weighed); ok {
		return table.Parts(ctx)
	}
	return nil, nil
}

// SaveCatalog writes a catalog file, which appears whole or not at all.
func (s *Session) SaveCatalog(ctx context.Context, path string, tables []*catalog.Unreachable) error {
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
