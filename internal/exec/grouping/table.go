// Package grouping numbers the distinct keys of a stream of batches.
//
// Every key column becomes a small integer code, and a row's codes are packed into as few words as hold them.
// So one table serves all key types, and compares no strings.
package grouping

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// mode is how a packed key finds its group.
type mode uint8

const (
	ascending mode = iota // keys have come in order, so each is the last group or a new one
	direct                // the packed key indexes an array
	hashed
)

const (
	// A direct array may have this many slots for each group that the table has room for.
	directSlotsPerGroup = 8
	// Small tables grow fourfold, to be rebuilt less often.
	fastGrowthLimit = 32 << 10
)

// Table gives each distinct key a group number, counting from 0 in order of appearance.
// NULL equals NULL, NaN equals NaN, and -0.0 equals 0.0. With no key columns there is always one group.
type Table struct {
	columns      []column
	constantHash bool

	layout
	mode     mode
	packed   []uint64 // the words of each group's key
	groups   int
	capacity int
	direct   []int32 // the group plus one
	index    index

	batchKeys, hashes []uint64
	found             []int32
}

// NewTable returns an empty table for keys of the given types. With constantHash every hash collides, for tests.
func NewTable(keys []types.Type, constantHash bool) *Table {
	t := &Table{constantHash: constantHash, layout: layout{fields: make([]field, len(keys)), words: 1}}
	for _, key := range keys {
		t.columns = append(t.columns, newColumn(key, constantHash))
	}
	if len(keys) == 0 {
		t.groups = 1
	}
	return t
}

// Len returns the number of groups.
func (t *Table) Len() int { return t.groups }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int64 {
	bytes := int64(8*cap(t.packed) + 4*(len(t.direct)+len(t.index.slots)))
	for i := range t.columns {
		if values := t.columns[i].interner; values != nil {
			bytes += values.bytes()
		}
	}
	return bytes
}

// HasRoom reports whether n more groups fit without the table growing.
func (t *Table) HasRoom(n int) bool { return len(t.columns) == 0 || t.groups+n <= t.capacity }

// Add returns the group of each of n rows, adding groups as needed. The result lasts until the next call.
func (t *Table) Add(keys []*vector.Vector, n int) []int32 {
	t.found = memory.Resize(t.found, n)
	if len(t.columns) == 0 {
		return t.found
	}
	for i, key := range keys {
		t.columns[i].load(key)
	}
	t.admitBatch(n)
	switch {
	case t.mode == ascending:
		t.findAscending()
	case t.mode == direct:
		t.findDirect()
	case t.words == 1:
		t.findNarrow()
	default:
		t.findWide()
	}
	return t.found
}

// admitBatch packs the loaded batch, first changing the layout, the mode or the capacity if it does not suit them.
func (t *Table) admitBatch(n int) {
	grows := !t.HasRoom(n)
	if grows {
		t.growCapacity(n)
	}
	if !t.packBatch(n) || grows && t.mode == hashed {
		t.rebuild(n)
	}
	if t.mode == ascending && !t.continuesAscending() {
		t.mode = hashed
		t.rebuild(n)
	}
	if room := t.capacity * t.words; cap(t.packed) < room {
		t.packed = append(memory.Make[uint64](room)[:0], t.packed[:t.groups*t.words]...)[:room]
	}
}

func (t *Table) growCapacity(n int) {
	if t.capacity <= fastGrowthLimit {
		t.capacity *= 2
	}
	for t.capacity = max(2*t.capacity, 1); t.capacity < t.groups+n; {
		t.capacity *= 2
	}
}

// packBatch fills batchKeys, and reports whether every value fitted its field.
func (t *Table) packBatch(n int) bool {
	t.batchKeys = memory.Resize(t.batchKeys, n*t.words)
	clear(t.batchKeys)
	for i, f := range t.fields {
		if !f.pack(t.batchKeys, t.words, t.columns[i].values, t.columns[i].nulls) {
			return false
		}
	}
	return true
}

func (t *Table) continuesAscending() bool {
	return (t.groups == 0 || t.packed[t.groups-1] <= t.batchKeys[0]) && slices.IsSorted(t.batchKeys)
}

// rebuild lays the keys out afresh for the values in the table and in the loaded batch, and packs that batch.
func (t *Table) rebuild(n int) {
	old, stored := t.layout, t.packed[:t.groups*t.words]
	spans := make([]span, len(t.columns))
	for i := range t.columns {
		spans[i] = t.columns[i].span(old.fields[i], stored, old.words)
	}
	bits := totalWidth(spans)
	switch {
	case t.mode == ascending && bits <= wordBits && !spans[0].isFull(): // the codes of a full span wrap around
	case bits < 32 && 1<<bits <= directSlotsPerGroup*t.capacity:
		t.mode = direct
	default:
		t.mode = hashed
	}
	t.layout = newLayout(spans, t.mode != direct)
	t.packed = memory.Make[uint64](t.capacity * t.words)
	for i, f := range t.fields {
		f.repack(t.packed, t.words, old.fields[i], stored, old.words)
	}
	t.packBatch(n)

	t.direct, t.index = nil, index{}
	switch t.mode {
	case direct:
		t.direct = memory.Make[int32](1 << bits)
		for group, key := range t.packed[:t.groups] {
			t.direct[key] = int32(group) + 1
		}
	case hashed:
		t.rebuildIndex()
	}
}

func (t *Table) rebuildIndex() {
	t.index = newIndex(t.capacity)
	for from := 0; from < t.groups; from += vector.BatchRows {
		to := min(from+vector.BatchRows, t.groups)
		t.index.addDistinct(t.hash(t.packed[from*t.words:to*t.words]), from)
	}
}

// Keys writes the keys of some groups into out. Goroutines may call it at the same time, and Add must not
// be called afterwards: strings come as codes into the table's own values.
func (t *Table) Keys(groups []int32, out []*vector.Vector) {
	for i, f := range t.fields {
		t.columns[i].decode(f, t.packed, t.words, groups, out[i])
	}
}

// Ascending reports whether the keys have come in order, which makes them cheap to match.
func (t *Table) Ascending() bool { return t.mode == ascending }
