package catalog

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Scope is a catalog as one statement sees it: a name keeps its meaning, and a table its rows.
type Scope struct {
	catalog  Catalog
	files    Files
	settings *conf.Settings

	named  map[mention]*Table
	stored map[string]*Table
	paths  map[[2]string]*Table
	opened map[*Table]Snapshot
	// versions has each table with a log that has been opened, and each of its earlier versions.
	versions map[visit]Logged
	// barred has the error for each table that the rest of the statement may not open.
	barred map[*Table]error
}

// mention is a name where it is written.
type mention struct {
	name string
	from Viewpoint
}

// visit is a table with a log, at its latest version unless it travels.
type visit struct {
	format, key string
	travels     bool
	version     string
	micros      int64
}

// Files describes the files of format.`path`, or returns nil if there is no such format.
type Files func(format, path string) *Table

// NewScope returns a scope that opens tables under a statement's settings. With nil for files, no name is a path.
func NewScope(catalog Catalog, files Files, settings *conf.Settings) *Scope {
	return &Scope{catalog, files, settings, map[mention]*Table{}, map[string]*Table{}, map[[2]string]*Table{}, map[*Table]Snapshot{}, map[visit]Logged{}, map[*Table]error{}}
}

// Lookup returns what a name stands for, or nil. As in Spark, a name of two parts that the catalog lacks is
// a format and a path.
func (s *Scope) Lookup(ctx context.Context, name Identifier, from Viewpoint) (table *Table, err error) {
	key := mention{from.Fold(name...).String(), from}
	table, asked := s.named[key]
	if !asked {
		if table, err = s.catalog.Lookup(ctx, name, from); err != nil {
			return nil, err
		}
		if table != nil && table.ID != "" { // t and default.t are one table, at one revision
			table = cmp.Or(s.stored[table.ID], table)
			s.stored[table.ID] = table
		}
		s.named[key] = table
	}
	if table != nil {
		return table, table.Fault
	}
	if len(name) != 2 || s.files == nil {
		return nil, nil
	}
	at := [2]string{strings.ToLower(name[0]), name[1]} // letter case counts in a path
	if s.paths[at] == nil {
		s.paths[at] = s.files(at[0], at[1])
	}
	return s.paths[at], nil
}

// Names lists names for suggestions.
func (s *Scope) Names(ctx context.Context, from Viewpoint) []Identifier {
	return s.catalog.Names(ctx, from)
}

// Open returns the rows that a table, which is not a view, had when the statement first asked.
func (s *Scope) Open(ctx context.Context, table *Table) (snapshot Snapshot, err error) {
	if err := s.barred[table]; err != nil {
		return nil, err
	}
	if snapshot = s.opened[table]; snapshot == nil {
		if snapshot, err = table.Source.Open(ctx, s.settings); err != nil {
			return nil, err
		}
		snapshot = s.firstSeen(snapshot)
		s.opened[table] = snapshot
	}
	return snapshot, nil
}

// firstSeen gives all the names of a table with a log the version that the first of them found.
func (s *Scope) firstSeen(snapshot Snapshot) Snapshot {
	latest, ok := snapshot.(Logged)
	if !ok || latest.Version().Past {
		return snapshot
	}
	key := visit{format: latest.Version().Format, key: latest.Version().Key}
	if s.versions[key] == nil {
		s.versions[key] = latest
	}
	return s.versions[key]
}

// OpenAsOf returns an earlier version of a table, which it opens once.
func (s *Scope) OpenAsOf(ctx context.Context, latest Logged, when AsOf) (past Logged, err error) {
	if latest.Version().Past {
		return nil, diag.DeltaTimeTravelTwice.With().Errorf("the table's version is picked twice: give one of AS OF, an option, and @ in the path")
	}
	key := visit{latest.Version().Format, latest.Version().Key, true, when.Version, when.Time.UnixMicro()}
	if past = s.versions[key]; past == nil {
		if past, err = latest.AsOf(ctx, when); err != nil {
			return nil, err
		}
		s.versions[key] = past
	}
	return past, nil
}

// Opened yields the tables that the statement has opened, in no order.
func (s *Scope) Opened() iter.Seq[*Table] { return maps.Keys(s.opened) }

// Bar makes Open fail for a table from now on.
func (s *Scope) Bar(table *Table, why error) { s.barred[table] = why }
