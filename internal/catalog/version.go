package catalog

import (
	"context"
	"time"

	"github.com/tenon-sql/tenon/internal/data/reading"
)

// The formats of tables whose logs say which files are theirs.
const (
	Delta   = "delta"
	Iceberg = "iceberg"
)

// Version names one state of a table that keeps a log.
type Version struct {
	// Format is Delta or Iceberg.
	Format string
	// Location is the table's folder, or the metadata file by which it was named.
	Location string
	// ID is Delta's version or Iceberg's snapshot ID. It is -1 for an Iceberg table without a snapshot.
	ID int64
	// Key is the same for all the spellings of Location.
	Key string
	// Past says that time travel picked the version.
	Past bool
}

// AsOf is the clause of time travel. One of its fields is set.
type AsOf struct {
	// Version is an ID, or one of Iceberg's branches or tags.
	Version string
	Time    time.Time
}

// Skipping is a version of a table whose log tells enough of each file to leave some unread.
type Skipping interface {
	Snapshot
	Version() Version
	// Files counts those that the snapshot has, and those of the version that Keep has left out of it.
	Files() (kept, skipped int)
	// StoredRows counts the rows of its files, deleted ones too. It is 0 unless the log has a count for each.
	StoredRows() int64
	// Keep returns the snapshot of the files that may hold a row which passes the filters.
	Keep(ctx context.Context, filters ...reading.Filter) (Skipping, error)
}

// Logged is a whole version of a table, from which its others can be reached.
type Logged interface {
	Skipping
	Definition() Definition
	AsOf(ctx context.Context, when AsOf) (Logged, error)
	// History returns the rows of DESCRIBE HISTORY, the latest first. A negative limit is none.
	History(ctx context.Context, limit int) (Snapshot, error)
}
