package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// keysOf returns the columns that an equality delete file compares. known has those that were found before.
func (t *table) keysOf(f *file, known map[int32]field) (keys []field, err error) {
	for _, id := range f.equalityIDs {
		if _, ok := known[id]; !ok {
			if known[id], err = t.keyColumn(id); err != nil {
				return nil, err
			}
		}
		keys = append(keys, known[id])
	}
	return keys, nil
}

// keyColumn takes a field from the latest schema that has it, since it may have been promoted or dropped.
func (t *table) keyColumn(id int32) (field, error) {
	ids := []int32{t.CurrentSchemaID}
	for _, s := range slices.SortedFunc(slices.Values(t.Schemas), func(a, b schema) int { return cmp.Compare(b.ID, a.ID) }) {
		ids = append(ids, s.ID)
	}
	for _, schemaID := range ids {
		columns, err := t.columns(schemaID)
		if column, found := narrowedTo(columns, id); found || err != nil {
			return column, err
		}
	}
	return field{}, fmt.Errorf("it compares field %d, which no schema of the table has outside a list or a map", id)
}

// findEqual applies a set of equality deletes to a data file. If their keys do not fit in memory it takes them in passes,
// and then serves the whole window, so as not to read them again for each file.
func (d *deletes) findEqual(ctx context.Context, set *deleteSet, target int) (window, error) {
	w := newWindow(target)
	if known, ok := d.cache.entries[cacheKey{set, allKeys}]; ok {
		return w, d.probe(ctx, set, known.keys, w)
	}
	keys, fits := newKeyTable(set.keys), true
	err := d.readSet(ctx, set, set.targets, set.keys, func(f *file, b *vector.Batch) error {
		if keys.add(b, f.reach()); keys.bytes <= d.pieceBytes {
			return nil
		}
		if fits {
			w, fits = d.windowAround(set, target), false
		}
		full := keys.index()
		keys = newKeyTable(set.keys)
		return d.probe(ctx, set, full, w)
	})
	if err != nil {
		return w, err
	}
	if keys.index(); fits {
		d.cache.put(cacheKey{set, allKeys}, cacheEntry{keys: keys})
	}
	return w, d.probe(ctx, set, keys, w)
}

// probe adds the rows that keys delete to a window.
func (d *deletes) probe(ctx context.Context, set *deleteSet, keys *keyTable, w window) error {
	var hashes, rows []uint64
	for at, target := range w.targets {
		data, first := d.data[target], uint64(0)
		if data.sequence > keys.latest {
			continue
		}
		err := d.table.read(ctx, data, set.keys, d.pieceBytes, func(b *vector.Batch) error {
			hashes, rows = slices.Grow(hashes[:0], b.Len)[:b.Len], rows[:0]
			vector.Hash(b.Cols, hashes)
			for row, hash := range hashes {
				if key := *keys.slot(b, row, hash); key != 0 && data.sequence <= keys.reaches[key-1] {
					rows = append(rows, first+uint64(row))
				}
			}
			w.add(at, rows)
			first += uint64(b.Len)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// keyTable is a hash table of deleted keys, in which NULL equals NULL. It keeps the furthest reach of each,
// so a row is looked up once however many delete files there are.
type keyTable struct {
	keys    *vector.Batch
	hashes  []uint64
	reaches []int64
	latest  int64
	// slots has one more than a row of keys, or 0.
	slots []int32
	bytes int64
}

// keyBytes is the most that a key takes in the hashes, reaches and slots.
const keyBytes = 8 + 8 + 4*4

func newKeyTable(columns []field) *keyTable {
	return &keyTable{keys: vector.NewBatch(types.Of(declared(columns))), latest: -1}
}

func (t *keyTable) add(b *vector.Batch, reach int64) {
	from := t.keys.Len
	t.keys.Append(b)
	t.hashes = slices.Grow(t.hashes, b.Len)[:from+b.Len]
	vector.Hash(b.Cols, t.hashes[from:])
	for range b.Len {
		t.reaches = append(t.reaches, reach)
	}
	t.latest, t.bytes = max(t.latest, reach), t.bytes+b.Bytes()+int64(b.Len)*keyBytes
}

// index makes the table ready for look-ups, once it has all its keys.
func (t *keyTable) index() *keyTable {
	t.slots = make([]int32, 2<<bits.Len(uint(t.keys.Len)))
	for row, hash := range t.hashes {
		if slot := t.slot(t.keys, row, hash); *slot == 0 {
			*slot = int32(row + 1)
		} else {
			t.reaches[*slot-1] = max(t.reaches[*slot-1], t.reaches[row])
		}
	}
	return t
}

// slot returns the one that has a row's key, or the empty one where it would be.
func (t *keyTable) slot(b *vector.Batch, row int, hash uint64) *int32 {
	mask := uint64(len(t.slots) - 1)
	for at := hash >> 32; ; at++ {
		slot := &t.slots[at&mask]
		if *slot == 0 || t.hashes[*slot-1] == hash && t.equal(int(*slot-1), b, row) {
			return slot
		}
	}
}

func (t *keyTable) equal(key int, b *vector.Batch, row int) bool {
	for i, column := range t.keys.Cols {
		if vector.Compare(column, key, b.Cols[i], row) != 0 {
			return false
		}
	}
	return true
}
