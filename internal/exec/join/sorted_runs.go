package join

import (
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// A longer run steps through the held side more densely, but its own rows are gathered from further out in the cache.
	runRowBits       = 17
	shortestRunRows  = 16 << 10
	largestRunBytes  = 8 << 20
	runBudgetDivisor = 64
)

// runSorter is one worker's streamed side of a sort merge join. It sorts its rows a run at a time and has each
// run merged with the held side, which is sorted whole (Albutiu et al., VLDB 2012). So neither a global sort of
// the larger side nor memory for it is needed.
type runSorter struct {
	r       *run
	coder   *coder
	merge   func(b *vector.Batch, codes []uint64) error
	maxRows int
	// room is the bytes that a run may have, and reserved what the join's account gave for more than the first.
	room, reserved int64

	keys           vector.Batch
	run, sorted    *vector.Batch
	bytes          int64
	entries, spare []uint64
	codes          []uint64
	rows           []int32
}

func newRunSorter(r *run, c *coder, heldRows int, merge func(*vector.Batch, []uint64) error) *runSorter {
	return &runSorter{
		r: r, coder: c, merge: merge, maxRows: min(max(heldRows/2, shortestRunRows), 1<<runRowBits),
		room: min(largestRunBytes, r.q.Memory.Limit()/runBudgetDivisor/int64(r.q.Workers)),
	}
}

// widen doubles the room if the join has memory to spare, and reports whether it did.
func (s *runSorter) widen() bool {
	const copies, allowanceShare = 3, 2
	more := copies * s.room
	if more == 0 || 2*s.room > largestRunBytes || s.reserved+more > s.r.account.Allowance()/allowanceShare/int64(s.r.q.Workers) || !s.r.account.TryGrow(more) {
		return false
	}
	s.room, s.reserved = 2*s.room, s.reserved+more
	return true
}

func (s *runSorter) add(b *vector.Batch) error {
	if len(s.entries)+b.Len > s.maxRows || s.bytes > s.room && !s.widen() {
		if err := s.flush(); err != nil {
			return err
		}
	}
	s.keys.Pick(b, s.r.probe.Keys)
	s.codes = memory.Resize(s.codes, b.Len)
	s.coder.encode(s.keys.Cols, s.codes)
	// Long rows would make a run too short to be worth their copy.
	if slices.IsSorted(s.codes) || vector.Fit(b.Cols, 0, b.Len, 2*vector.BatchBytes) < b.Len {
		return s.merge(b, s.codes)
	}
	if s.run == nil {
		s.run, s.sorted = vector.NewBatch(b.Types()), vector.NewBatch(b.Types())
	}
	first := len(s.entries)
	s.entries = memory.Extend(s.entries, first+b.Len)
	for i, code := range s.codes {
		s.entries[first+i] = code<<runRowBits | uint64(first+i)
	}
	s.run.Append(b)
	s.bytes += b.Bytes()
	return nil
}

func (s *runSorter) flush() error {
	if len(s.entries) == 0 {
		return nil
	}
	s.spare = memory.Resize(s.spare, len(s.entries))
	for entries := range slices.Chunk(radixSort(s.entries, s.spare, runRowBits, bits.Len64(s.coder.none)), s.r.q.BatchRows) {
		s.codes, s.rows = memory.Resize(s.codes, len(entries)), memory.Resize(s.rows, len(entries))
		for i, entry := range entries {
			s.codes[i], s.rows[i] = entry>>runRowBits, int32(entry&(1<<runRowBits-1))
		}
		s.sorted.Share(s.run, s.rows)
		if err := s.merge(s.sorted, s.codes); err != nil {
			return err
		}
	}
	s.run.Reset(0)
	s.entries, s.bytes = s.entries[:0], 0
	return nil
}
