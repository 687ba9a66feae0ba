package catalog

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Kind says where a table's rows are.
type Kind uint8

const (
	// KindManaged has rows that the catalog owns, and that go when the table does.
	KindManaged Kind = iota
	// KindExternal has the rows of the files at its Location.
	KindExternal
	// KindView has the rows of a query.
	KindView
	// KindUnreachable has only columns and a size: it is in a catalog file, or on a cluster.
	KindUnreachable
)

// Table describes a table or a view. It never changes once a catalog has it, though its rows may.
type Table struct {
	// Name is nil for the files of format.`path`.
	Name Identifier
	// Alias, unless it is nil, also finds the table in a Store, where no other has that name.
	Alias Identifier
	Kind  Kind
	// Temporary tables hide others of the same name, as Spark's temporary views do.
	Temporary bool
	// Columns are as they were declared, with their lengths and NOT NULL, or nil if the rows decide them.
	Columns []types.Field
	// PartitionColumns counts the last of Columns, which PARTITIONED BY named.
	PartitionColumns int
	Storage

	// A view has a View, and any other kind has a Source.
	View   *View
	Source Source
	// Fault, if it is set, stands in for both, and is the error of a statement that uses the name.
	Fault error
}

// Storage says where a table's files are and how they are read and written.
type Storage struct {
	// Format is empty to go by the files themselves.
	Format string
	// Location is a file, a folder or a glob.
	Location string
	// Options carry Spark's names.
	Options map[string]string
}

// Source opens a table as it is now. It may be called from several goroutines.
type Source interface {
	Open(ctx context.Context, settings *conf.Settings) (Snapshot, error)
}

// Fixed is the Source of a table that has only one snapshot.
type Fixed struct{ Snapshot Snapshot }

// Open implements Source.
func (f Fixed) Open(context.Context, *conf.Settings) (Snapshot, error) { return f.Snapshot, nil }

// View is a stored query. It is bound again at each use, so it follows the tables that it names.
type View struct {
	Query *syntax.Query
	// Settings are those that the view was made under, which give its query its meaning for good.
	Settings conf.Settings
	// QueryColumns names the query's columns when the view was made, and Columns the view's own.
	QueryColumns, Columns []string
	// Comments has the COMMENT of each column, if the view lists them.
	Comments []types.Metadata
}

// IsLastingTable reports whether t is what CREATE TABLE makes. Spark counts all else as views.
func (t *Table) IsLastingTable() bool { return !t.Temporary && t.Kind != KindView }

// Drop frees the rows that the table owns.
func (t *Table) Drop() {
	if owned, ok := t.Source.(Writable); ok {
		owned.Drop()
	}
}
