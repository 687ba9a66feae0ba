package sorting

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/rowstore"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// What sorting takes beside the rows: two entries and a row number, and a code for each key.
const bytesPerRow, bytesPerKey = 20, 8

// Sorter is a sink that orders its rows, in memory or in runs on disk.
type Sorter struct {
	q            *exec.Query
	columns      []types.Type
	order        vector.Order
	metrics      *exec.Metrics
	account      *memory.Account
	piles        []pile
	dictionaries *rowstore.Dictionaries

	mutex sync.Mutex
	runs  []*spill.File // in order of writing
	files []*spill.File // all that are to be closed
}

// pile is the rows that one worker holds.
type pile struct {
	rowstore.Pile
	rows  int
	bytes int64
}

// NewSorter returns an empty sorter that reserves from account. It must be closed.
func NewSorter(q *exec.Query, columns []types.Type, order vector.Order, account *memory.Account, metrics *exec.Metrics) *Sorter {
	return &Sorter{
		q: q, columns: columns, order: order, metrics: metrics, account: account,
		piles: make([]pile, q.Workers), dictionaries: rowstore.NewDictionaries(account),
	}
}

// Push implements exec.Sink.
func (s *Sorter) Push(worker int, b *vector.Batch) error {
	p := &s.piles[worker]
	if !slices.ContainsFunc(b.Cols, rowstore.Repeats) {
		return s.q.InParts(s.account, b, func(part *vector.Batch) error { return s.add(p, part) })
	}
	// A list that repeats is copied once for a part, so only the other columns set the part's length.
	copied := &vector.Batch{Cols: slices.DeleteFunc(slices.Clone(b.Cols), rowstore.Repeats), Len: b.Len}
	view, from := vector.NewBatch(s.columns), 0
	return s.q.InParts(s.account, copied, func(part *vector.Batch) error {
		view.Slice(b, from, from+part.Len)
		from += part.Len
		return s.add(p, view)
	})
}

func (s *Sorter) add(p *pile, b *vector.Batch) error {
	// The chunks are copied into one batch before they are sorted, so they count twice.
	bytes := 2*p.Add(b, s.dictionaries) + int64(b.Len*(bytesPerRow+bytesPerKey*len(s.order)))
	p.rows, p.bytes = p.rows+b.Len, p.bytes+bytes
	s.account.Grow(bytes)
	allowance := s.account.Allowance()
	isOver := s.account.Used() > allowance && p.bytes >= allowance/int64(2*s.q.Workers)
	if isOver || p.rows > math.MaxInt32/(2*s.q.Workers) {
		return s.spill(p)
	}
	return nil
}

func (s *Sorter) spill(p *pile) error {
	if p.rows == 0 {
		return nil
	}
	all := vector.NewBatch(s.columns)
	all.Len = p.rows
	for column := range all.Cols {
		all.Cols[column] = rowstore.Concatenate(s.columns[column], p.Chunks, column)
	}
	defer s.account.Shrink(p.bytes)
	*p = pile{}
	return s.writeRun(all)
}

// AddRun puts some rows of b on disk at once. A sorter that gets all its rows so can be read more than once.
func (s *Sorter) AddRun(b *vector.Batch, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	taken := vector.NewBatch(s.columns)
	taken.Gather(b, rows)
	return s.writeRun(taken)
}

func (s *Sorter) writeRun(b *vector.Batch) error {
	run, err := s.newFile()
	if err != nil {
		return err
	}
	err = Sorted{b, Sort(b, s.order)}.each(s.q, run.Write)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.runs = append(s.runs, run)
	return err
}

func (s *Sorter) newFile() (*spill.File, error) {
	file, err := s.q.Spill.Create(s.columns, &s.metrics.SpilledBytes)
	if err == nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.files = append(s.files, file)
	}
	return file, err
}

// Sorted is a batch and its rows in order.
type Sorted struct {
	Batch *vector.Batch
	Rows  []int32
}

func (s Sorted) each(q *exec.Query, emit func(*vector.Batch) error) error {
	out := vector.NewBatch(s.Batch.Types())
	for rows := range slices.Chunk(s.Rows, q.BatchRows) {
		if err := q.Context.Err(); err != nil {
			return err
		}
		out.Share(s.Batch, rows)
		if err := emit(out); err != nil {
			return err
		}
	}
	return nil
}

// Spilled reports whether some rows are on disk. It is for when all have been pushed.
func (s *Sorter) Spilled() bool { return len(s.runs) > 0 }

// InMemory returns the rows of a sorter that has not spilled.
func (s *Sorter) InMemory() (Sorted, error) {
	all := vector.NewBatch(s.columns)
	var chunks []*vector.Batch
	for _, p := range s.piles {
		chunks, all.Len = append(chunks, p.Chunks...), all.Len+p.rows
	}
	err := s.q.Share(len(all.Cols), func(_, column int) error {
		all.Cols[column] = rowstore.Concatenate(s.columns[column], chunks, column)
		return nil
	})
	if err != nil {
		return Sorted{}, err
	}
	rows, err := sortInParallel(s.q, all, s.order)
	return Sorted{all, rows}, err
}

// Each passes all the rows to emit, in order and on the calling goroutine.
func (s *Sorter) Each(emit func(*vector.Batch) error) error {
	if !s.Spilled() {
		sorted, err := s.InMemory()
		if err != nil {
			return err
		}
		return sorted.each(s.q, emit)
	}
	if err := s.q.Share(len(s.piles), func(_, worker int) error { return s.spill(&s.piles[worker]) }); err != nil {
		return err
	}
	s.metrics.Note("sorted on disk")
	if err := s.reduceRuns(); err != nil {
		return err
	}
	return s.merge(s.runs, emit)
}

// Close frees the sorter's files.
func (s *Sorter) Close() (err error) {
	for _, file := range s.files {
		err = errors.Join(err, file.Close())
	}
	return err
}
