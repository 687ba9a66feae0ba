package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/lake"
	"github.com/tenon-sql/tenon/internal/table/scratch"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Catalog returns the session's own tables and views.
func (s *Session) Catalog() *catalog.Store { return &s.tables }

func (st *Statement) catalogs() catalog.Catalog {
	s := st.session
	chain := catalog.Chain{&s.tables, s.backend.Catalog(st), s.tables.InDefault()}
	if s.unpaired != nil {
		return pairingCatalog{chain, st}
	}
	return chain
}

func (st *Statement) newScope() *catalog.Scope {
	tables := st.catalogs()
	if st.review != nil {
		tables = catalog.Chain{st.review.lost, tables}
	}
	return catalog.NewScope(tables, st.session.TableAtPath, st.Settings())
}

// TableAtPath is the session's catalog.Files.
func (s *Session) TableAtPath(format, path string) *catalog.Table {
	if !source.IsFormat(format) && !lake.IsFormat(format) {
		return nil
	}
	return s.WithFiles(catalog.Table{Storage: catalog.Storage{Format: format, Location: path}})
}

// Files says where a table's files are and how to read them.
type Files struct {
	Path string
	// Format is empty to go by the files themselves, and Schema is nil to infer it.
	Format  string
	Options map[string]string
	Schema  []types.Field
}

// FilesAt describes a table by its path and its options, among which may be "format" and "schema".
func FilesAt(path string, options map[string]string) (files Files, err error) {
	files = Files{Path: path, Options: map[string]string{}}
	for key, value := range options {
		switch strings.ToLower(key) {
		case "format":
			files.Format = strings.ToLower(value)
		case "schema":
			if files.Schema, err = syntax.ParseSchema(value); err != nil {
				return files, fmt.Errorf("schema: %w", err)
			}
		default:
			files.Options[key] = value
		}
	}
	return files, nil
}

// AddFiles names a file, folder or glob as a table, which is opened when it is first used.
func (s *Session) AddFiles(name string, where Files) {
	t := given(name)
	t.Columns, t.Storage = where.Schema, catalog.Storage{Format: where.Format, Location: where.Path, Options: where.Options}
	s.tables.Put(s.WithFiles(t))
}

// given starts the description of a table that a flag or the Go API names. The name dw.stores is that of a table
// in a database, and the table answers to `dw.stores` too.
func given(name string) catalog.Table {
	t := catalog.Table{Name: catalogfile.ParseName(name), Temporary: true, Given: true}
	if len(t.Name) > 1 {
		t.Alias = catalog.Identifier{name}
	}
	return t
}

// AddFolder names each data file and subfolder of some folders as a table, and opens none of them.
// A name that two of them have is an error when it is used.
func (s *Session) AddFolder(ctx context.Context, folders ...string) error {
	paths := map[catalog.Key]string{}
	for _, folder := range folders {
		if err := s.addFolder(ctx, folder, paths); err != nil {
			return err
		}
	}
	return nil
}

// addFolder adds to paths, which holds the tables of the folders before it.
func (s *Session) addFolder(ctx context.Context, folder string, paths map[catalog.Key]string) error {
	found, err := source.Discover(ctx, s.store, folder)
	for _, table := range found {
		name := catalog.Identifier{table.Name}
		if other, taken := paths[name.Key()]; taken && storage.Absolute(other) != storage.Absolute(table.Path) {
			s.tables.Put(&catalog.Table{Name: name, Kind: catalog.KindExternal, Temporary: true, Given: true,
				Fault: fmt.Errorf("the table %s could be %s or %s: choose one with --table", table.Name, other, table.Path)})
			continue
		}
		paths[name.Key()] = table.Path
		s.tables.Put(s.WithFiles(catalog.Table{Name: name, Temporary: true, Given: true, Storage: catalog.Storage{Location: table.Path}}))
	}
	return err
}

// AddRows copies the rows that read emits into a table.
func (s *Session) AddRows(ctx context.Context, name string, fields []types.Field, read func(emit func(*vector.Batch) error) error) error {
	rows, err := s.space.NewTable(fields, read)
	if err != nil {
		return err
	}
	t := given(name)
	t.Kind, t.Source = catalog.KindManaged, rows
	s.tables.Put(&t)
	return nil
}

// WithFiles completes a description, as that of the files at its location.
func (s *Session) WithFiles(t catalog.Table) *catalog.Table {
	t.Kind, t.Source = catalog.KindExternal, lake.NewSource(source.Spec{
		Store: s.store, Path: t.Location, Format: t.Format, Options: t.Options, Schema: types.Plain(t.Columns), Warn: s.options.Warn,
		Memory: s.scanMemory(),
	})
	return s.allowForGuesses(&t)
}

// WithNoRows completes a description, as that of an empty table.
func (s *Session) WithNoRows(t catalog.Table) *catalog.Table {
	t.Kind, t.Source = catalog.KindManaged, scratch.Empty(t.Columns)
	return &t
}
