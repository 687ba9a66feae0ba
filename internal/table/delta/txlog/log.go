package txlog

import (
	"context"
	"errors"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Latest stands for the newest version.
const Latest int64 = -1

// ErrNoTable says that a folder has no log, or one without a version.
var ErrNoTable = errors.New("there is no Delta table")

// Log is that of one table. It remembers nothing, so its methods may be called from several goroutines.
type Log struct {
	Store *storage.Store
	// Table is the table's folder, which is absolute.
	Table    string
	Settings *conf.Settings
}

// State is a table at one version.
type State struct {
	Version  int64
	Protocol Protocol
	Metadata Metadata
	// Files are in the order in which they were added.
	Files []*Add
	// Checkpoint is the version of the one from which the state was built, or -1.
	Checkpoint int64

	// Only LoadWhole gives these. Domains has none that was removed.
	Tombstones []*Remove
	Txns       []*Txn
	Domains    []*DomainMetadata
}

// Commit is the actions that made a version.
type Commit struct {
	Version int64
	// Modified is the time of its file.
	Modified time.Time
	Actions  []Action
}

// Load returns what a reader needs of a version, which may be Latest. It refuses a protocol that Tenon cannot read.
func (l *Log) Load(ctx context.Context, version int64) (*State, error) {
	return nil, errors.ErrUnsupported
}

// LoadWhole is Load with all that a checkpoint holds. It keeps the tombstones of files that were removed after a time.
func (l *Log) LoadWhole(ctx context.Context, version int64, removedAfter time.Time) (*State, error) {
	return nil, errors.ErrUnsupported
}

// CommitsAfter returns all that follow a version, in order. A gap is an error.
func (l *Log) CommitsAfter(ctx context.Context, version int64) ([]Commit, error) {
	return nil, errors.ErrUnsupported
}
