package txlog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// replay adds up actions, the oldest first.
type replay struct {
	log      *Log
	protocol *Protocol
	metadata *Metadata
	// files has nil in the place of one that has gone, and positions finds the others by their resolved paths.
	files     []*Add
	positions map[string]int

	// removedAfter is nil unless the rest are wanted.
	removedAfter *time.Time
	tombstones   map[fileKey]*Remove
	txns         map[string]*Txn
	domains      map[string]*DomainMetadata
}

// fileKey tells a file with some rows deleted from the same one with others.
type fileKey struct{ path, vector string }

func newReplay(log *Log, removedAfter *time.Time) *replay {
	return &replay{
		log: log, positions: map[string]int{}, removedAfter: removedAfter,
		tombstones: map[fileKey]*Remove{}, txns: map[string]*Txn{}, domains: map[string]*DomainMetadata{},
	}
}

func (r *replay) isWhole() bool { return r.removedAfter != nil }

func (r *replay) applyCommit(commit Commit) error {
	for _, action := range commit.Actions {
		if err := r.apply(action); err != nil {
			return fmt.Errorf("%s is damaged: %w", r.log.Path(CommitName(commit.Version)), err)
		}
	}
	return nil
}

func (r *replay) apply(a Action) error {
	r.protocol, r.metadata = cmp.Or(a.Protocol, r.protocol), cmp.Or(a.Metadata, r.metadata)
	if a.Txn != nil && r.isWhole() {
		r.txns[a.Txn.AppID] = a.Txn
	}
	if a.DomainMetadata != nil && r.isWhole() {
		r.domains[a.DomainMetadata.Domain] = a.DomainMetadata
	}
	if a.Remove != nil {
		if err := r.remove(a.Remove); err != nil {
			return err
		}
	}
	if a.Add != nil {
		return r.add(a.Add)
	}
	return nil
}

func (r *replay) add(add *Add) error {
	path, err := r.log.Resolve(add.Path)
	if err != nil {
		return err
	} else if add.Size < 0 {
		return fmt.Errorf("the size of %s is %d", add.Path, add.Size)
	}
	if at, ok := r.positions[path]; ok {
		r.files[at] = nil
	}
	r.positions[path], r.files = len(r.files), append(r.files, add)
	return nil
}

func (r *replay) remove(remove *Remove) error {
	path, err := r.log.Resolve(remove.Path)
	if err != nil {
		return err
	}
	key := fileKey{path, remove.DeletionVector.UniqueID()}
	if at, ok := r.find(key); ok {
		r.files[at] = nil
		delete(r.positions, path)
	}
	if at := remove.DeletionTimestamp; r.isWhole() && at != nil && *at > r.removedAfter.UnixMilli() {
		r.tombstones[key] = remove
	} else {
		delete(r.tombstones, key)
	}
	return nil
}

func (r *replay) find(key fileKey) (position int, ok bool) {
	position, ok = r.positions[key.path]
	return position, ok && r.files[position].DeletionVector.UniqueID() == key.vector
}

func (r *replay) finish(version, checkpoint int64) (*State, error) {
	if r.protocol == nil {
		return nil, r.lacks("protocol", version, checkpoint)
	} else if err := r.protocol.CheckReadable(r.log.Table); err != nil {
		return nil, err
	} else if r.metadata == nil {
		return nil, r.lacks("metadata", version, checkpoint)
	}
	maps.DeleteFunc(r.tombstones, func(key fileKey, _ *Remove) bool { _, isBack := r.find(key); return isBack })
	maps.DeleteFunc(r.domains, func(_ string, d *DomainMetadata) bool { return d.Removed })
	return &State{
		Version: version, Checkpoint: checkpoint, Protocol: *r.protocol, Metadata: *r.metadata,
		Files: slices.DeleteFunc(r.files, func(add *Add) bool { return add == nil }),
		Tombstones: slices.SortedFunc(maps.Values(r.tombstones), func(a, b *Remove) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.DeletionVector.UniqueID(), b.DeletionVector.UniqueID()))
		}),
		Txns:    slices.SortedFunc(maps.Values(r.txns), func(a, b *Txn) int { return cmp.Compare(a.AppID, b.AppID) }),
		Domains: slices.SortedFunc(maps.Values(r.domains), func(a, b *DomainMetadata) int { return cmp.Compare(a.Domain, b.Domain) }),
	}, nil
}

func (r *replay) lacks(action string, version, checkpoint int64) error {
	where := "no commit"
	if checkpoint >= 0 {
		where = fmt.Sprintf("neither the checkpoint of version %d nor a later commit", checkpoint)
	}
	return diag.DeltaStateNotRecovered.With(action, version).Errorf(
		"the log of the Delta table %s is damaged: up to version %d, %s has the table's %s", r.log.Table, version, where, action)
}
