package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// deletes turns a snapshot's delete files into a bitmap for each data file, when a scan asks for it.
//
// One delete file can serve many data files, and many can serve one. So they are read in sets, each for a window of
// data files at once, and what that gives is kept while it fits in memory.
type deletes struct {
	table *table
	data  []*file
	// sets has those that apply to each data file.
	sets [][]*deleteSet
	// pieceBytes is what the bitmaps of a window may take, or the keys of one pass.
	pieceBytes int64

	mutex sync.Mutex
	// unchecked are the delete files that have yet to be found.
	unchecked []*file
	cache     deleteCache
}

// deleteSet is the delete files that have one scope, and one kind or list of keys.
type deleteSet struct {
	files []*file
	// keys is nil for position deletes.
	keys []field
	// latest is the highest sequence number of a data file that one of the files applies to.
	latest int64
	// targets are the data files that are in scope and no later than that, in ascending order.
	targets []int
}

// scope is the data files that a delete file can apply to: one file, a partition, or with neither, all.
type scope struct{ path, partition string }

func (f *file) scope() scope {
	switch {
	case f.referenced != "":
		return scope{path: f.referenced}
	case f.content == equalityContent && f.partition.spec.isUnpartitioned():
		return scope{}
	}
	return scope{partition: f.partition.key}
}

// reach is the highest sequence number of a data file that a delete file applies to. Only positions apply within their own commit.
func (f *file) reach() int64 {
	if f.content == equalityContent {
		return f.sequence - 1
	}
	return f.sequence
}

func newDeletes(t *table, data, deleteFiles []*file) (*deletes, error) {
	for _, f := range slices.Concat(data, deleteFiles) {
		if f.sequence == unknownSequence {
			return nil, fmt.Errorf("no manifest gives the sequence number of %s, so the deletes cannot be applied", f.path)
		}
	}
	byScope, err := t.groupDeletes(deleteFiles)
	if err != nil {
		return nil, err
	}
	d := &deletes{table: t, data: data, sets: make([][]*deleteSet, len(data))}
	d.pieceBytes = min(cmp.Or(t.spec.Memory, math.MaxInt64)/(2*cachedPieces), maxPieceBytes)
	d.cache = deleteCache{limit: cachedPieces * d.pieceBytes, entries: map[cacheKey]cacheEntry{}}
	for i, f := range data {
		for _, set := range slices.Concat(byScope[scope{path: f.recorded}], byScope[scope{partition: f.partition.key}], byScope[scope{}]) {
			if f.sequence > set.latest {
				continue
			}
			if len(set.targets) == 0 {
				d.unchecked = append(d.unchecked, set.files...)
			}
			set.targets, d.sets[i] = append(set.targets, i), append(d.sets[i], set)
		}
	}
	return d, nil
}

func (t *table) groupDeletes(files []*file) (map[scope][]*deleteSet, error) {
	byScope, keyColumns := map[scope][]*deleteSet{}, map[int32]field{}
	for _, f := range files {
		sets := byScope[f.scope()]
		at := slices.IndexFunc(sets, func(s *deleteSet) bool { return slices.Equal(s.files[0].equalityIDs, f.equalityIDs) })
		if at < 0 {
			keys, err := t.keysOf(f, keyColumns)
			if err != nil {
				return nil, fmt.Errorf("delete file %s: %w", f.path, err)
			}
			at, sets = len(sets), append(sets, &deleteSet{keys: keys, latest: f.reach()})
			byScope[f.scope()] = sets
		}
		sets[at].files, sets[at].latest = append(sets[at].files, f), max(sets[at].latest, f.reach())
	}
	return byScope, nil
}

// of returns the positions of a data file's deleted rows, or nil.
func (d *deletes) of(ctx context.Context, target int) (all *roaring64.Bitmap, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if err := d.checkFiles(ctx); err != nil {
		return nil, d.table.blame(err)
	}
	for _, set := range d.sets[target] {
		some, err := d.by(ctx, set, target)
		switch {
		case err != nil:
			return nil, d.table.blame(err)
		case all == nil:
			all = some
		case some != nil:
			all = roaring64.Or(all, some)
		}
	}
	return all, nil
}

// checkFiles finds a missing delete file before a scan gives any row, where that costs no request.
func (d *deletes) checkFiles(ctx context.Context) error {
	for ; len(d.unchecked) > 0; d.unchecked = d.unchecked[1:] {
		if f := d.unchecked[0]; !storage.IsRemote(f.path) {
			if err := d.table.stored(f).Check(ctx); err != nil {
				return fmt.Errorf("delete file: %w", err)
			}
		}
	}
	return nil
}

// by returns the rows of a data file that a set deletes, or nil.
func (d *deletes) by(ctx context.Context, set *deleteSet, target int) (*roaring64.Bitmap, error) {
	if known, ok := d.cache.entries[cacheKey{set, target}]; ok {
		return known.rows, nil
	}
	find := d.findPositions
	if set.keys != nil {
		find = d.findEqual
	}
	w, err := find(ctx, set, target)
	if err != nil {
		return nil, err
	}
	for i, other := range w.targets {
		d.cache.put(cacheKey{set, other}, cacheEntry{rows: w.deleted[i]})
	}
	return w.deleted[slices.Index(w.targets, target)], nil
}
