package sorting

import (
	"errors"
	"slices"
	"sort"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

const (
	leastFanIn, mostFanIn = 4, 128
	// blockCopies is how often a merge may hold a run's block: compressed, decompressed, decoded and pooled.
	blockCopies = 4
)

// blockBytes returns about how much memory a merge takes for each of its runs.
func blockBytes(runs []*spill.File) (bytes int64) {
	for _, run := range runs {
		bytes = max(bytes, blockCopies*run.MemoryBytes()/int64(run.Blocks()))
	}
	return bytes + 1
}

// reduceRuns merges neighbouring runs until one merge can read all that are left.
func (s *Sorter) reduceRuns() error {
	fanIn := int(max(leastFanIn, min(s.account.Allowance()/2/blockBytes(s.runs), mostFanIn)))
	for len(s.runs) > fanIn {
		// Each group takes size-1 runs off the count, and the runs that need not be written again are left alone.
		size := max(leastFanIn, fanIn/s.q.Workers)
		merged := min(len(s.runs), (len(s.runs)-fanIn+size-2)/(size-1)*size)
		groups := slices.Collect(slices.Chunk(s.runs[:merged], size))
		// Runs of very long rows leave room for few merges at once.
		q := *s.q
		q.Workers = max(1, min(q.Workers, 2*fanIn/len(groups[0])))
		s.runs = append(make([]*spill.File, len(groups)), s.runs[merged:]...)
		err := q.Share(len(groups), func(_, i int) (err error) {
			if s.runs[i], err = s.newFile(); err != nil {
				return err
			}
			err = s.merge(groups[i], s.runs[i].Write)
			for _, run := range groups[i] {
				err = errors.Join(err, run.Close())
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// runReader is the place that a merge has reached in a run.
type runReader struct {
	run       *spill.File
	buffer    spill.Buffer
	block     *vector.Batch
	next, row int
}

// refill reports whether the run has rows left, and reads a block if the last is used up.
func (r *runReader) refill() (_ bool, err error) {
	if r.block != nil && r.row < r.block.Len {
		return true, nil
	}
	if r.next == r.run.Blocks() {
		return false, nil
	}
	r.block, err = r.run.ReadBlock(r.next, &r.buffer)
	r.next, r.row = r.next+1, 0
	return true, err
}

// merge pools the rows that no unread block can precede, and sorts the pool. That costs less than a comparison
// for each row and level of a tournament.
func (s *Sorter) merge(runs []*spill.File, emit func(*vector.Batch) error) error {
	bytes := blockBytes(runs) * int64(len(runs))
	s.account.Grow(bytes)
	defer s.account.Shrink(bytes)
	readers := make([]*runReader, len(runs))
	for i, run := range runs {
		readers[i] = &runReader{run: run}
	}
	pool, view := vector.NewBatch(s.columns), vector.NewBatch(s.columns)
	for {
		live := readers[:0]
		for _, r := range readers {
			if more, err := r.refill(); err != nil {
				return err
			} else if more {
				live = append(live, r)
			}
		}
		if readers = live; len(readers) == 0 {
			return nil
		}
		pool.Reset(0)
		s.pool(readers, pool, view)
		if err := (Sorted{pool, Sort(pool, s.order)}).each(s.q, emit); err != nil {
			return err
		}
	}
}

// pool takes the rows up to the least of the blocks' last rows. Of rows that tie, those of an earlier run come first.
func (s *Sorter) pool(readers []*runReader, pool, view *vector.Batch) {
	least := 0
	compare := func(b *vector.Batch, row int) int {
		bound := readers[least].block
		return s.order.Compare(b.Cols, row, bound.Cols, bound.Len-1)
	}
	for i, r := range readers {
		if compare(r.block, r.block.Len-1) < 0 {
			least = i
		}
	}
	for i, r := range readers {
		taken := sort.Search(r.block.Len-r.row, func(k int) bool {
			order := compare(r.block, r.row+k)
			return order > 0 || order == 0 && i > least
		})
		view.Slice(r.block, r.row, r.row+taken)
		for column, col := range pool.Cols {
			col.Adopt(view.Cols[column])
		}
		pool.Len, r.row = pool.Len+taken, r.row+taken
	}
}
