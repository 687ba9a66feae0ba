package delta

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// transaction is one commit under way: what it changes, and what that relies on.
type transaction struct {
	*target
	log *txlog.Log
	// anchor is the file of the base version in the log. If that has gone or changed, the table is another.
	anchor storage.File

	adds    []*txlog.Add
	changes []*txlog.CDC
	// removed has positions in the base's files.
	removed []int
	counts  counts
	// Beside what the base's scans read, an overwrite relies on all the table, or on some partitions.
	readAll        bool
	readPartitions map[string]bool

	// mayBeCommitted is set once the log names the files, or may.
	mayBeCommitted bool
}

func (t *target) beginTransaction(ctx context.Context) (txn *transaction, err error) {
	txn = &transaction{target: t, log: t.next.log}
	if t.base == nil {
		return txn, txn.checkVacant(ctx)
	}
	name := txlog.CommitName(t.base.state.Version)
	if txn.anchor, err = txn.log.Store.Stat(ctx, txn.log.Path(name)); !errors.Is(err, fs.ErrNotExist) {
		return txn, err
	}
	// The version may be only in a checkpoint.
	number := strings.TrimSuffix(name, ".json")
	files, err := txn.log.Store.FilesIn(ctx, txn.log.Path(""), number)
	if err != nil {
		return nil, err
	} else if len(files) == 0 || !strings.HasPrefix(files[0].Below, number) {
		return nil, txn.errReplaced()
	}
	txn.anchor, err = txn.log.Store.Stat(ctx, files[0].Path)
	return txn, err
}

func (t *transaction) errReplaced() error {
	return refusal(t.log, fmt.Errorf("version %d, which this statement builds on, has left its log: the table has been dropped, replaced or cleaned up", t.base.state.Version))
}

func (t *transaction) checkAnchor(ctx context.Context) error {
	if t.base == nil {
		return nil
	}
	now, err := t.log.Store.Stat(ctx, t.anchor.Path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !now.Same(t.anchor) {
		return t.errReplaced()
	}
	return err
}

// checkVacant refuses to start a table among other files. Those beside the folder of a log are from an unfinished start.
func (t *transaction) checkVacant(ctx context.Context) error {
	store, folder := t.log.Store, t.log.Table
	found, err := store.OccupancyOf(ctx, folder)
	if err != nil {
		return err
	}
	if around, err := store.TableLogAround(ctx, folder); err != nil {
		return err
	} else if around != nil && (around.Name != txlog.Folder || storage.Canonical(around.Folder) != storage.Canonical(folder)) {
		return refusal(t.log, fmt.Errorf("%s is %s", around.Folder, around.Kind))
	}
	if found != storage.Occupied {
		return nil
	}
	if begun, err := store.IsFolder(ctx, storage.Join(folder, txlog.Folder)); err != nil {
		return err
	} else if !begun {
		return diag.DeltaLocationNotEmpty.With("", folder).Errorf("%s is not empty, and is no Delta table", folder)
	}
	if _, err = t.log.Load(ctx, txlog.Latest); errors.Is(err, ErrNoTable) {
		return nil
	} else if err != nil {
		return err
	}
	return diag.DeltaProtocolChanged.With("").Errorf("another writer has made a Delta table at %s", folder)
}

// wasDone reports whether the table already has the application's write, or a later one.
func (t *transaction) wasDone(ctx context.Context) (bool, error) {
	if t.progress == nil || t.base == nil {
		return false, nil
	}
	whole, err := t.log.LoadWhole(ctx, t.base.state.Version, time.Now())
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(liveTxns(whole), func(done *txlog.Txn) bool {
		return done.AppID == t.progress.AppID && done.Version >= t.progress.Version
	}), nil
}

// liveTxns returns those that have not expired.
func liveTxns(state *txlog.State) []*txlog.Txn {
	retention, expire := policy.Config(state.Metadata.Configuration).Duration(policy.TxnRetention)
	oldest := time.Now().Add(-retention).UnixMilli()
	return slices.DeleteFunc(slices.Clone(state.Txns), func(txn *txlog.Txn) bool {
		return expire && (txn.LastUpdated == nil || *txn.LastUpdated <= oldest)
	})
}

func (t *transaction) add(file sink.ListedFile, values txlog.PartitionValues) {
	t.adds = append(t.adds, &txlog.Add{
		Path: txlog.EncodePath(file.Name), PartitionValues: values, Size: file.Bytes, ModificationTime: time.Now().UnixMilli(),
		DataChange: true, Stats: file.Statistics,
	})
	t.counts.written, t.counts.addedBytes = t.counts.written+file.Rows, t.counts.addedBytes+file.Bytes
}

func (t *transaction) remove(file int) {
	t.removed = append(t.removed, file)
	t.counts.removedBytes += t.base.state.Files[file].Size
}

// removeWhole is remove for a file whose rows are counted nowhere else.
func (t *transaction) removeWhole(file int) {
	t.remove(file)
	stored, deleted := t.base.version.Rows(file)
	t.counts.deleted, t.counts.deletedUnknown = t.counts.deleted+stored-deleted, t.counts.deletedUnknown || stored < 0
}

func (t *transaction) defines() bool { return t.next != t.base }

// isBlindAppend reports whether the commit would be the same whatever rows the table had.
func (t *transaction) isBlindAppend() bool {
	return len(t.removed) == 0 && !t.readAll && t.readPartitions == nil && (t.base == nil || !t.base.WasRead())
}
