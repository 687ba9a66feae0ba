package sink

import (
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
	cursors, out := make([]cursor, len(runs)), newHeap(o.numbered)
	for i, r := range runs {
		cursors[i].run = r
		cursors[i].next, _ = slices.BinarySearch(r.last, int32(from))
	}
	flush := func() error {
		defer out.reset()
		if err := o.ctx.Err(); err != nil || out.Len == 0 {
			return err
		}
		return visit(out.Batch)
	}
	for number := from; number < to; number++ {
		for i := 0; i < len(cursors); {
			more, err := cursors[i].take(int64(number), out)
			if err == nil && out.bytes >= pieceBytes(out.leaves, vector.BatchBytes/2) {
				err = flush()
			}
			if err != nil {
				return err
			}
			if !more {
				i++
			}
		}
	}
	return flush()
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

// take adds the rows that one block has of a group to out, and reports whether the next block may have more.
func (c *cursor) take(number int64, out *heap) (more bool, err error) {
	if len(c.numbers) == 0 {
		if c.next == len(c.first) || int64(c.first[c.next]) > number {
			return false, nil
		}
		if c.block, err = c.file.ReadBlock(c.next, &c.buffer); err != nil {
			return false, err
		}
		skipped, _ := slices.BinarySearch(numbersOf(c.block), number)
		c.next, c.numbers = c.next+1, numbersOf(c.block)[skipped:]
	}
	n := 0
	for n < len(c.numbers) && c.numbers[n] == number {
		n++
	}
	if n > 0 {
		out.add(c.block, vector.AllRows(c.block.Len)[c.block.Len-len(c.numbers):][:n])
	}
	if c.numbers = c.numbers[n:]; len(c.numbers) == 0 && c.block.Len == 1 {
		c.buffer, c.block = spill.Buffer{}, nil // The row may be very long.
	}
	return len(c.numbers) == 0, nil
}
