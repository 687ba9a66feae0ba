package sink

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// runBlockBytes is small, since a merge holds a block of each run.
const runBlockBytes = 128 << 10

// run is rows on disk, ordered by group.
type run struct {
	file   *spill.File
	leaves int
	// Block i has no group below first[i] or above last[i].
	first, last []int32
}

func (o *output) newRun() (*run, error) {
	file, err := o.spill.Create(o.numbered, nil)
	return &run{file: file, leaves: countLeaves(o.numbered)}, err
}

func (r *run) write(b *vector.Batch) error {
	return eachPiece(b, r.leaves, pieceBytes(r.leaves, runBlockBytes), func(piece *vector.Batch) error {
		err := r.file.Write(piece)
		for numbers := numbersOf(piece); len(r.first) < r.file.Blocks(); {
			r.first, r.last = append(r.first, int32(numbers[0])), append(r.last, int32(numbers[piece.Len-1]))
		}
		return err
	})
}

// writeRuns writes the groups of runs, in which they have so many rows each. The merges take half of the room.
func (o *output) writeRuns(runs []*run, rows []int64, room int64) error {
	// A block is held stored, decompressed and decoded.
	blockBytes := 5 * pieceBytes(runs[0].leaves, runBlockBytes) / 2
	fanIn := max(2, int(room/2/int64(o.writersIn(room))/blockBytes))
	// Only neighbours are merged, so that rows keep their order.
	for at := 0; len(runs) > fanIn; at++ {
		if at+1 >= len(runs) {
			at = 0
		}
		end := min(len(runs), at+fanIn, at+len(runs)-fanIn+1)
		merged, err := o.mergeToRun(runs[at:end], len(rows))
		if err != nil {
			return err
		}
		runs = slices.Replace(runs, at, end, merged)
	}
	return o.writeGroups(rows, room, func(from, to int, visit func(*vector.Batch) error) error {
		return o.merge(runs, from, to, visit)
	})
}

func (o *output) mergeToRun(runs []*run, groups int) (*run, error) {
	merged, err := o.newRun()
	if err == nil {
		err = o.merge(runs, 0, groups, merged.write)
	}
	for _, r := range runs {
		if err == nil {
			err = r.file.Close()
		}
	}
	return merged, err
}

// merge is an orderedSource of runs.
func (o *output) merge(runs []*run, from, to int, visit func(*vector.Batch) error) error {
	m := merger{ctx: o.ctx, out: vector.NewBatch(o.numbered), some: vector.NewBatch(o.numbered), visit: visit}
	m.mostRows = min(vector.BatchRows, largePieceBytes/leafBytes/runs[0].leaves)
	cursors := make([]cursor, len(runs))
	for i, r := range runs {
		cursors[i].run = r
		cursors[i].next, _ = slices.BinarySearch(r.last, int32(from))
	}
	for number := int64(from); number < int64(to); number++ {
		for i := range cursors {
			if err := m.take(&cursors[i], number); err != nil {
				return err
			}
		}
	}
	return m.flush()
}

// cursor is a place in a run.
type cursor struct {
	*run
	next   int // block
	buffer spill.Buffer
	block  *vector.Batch
	// numbers are the groups of the block's rows that are left.
	numbers []int64
}

// merger joins the runs' rows in out, whose strings stay in the cursors' blocks.
type merger struct {
	ctx       context.Context
	out, some *vector.Batch
	mostRows  int
	visit     func(*vector.Batch) error
}

// take adds the rows that a run has of a group.
func (m *merger) take(c *cursor, number int64) error {
	for {
		n := 0
		for n < len(c.numbers) && c.numbers[n] == number {
			n++
		}
		if n > 0 {
			m.adopt(c.block, c.block.Len-len(c.numbers), n)
		}
		if m.out.Len >= m.mostRows {
			if err := m.flush(); err != nil {
				return err
			}
		}
		if c.numbers = c.numbers[n:]; len(c.numbers) > 0 {
			return nil
		}
		if c.block != nil {
			if err := m.leaveBlock(c); err != nil {
				return err
			}
		}
		if c.next == len(c.first) || int64(c.first[c.next]) > number {
			return nil
		}
		var err error
		if c.block, err = c.file.ReadBlock(c.next, &c.buffer); err != nil {
			return err
		}
		skipped, _ := slices.BinarySearch(numbersOf(c.block), number)
		c.next, c.numbers = c.next+1, numbersOf(c.block)[skipped:]
	}
}

func (m *merger) adopt(block *vector.Batch, from, rows int) {
	m.some.Slice(block, from, from+rows)
	for i, col := range m.out.Cols {
		col.Adopt(m.some.Cols[i])
	}
	m.out.Len += rows
}

// leaveBlock frees a cursor's buffer for its next block.
func (m *merger) leaveBlock(c *cursor) error {
	if c.block.Len == 1 {
		c.buffer = spill.Buffer{} // The row may be very long.
	}
	c.block = nil
	return m.flush()
}

func (m *merger) flush() error {
	defer m.out.Reset(0)
	if err := m.ctx.Err(); err != nil || m.out.Len == 0 {
		return err
	}
	return m.visit(m.out)
}
