package aggregate

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/grouping"
)

const (
	// mostMatchedTables bounds the look-ups for each group, which grow with the number of tables.
	mostMatchedTables = 3
	// partitionGroups is about how many groups make a partition worth a task, and so do fewer that take partitionBytes.
	partitionGroups = 16 << 10
	partitionBytes  = 4 * vector.BatchBytes
)

func suitsMatching(partials []*partial) bool {
	isSmallOrInOrder := func(p *partial) bool { return p.table.Ascending() || p.table.Len() <= vector.BatchRows }
	return len(partials) <= mostMatchedTables || !slices.ContainsFunc(partials, func(p *partial) bool { return !isSmallOrInOrder(p) })
}

// matching is one worker's memory for mergeByMatching.
type matching struct {
	buffer           grouping.MatchBuffer
	groups, from, to []int32
}

// mergeByMatching adds each group to the first table that has its key. A group that no earlier table has
// is finished, and is yielded from where it is: no key is ever copied.
func (g *grouper) mergeByMatching(partials []*partial, visit visitor) error {
	workers, locks := make([]matching, g.q.Workers), make([]sync.Mutex, len(g.functions))
	for last, p := range slices.Backward(partials) {
		matchers := make([]*grouping.Matcher, last)
		for i, earlier := range partials[:last] {
			var err error
			if matchers[i], err = grouping.NewMatcher(p.table, earlier.table, g.q.Share); err != nil {
				return err
			}
		}
		err := g.q.Share(g.batches(p), func(worker, batch int) error {
			m := &workers[worker]
			m.groups = g.batch(p, batch, m.groups)
			for i, matcher := range matchers {
				m.separate(matcher.Match(m.groups, &m.buffer))
				for k := 0; k < len(locks) && len(m.from) > 0; k++ {
					locked(&locks[k], func() { partials[i].states[k].Combine(m.to, p.states[k], m.from) })
				}
			}
			if len(m.groups) == 0 {
				return nil
			}
			return visit(worker, p, m.groups)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func locked(mutex *sync.Mutex, work func()) {
	mutex.Lock()
	defer mutex.Unlock()
	work()
}

// separate moves the groups that have a match to from, and their matches to to.
func (m *matching) separate(matches []int32) {
	left := m.groups[:0]
	m.from, m.to = m.from[:0], m.to[:0]
	for i, group := range m.groups {
		if matches[i] == grouping.Absent {
			left = append(left, group)
		} else {
			m.from, m.to = append(m.from, group), append(m.to, matches[i])
		}
	}
	m.groups = left
}

// mergeByPartition splits every table by hash, and builds one table for each partition.
func (g *grouper) mergeByPartition(partials []*partial, visit visitor) error {
	var total, bytes int
	for _, p := range partials {
		total, bytes = total+p.table.Len(), bytes+int(p.reserved)
	}
	count := min(max(total/partitionGroups, bytes/partitionBytes)+1, 8*g.q.Workers)
	split := make([][][]int32, len(partials))
	err := g.q.Share(len(partials), func(_, i int) error {
		split[i] = g.split(partials[i], count, 0)
		return nil
	})
	if err != nil {
		return err
	}
	return g.q.Share(count, func(worker, partition int) error {
		merged, keys := g.newPartial(), vector.NewBatch(g.keys)
		for i, p := range partials {
			for groups := range slices.Chunk(split[i][partition], vector.BatchRows) {
				p.table.Keys(groups, keys.Cols)
				merged.absorb(keys.Cols, p.states, groups)
			}
		}
		g.reserve(merged, 1)
		defer g.account.Shrink(merged.reserved)
		return g.visitAll(worker, merged, visit)
	})
}

// split lists p's groups by partition. Each level divides them in another way.
func (g *grouper) split(p *partial, count, level int) [][]int32 {
	lists, keys, hashes := make([][]int32, count), vector.NewBatch(g.keys), make([]uint64, g.q.BatchRows)
	var groups []int32
	for i := range g.batches(p) {
		groups = g.batch(p, i, groups)
		p.table.Keys(groups, keys.Cols)
		g.q.Hash(keys.Cols, hashes[:len(groups)])
		for k, group := range groups {
			partition := vector.Mix(hashes[k], uint64(level)) >> 32 * uint64(count) >> 32
			lists[partition] = append(lists[partition], group)
		}
	}
	return lists
}
