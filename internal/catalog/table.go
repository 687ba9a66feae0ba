package catalog

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Kind says where a table's rows are.
type Kind uint8

const (
	// KindManaged has rows that go when the table does.
	KindManaged Kind = iota
	// KindExternal has the rows of the files at its Location.
	KindExternal
	// KindView has the rows of a query.
	KindView
	// KindUnreachable has only a description and sizes: it is in a catalog file, or on a cluster.
	KindUnreachable
)

// Table describes a table or a view. It never changes once a catalog has it: a change puts an edited copy in its place.
type Table struct {
	// Name has the database and the table's own for one of a warehouse. It is nil for the files of format.`path`.
	Name Identifier
	// Alias, unless it is nil, also finds the table in a Store, where no other has that name.
	Alias Identifier
	Kind  Kind
	// Temporary tables are in the session's Store, and hide those of the warehouse.
	Temporary bool
	// Given says that a flag or the Go API made the temporary table. It stands in for a lasting one, so stored views
	// see it, and its name matches in any letter case.
	Given bool
	// Columns are as they were declared, with their lengths and NOT NULL, or nil if the rows decide them.
	Columns []types.Field
	// PartitionColumns counts the last of Columns, which PARTITIONED BY named.
	PartitionColumns int
	Storage
	Stored

	// A view has a View, and any other kind has a Source.
	View   *View
	Source Source
	// Fault, if it is set, stands in for both, and is the error of a statement that uses the name.
	Fault error
}

// ErrGiven is in the refusal of a statement that would change a given table. It follows the table's name.
var ErrGiven = errors.New("was given from outside SQL, and no statement changes such a table")

// Stored is what a warehouse keeps about a table beyond its columns and storage.
type Stored struct {
	// ID stays through renames and changes, and tells the table from a later one of its name.
	// Revision counts the changes. The warehouse sets both.
	ID       string
	Revision int64
	// Partitions are ordered by their values, as text.
	Partitions     []Partition
	Buckets        *Buckets
	Comment, Owner string
	Properties     map[string]string
	Created        time.Time
	Analysis       *Analysis
	// Collation is the DEFAULT COLLATION of a table's new columns or of the strings that a view's query makes, or zero.
	Collation types.Collation
	// Hive says that the table was made with STORED AS, and not with USING.
	Hive bool
	// OrderVaries says that another run of the writes might have left the rows in another order.
	OrderVaries bool
	// LocationGuessed says that a relative LOCATION was taken for files in the working folder, which Spark would not touch.
	LocationGuessed bool
}

const (
	// ClusteringProperty holds the columns of CLUSTER BY as Spark spells them: [["a"],["b","c"]].
	ClusteringProperty = "clusteringColumns"
	// CommentProperty is how ALTER names the Comment. It is never among the Properties.
	CommentProperty = "comment"
)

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

// IsLastingTable reports whether t is what CREATE TABLE makes. Spark counts all else as views.
func (t *Table) IsLastingTable() bool { return !t.Temporary && t.Kind != KindView }

// KeepsLog reports whether the format is Delta or Iceberg. A warehouse has neither the columns nor the properties of such a table.
func (s Storage) KeepsLog() bool { return s.Format == Delta || s.Format == Iceberg }

// PartitionFields returns the columns that PARTITIONED BY named.
func (t *Table) PartitionFields() []types.Field { return t.Columns[len(t.Columns)-t.PartitionColumns:] }

// DataFields returns the columns that the files hold.
func (t *Table) DataFields() []types.Field { return t.Columns[:len(t.Columns)-t.PartitionColumns] }

// FolderOf returns where the files of one of the table's partitions are.
func (t *Table) FolderOf(p Partition) string { return cmp.Or(p.Location, t.Location+"/"+p.Folder) }

// Drop frees the rows that a temporary table holds.
func (t *Table) Drop() {
	if owned, ok := t.Source.(Owner); ok {
		owned.Drop()
	}
}
