package grouping

import (
	"slices"
	"sort"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Absent is what Match returns for a key that the other table lacks.
const Absent = -1

// translationRows is how many interned values one task translates.
const translationRows = 4 * vector.BatchRows

// Matcher looks the groups of one table up in another, without decoding their keys. It changes neither table.
type Matcher struct {
	from, into *Table
	// ids holds, for each interned column, the id in into of each value of from.
	ids [][]int32
}

// NewMatcher returns a matcher for two tables that are not empty. It does its setup through share,
// which runs tasks 0 to tasks-1 on any goroutines.
func NewMatcher(from, into *Table, share func(tasks int, work func(worker, task int) error) error) (*Matcher, error) {
	m := &Matcher{from: from, into: into, ids: make([][]int32, len(from.columns))}
	type task struct{ column, first int }
	var tasks []task
	for i, c := range from.columns {
		if c.interner != nil {
			m.ids[i] = memory.Make[int32](c.interner.values.Len)
			for first := 0; first < len(m.ids[i]); first += translationRows {
				tasks = append(tasks, task{i, first})
			}
		}
	}
	return m, share(len(tasks), func(_, i int) error {
		column, first := tasks[i].column, tasks[i].first
		ids := m.ids[column][first:]
		into.columns[column].interner.lookUp(from.columns[column].interner, first, ids[:min(len(ids), translationRows)])
		return nil
	})
}

// lookUp writes the ids of other's values from first onwards.
func (n *interner) lookUp(other *interner, first int, ids []int32) {
	x, hashes := n.index, other.hashes[first:][:len(ids)]
	x.prefetch(hashes)
	for i, hash := range hashes {
		ids[i] = Absent
		for at, tag := x.locate(hash); len(x.slots) > 0 && x.slots[at] != 0; at = (at + 1) & x.mask {
			if slot := x.slots[at] ^ tag; slot <= x.mask && vector.Compare(n.values, int(slot-1), other.values, first+i) == 0 {
				ids[i] = int32(slot - 1)
				break
			}
		}
	}
}

// MatchBuffer is one goroutine's memory for Match. The zero value is ready.
type MatchBuffer struct {
	keys, hashes []uint64
	found        []int32
}

// Match returns, for some groups in ascending order, the groups with the same keys. The result lasts as long as b.
func (m *Matcher) Match(groups []int32, b *MatchBuffer) []int32 {
	t := *m.into // a copy, as prefetching writes to it
	b.found, b.keys = memory.Resize(b.found, len(groups)), memory.Resize(b.keys, len(groups)*t.words)
	clear(b.found)
	clear(b.keys)
	for column := range t.columns {
		m.recode(column, groups, b)
	}
	switch {
	case len(t.columns) == 0:
	case t.mode == ascending:
		t.searchAscending(b.keys, b.found)
	case t.mode == direct:
		for i, key := range b.keys {
			b.found[i] |= t.direct[key] - 1
		}
	default:
		t.hashes = b.hashes
		b.hashes = t.hash(b.keys)
		t.searchHashed(b.keys, b.hashes, b.found)
	}
	return b.found
}

// recode packs a column as the other table does, and marks the groups whose value has no code there.
func (m *Matcher) recode(column int, groups []int32, b *MatchBuffer) {
	from, into, ids := m.from.fields[column], m.into.fields[column], m.ids[column]
	packed, fromWords, words, codes := m.from.packed, m.from.words, m.into.words, mask(into.width)
	for i, group := range groups {
		code := from.code(packed[int(group)*fromWords+from.word])
		if code == 0 {
			continue
		}
		value := from.base + int64(code)
		if ids != nil {
			value = int64(ids[value])
		}
		if code = uint64(value - into.base); code-1 < codes {
			b.keys[i*words+into.word] |= code << (into.shift % wordBits)
		} else {
			b.found[i] = Absent
		}
	}
}

// searchAscending gallops on from the last key, so keys that ascend too cost a step or two each.
func (t *Table) searchAscending(keys []uint64, found []int32) {
	packed, at := t.packed[:t.groups], 0 // at is the first group that is not below the last key
	for i, key := range keys {
		switch {
		case found[i] == Absent:
			continue
		case at > 0 && packed[at-1] >= key:
			at, _ = slices.BinarySearch(packed[:at], key)
		case at < len(packed) && packed[at] < key:
			reach := 1
			for ; at+reach < len(packed) && packed[at+reach] < key; reach *= 2 {
				at += reach
			}
			at += sort.Search(min(reach, len(packed)-at), func(k int) bool { return packed[at+k] >= key })
		}
		if found[i] = Absent; at < len(packed) && packed[at] == key {
			found[i] = int32(at)
		}
	}
}

func (t *Table) searchHashed(keys, hashes []uint64, found []int32) {
	t.prefetch(hashes)
	x, words := t.index, t.words
	for i, hash := range hashes {
		if found[i] == Absent {
			continue
		}
		found[i] = Absent
		for at, tag := x.locate(hash); x.slots[at] != 0; at = (at + 1) & x.mask {
			if slot := x.slots[at] ^ tag; slot <= x.mask && startsWith(t.packed[int(slot-1)*words:], keys[i*words:][:words]) {
				found[i] = int32(slot - 1)
				break
			}
		}
	}
}
