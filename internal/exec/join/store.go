package join

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/logical"
)

// largestChunkRows bounds the room that a worker's last chunk leaves unused.
const largestChunkRows = 32 << 10

// store copies the batches of all workers, and then puts them together as one.
type store struct {
	q       *exec.Query
	side    Side
	columns []types.Type
	workers []storeWorker
}

type storeWorker struct {
	chunk  *vector.Batch
	room   int
	pieces []piece
}

// piece is where one batch was copied to.
type piece struct {
	chunk    *vector.Batch
	from, to int
	firstKey int64
}

func newStore(q *exec.Query, side Side) *store {
	return &store{q: q, side: side, columns: logical.TypesOf(side.Columns), workers: make([]storeWorker, q.Workers)}
}

func (s *store) Push(worker int, b *vector.Batch) error {
	w := &s.workers[worker]
	if w.chunk == nil || w.chunk.Len+b.Len > w.room {
		w.room = max(b.Len, min(4*w.room, largestChunkRows))
		w.chunk = vector.NewBatch(s.columns)
		for _, col := range w.chunk.Cols {
			col.Reserve(w.room)
		}
	}
	p := piece{chunk: w.chunk, from: w.chunk.Len, to: w.chunk.Len + b.Len}
	if len(s.side.Keys) > 0 && len(b.Cols[s.side.Keys[0]].Ints) > 0 {
		p.firstKey = b.Cols[s.side.Keys[0]].Ints[0]
	}
	w.chunk.Append(b)
	w.pieces = append(w.pieces, p)
	return nil
}

// drain moves a worker's rows to out.
func (s *store) drain(worker int, out exec.Sink) error {
	pieces := s.workers[worker].pieces
	if len(pieces) == 0 {
		return nil
	}
	s.workers[worker] = storeWorker{}
	view := vector.NewBatch(s.columns)
	for i, p := range pieces {
		pieces[i] = piece{}
		view.Slice(p.chunk, p.from, p.to)
		if err := out.Push(worker, view); err != nil {
			return err
		}
	}
	return nil
}

// finish empties the store and returns its rows.
func (s *store) finish() (*vector.Batch, error) {
	var pieces []piece
	for worker := range s.workers {
		pieces = append(pieces, s.workers[worker].pieces...)
	}
	clear(s.workers)
	all := vector.NewBatch(s.columns)
	for _, p := range pieces {
		all.Len += p.to - p.from
	}
	if len(pieces) == 1 {
		return pieces[0].chunk, nil
	}
	// Workers interleave a table's parts. This puts one that is stored in key order back in that order.
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.firstKey, b.firstKey) })
	return all, s.q.Share(len(s.columns), func(_, column int) error {
		col, view := all.Cols[column], vector.New(s.columns[column])
		col.Reserve(all.Len)
		for _, p := range pieces {
			view.Slice(p.chunk.Cols[column], p.from, p.to)
			col.Adopt(view)
		}
		for _, p := range pieces {
			p.chunk.Cols[column] = nil
		}
		if !slices.Contains(col.Nulls, true) {
			col.Nulls = nil
		}
		return nil
	})
}

// batchSource is rows in memory as an operator.
type batchSource struct{ rows *vector.Batch }

func (s batchSource) Run(q *exec.Query, out exec.Sink) error {
	return eachRange(q, s.rows.Len, func(worker, from, to int) error {
		part := vector.NewBatch(s.rows.Types())
		part.Slice(s.rows, from, to)
		return part.Each(q.BatchRows, func(b *vector.Batch) error { return out.Push(worker, b) })
	})
}

// taskRows is how many rows make a task that is worth handing to another core.
const taskRows = 32 << 10

// eachRange shares rows 0 to n-1 among the workers, in ranges that start at multiples of taskRows.
func eachRange(q *exec.Query, n int, work func(worker, from, to int) error) error {
	return q.Share((n+taskRows-1)/taskRows, func(worker, task int) error {
		return work(worker, task*taskRows, min(n, (task+1)*taskRows))
	})
}
