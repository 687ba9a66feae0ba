package sink

import (
	"cmp"
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// runBlockBytes is small, since a merge holds a block of each run.
const runBlockBytes = 128 << 10

// run is rows on disk, ordered by group.
type run struct {
	files  []*spill.File
	blocks []block
}

// block is a part of a run that has no group below first or above last.
type block struct {
	file               *spill.File
	index, first, last int32
}

// fill writes the rows of source, whose groups have so many rows each. Workers write ranges of them to files of their own.
func (o *output) fill(r *run, rows []int64, writers int, source orderedSource) error {
	bounds := splitGroups(rows, writers, 0)
	parts := make([][]block, len(bounds)-1)
	r.files = make([]*spill.File, len(parts))
	err := o.crew.share(len(parts), func(i int) (err error) {
		if r.files[i], err = o.spill.Create(o.numbered, nil); err != nil {
			return err
		}
		r.files[i].Plain = true // in the benchmark "write", compression took a tenth of the time
		return source(bounds[i], bounds[i+1], func(b *vector.Batch) error {
			return eachPiece(b, o.leaves, pieceBytes(o.leaves, runBlockBytes), func(piece *vector.Batch) error {
				err := r.files[i].Write(piece)
				for numbers := numbersOf(piece); len(parts[i]) < r.files[i].Blocks(); {
					parts[i] = append(parts[i], block{r.files[i], int32(len(parts[i])), int32(numbers[0]), int32(numbers[piece.Len-1])})
				}
				return err
			})
		})
	})
	r.blocks = slices.Concat(parts...)
	return err
}

// writeRuns writes the groups of runs, in which they have so many rows each. The merges take half of the room.
func (o *output) writeRuns(runs []*run, rows []int64, room int64) error {
	// A block is held stored, decompressed and decoded.
	blockBytes := 5 * pieceBytes(o.leaves, runBlockBytes) / 2
	fanIn := max(2, int(room/2/int64(o.writersIn(room))/blockBytes))
	// Only neighbours are merged, so that rows keep their order.
	for at := 0; len(runs) > fanIn; at++ {
		if at+1 >= len(runs) {
			at = 0
		}
		end := min(len(runs), at+fanIn, at+len(runs)-fanIn+1)
		merged, err := o.mergeToRun(runs[at:end], rows, o.writersIn(room))
		if err != nil {
			return err
		}
		runs = slices.Replace(runs, at, end, merged)
	}
	return o.writeGroups(rows, room, o.merging(runs))
}

func (o *output) mergeToRun(runs []*run, rows []int64, writers int) (*run, error) {
	merged := new(run)
	err := o.fill(merged, rows, writers, o.merging(runs))
	for _, r := range runs {
		for _, file := range r.files {
			err = cmp.Or(err, file.Close())
		}
	}
	return merged, err
}

func (o *output) merging(runs []*run) orderedSource {
	return func(from, to int, visit func(*vector.Batch) error) error { return o.merge(runs, from, to, visit) }
}

func (o *output) merge(runs []*run, from, to int, visit func(*vector.Batch) error) error {
	m := merger{ctx: o.ctx, out: vector.NewBatch(o.numbered), some: vector.NewBatch(o.numbered), visit: visit}
	m.mostRows = min(vector.BatchRows, largePieceBytes/leafBytes/o.leaves)
	cursors := make([]cursor, len(runs))
	for i, r := range runs {
		start, _ := slices.BinarySearchFunc(r.blocks, int32(from), func(b block, group int32) int { return cmp.Compare(b.last, group) })
		cursors[i].ahead = r.blocks[start:]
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
	ahead  []block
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
			if err := m.pass(c.block, c.block.Len-len(c.numbers), n); err != nil {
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
		if len(c.ahead) == 0 || int64(c.ahead[0].first) > number {
			return nil
		}
		var err error
		if c.block, err = c.ahead[0].file.ReadBlock(int(c.ahead[0].index), &c.buffer); err != nil {
			return err
		}
		skipped, _ := slices.BinarySearch(numbersOf(c.block), number)
		c.ahead, c.numbers = c.ahead[1:], numbersOf(c.block)[skipped:]
	}
}

// pass hands on some rows of a block, and joins them with others if they are few.
func (m *merger) pass(block *vector.Batch, from, rows int) error {
	const worthAVisit = 256
	if m.some.Slice(block, from, from+rows); rows >= worthAVisit {
		if err := m.flush(); err != nil {
			return err
		}
		return m.visit(m.some)
	}
	for i, col := range m.out.Cols {
		col.Adopt(m.some.Cols[i])
	}
	if m.out.Len += rows; m.out.Len >= m.mostRows {
		return m.flush()
	}
	return nil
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
