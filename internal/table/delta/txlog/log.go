package txlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	return l.load(ctx, version, nil)
}

// LoadWhole is Load with all that a checkpoint holds. It keeps the tombstones of files that were removed after a time.
func (l *Log) LoadWhole(ctx context.Context, version int64, removedAfter time.Time) (*State, error) {
	return l.load(ctx, version, &removedAfter)
}

func (l *Log) load(ctx context.Context, version int64, removedAfter *time.Time) (*State, error) {
	var damage error
	for start, err := range l.starts(ctx, version) {
		if err != nil {
			return nil, cmp.Or(damage, err)
		}
		r := newReplay(l, removedAfter)
		if err := r.readCheckpoint(ctx, start.checkpoint); err != nil {
			damage = cmp.Or(damage, err) // the commits that it sums up may still be there
			continue
		}
		commits, err := l.commitFiles(ctx, start.listing, start.checkpoint.version+1, start.version)
		if err == nil {
			err = readCommits(ctx, commits, r.applyCommit)
		}
		if err != nil {
			return nil, cmp.Or(damage, err)
		}
		return r.finish(start.version, start.checkpoint.version)
	}
	return nil, damage
}

// CommitsAfter returns all that follow a version, in order. A gap is an error.
func (l *Log) CommitsAfter(ctx context.Context, version int64) (commits []Commit, err error) {
	listed, err := l.list(ctx, version+1)
	if err != nil {
		return nil, err
	}
	files, err := l.commitFiles(ctx, listed, version+1, listed.latest)
	if err != nil {
		return nil, err
	}
	err = readCommits(ctx, files, func(commit Commit) error {
		commits = append(commits, commit)
		return nil
	})
	return commits, err
}

// Refusal says that the table cannot be read, and why.
func (l *Log) Refusal(cause error) error {
	return fmt.Errorf("cannot read the Delta table %s: %w", l.Table, cause)
}
