package delta

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// checkAgainst refuses to commit after another writer's commit, unless the transaction would have done the same had it begun there.
func (t *transaction) checkAgainst(ctx context.Context, winner txlog.Commit) error {
	who := fmt.Sprintf("%s in version %d", cmp.Or(infoOf(winner).Operation, "a commit"), winner.Version)
	conflict := func(class diag.Condition, did string) error {
		return class.Errorf("another writer's %s of %s %s, so nothing was written: run the statement again", who, t.log.Table, did)
	}
	has := func(test func(txlog.Action) bool) bool { return slices.ContainsFunc(winner.Actions, test) }
	switch {
	case t.base == nil:
		return conflict(diag.DeltaProtocolChanged.With(who), "made the table")
	case has(func(a txlog.Action) bool { return a.Protocol != nil }):
		return conflict(diag.DeltaProtocolChanged.With(who), "changed its protocol")
	case has(func(a txlog.Action) bool { return a.Metadata != nil }):
		return conflict(diag.DeltaMetadataChanged.With(who), "changed its columns or properties")
	case t.progress != nil && has(func(a txlog.Action) bool { return a.Txn != nil && a.Txn.AppID == t.progress.AppID }):
		return conflict(diag.DeltaConcurrentTransaction.With(who), "had the same txnAppId")
	case t.isBlindAppend():
		return nil
	}
	if read, err := t.reliesOn(ctx, addedBy(winner)); err != nil {
		return err
	} else if read {
		return conflict(diag.DeltaConcurrentAppend.With(who), "added rows that this statement should have read")
	}
	removed, twice, err := t.removedBy(winner)
	if err != nil {
		return err
	}
	if read, err := t.reliesOn(ctx, removed); err != nil {
		return err
	} else if read {
		return conflict(diag.DeltaConcurrentDeleteRead.With(who), "removed a file that this statement read")
	} else if twice {
		return conflict(diag.DeltaConcurrentDeleteDelete.With(who), "removed a file that this statement removes")
	}
	return nil
}

// addedBy leaves out the files whose rows only moved, since the removal of their old files is checked.
func addedBy(winner txlog.Commit) (adds []*txlog.Add) {
	for _, action := range winner.Actions {
		if action.Add != nil && action.Add.DataChange {
			adds = append(adds, action.Add)
		}
	}
	return adds
}

// removedBy returns the files of the base that a commit removes, and reports whether the transaction removes one of them too.
func (t *transaction) removedBy(winner txlog.Commit) (files []*txlog.Add, twice bool, err error) {
	paths := map[string]bool{}
	for _, action := range winner.Actions {
		if action.Remove != nil {
			path, err := t.log.Resolve(action.Remove.Path)
			if err != nil {
				return nil, false, t.log.Refusal(err)
			}
			paths[path] = true
		}
	}
	for file := 0; file < len(t.base.state.Files) && len(paths) > 0; file++ {
		if paths[t.base.version.Files[file].Path] {
			_, ours := slices.BinarySearch(t.removed, file)
			files, twice = append(files, t.base.state.Files[file]), twice || ours
		}
	}
	return files, twice, nil
}

// reliesOn reports whether the transaction read, or would have read, one of some files.
func (t *transaction) reliesOn(ctx context.Context, files []*txlog.Add) (bool, error) {
	if len(files) == 0 || t.readAll {
		return len(files) > 0, nil
	}
	some, err := t.base.withFiles(files)
	if err != nil {
		return false, err
	}
	for file := 0; file < len(files) && len(t.readPartitions) > 0; file++ {
		if t.readPartitions[some.partitionKey(file)] {
			return true, nil
		}
	}
	return t.base.MayHaveRead(ctx, some.Logged)
}
