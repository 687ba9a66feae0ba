package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/scratch"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// relation is what a name stands for. It never changes, and has one of table, files, view and fault.
type relation struct {
	name string
	// temporary relations hide others of the same name, as Spark's temporary views do.
	temporary bool
	// created says that CREATE TABLE made the relation, so that INSERT may change it.
	created bool
	// onCluster marks the copy of a view that was made on the cluster.
	onCluster bool
	// partitionColumns counts the last columns of a scratch table, which PARTITIONED BY named.
	partitionColumns int
	// dynamicOverwrite is the table's own option, which comes before the setting.
	dynamicOverwrite *bool
	// declared holds the columns with their lengths and NOT NULL, if the user listed them.
	declared []types.Field

	table catalog.Snapshot
	files *files
	view  *bind.View
	// fault is reported if the name is used.
	fault error
}

type relationKey struct {
	name      string
	temporary bool
}

func keyOf(name string, temporary bool) relationKey {
	return relationKey{strings.ToLower(name), temporary}
}

type relations map[relationKey]*relation

func (rs relations) find(name string) *relation {
	if r := rs[keyOf(name, true)]; r != nil {
		return r
	}
	return rs[keyOf(name, false)]
}

// put adds r, in place of any relation with its name and lifetime.
func (rs relations) put(r *relation) {
	rs.remove(rs[keyOf(r.name, r.temporary)])
	rs[keyOf(r.name, r.temporary)] = r
}

func (rs relations) remove(r *relation) {
	if r != nil {
		delete(rs, keyOf(r.name, r.temporary))
		r.free()
	}
}

func (r *relation) free() {
	if table, ok := r.table.(*scratch.Table); ok {
		table.Drop()
	}
}

// change runs edit while no other goroutine can see the relations.
func (s *Session) change(edit func(relations) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return edit(s.relations)
}

func (s *Session) put(r *relation) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.relations.put(r)
}

func (s *Session) find(name string) *relation {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.relations.find(name)
}

// sortedRelations lists every relation, ordered by name.
func (s *Session) sortedRelations() []*relation {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Values(s.relations), func(a, b *relation) int { return strings.Compare(a.name, b.name) })
}

// Tables lists the names of the tables and views.
func (s *Session) Tables() []string {
	var names []string
	for _, r := range s.sortedRelations() {
		names = append(names, r.name)
	}
	return slices.Compact(names)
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
	s.put(&relation{name: name, temporary: true, files: s.newFiles(where), declared: where.Schema})
}

// AddFolder names each data file and subfolder of some folders as a table, and opens none of them.
// A name that two of them have is an error when it is used.
func (s *Session) AddFolder(ctx context.Context, folders ...string) error {
	paths := map[relationKey]string{}
	for _, folder := range folders {
		if err := s.addFolder(ctx, folder, paths); err != nil {
			return err
		}
	}
	return nil
}

// addFolder adds to paths, which holds the tables of the folders before it.
func (s *Session) addFolder(ctx context.Context, folder string, paths map[relationKey]string) error {
	found, err := source.Discover(ctx, s.store, folder)
	for _, table := range found {
		key := keyOf(table.Name, true)
		if other, taken := paths[key]; taken && storage.Absolute(other) != storage.Absolute(table.Path) {
			s.put(&relation{name: table.Name, temporary: true,
				fault: fmt.Errorf("the table %s could be %s or %s: choose one with --table", table.Name, other, table.Path)})
			continue
		}
		paths[key] = table.Path
		s.AddFiles(table.Name, Files{Path: table.Path})
	}
	return err
}

// AddRows copies the rows that read emits into a table.
func (s *Session) AddRows(name string, fields []types.Field, read func(emit func(*vector.Batch) error) error) error {
	table, err := s.space.Fill(fields, read)
	if err == nil {
		s.put(&relation{name: name, temporary: true, table: table})
	}
	return err
}

// files is a table on storage, opened on first use and again whenever the files or the settings that shape it change.
type files struct {
	spec source.Spec

	mutex  sync.Mutex
	table  *source.Table
	shaped shapingSettings
}

type shapingSettings struct {
	zoneless                                        bool
	timeParser                                      conf.Policy
	zone                                            string
	mergeSchema, caseSensitive, inferPartitionTypes bool
	binaryAsString, ignoreMissing                   bool
}

func (s *Session) newFiles(where Files) *files {
	return &files{spec: source.Spec{
		Store: s.store, Path: where.Path, Format: where.Format, Options: where.Options, Schema: types.Plain(where.Schema), Warn: s.options.Warn,
		// Scans share what the operators leave with the batches in flight and with garbage.
		Memory: s.options.Memory.Limit() / 2,
	}}
}

func (f *files) open(ctx context.Context, settings *conf.Settings) (*source.Table, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	shaping := shapingSettings{
		settings.ZonelessTimestamps, settings.TimeParser,
		settings.Zone.String(), settings.MergeSchema, settings.CaseSensitive, settings.InferPartitionTypes,
		settings.BinaryAsString, settings.IgnoreMissingFiles,
	}
	if f.table != nil && f.shaped == shaping && f.table.Current(ctx) {
		return f.table, nil
	}
	var err error
	f.table, err = source.Open(ctx, f.spec, settings)
	f.shaped = shaping
	return f.table, err
}
