package sorting

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
)

const (
	// mostTopRows is the limit up to which rows are weeded out before they are sorted.
	mostTopRows = 1 << 20
	// leastSpareRows is how many rows beyond its count a sieve collects before it sorts.
	leastSpareRows = 512
)

// sieve keeps, of one worker's rows, those that may be among the first count.
type sieve struct {
	sorter *Sorter
	worker int
	count  int
	kept   *vector.Batch
	bytes  int64
	// bound, once it is known, holds a row that count others do not come after.
	bound   *vector.Batch
	rows    []int32
	staging *vector.Batch
}

// runTop gives the sorter at least the first count rows of input.
func runTop(q *exec.Query, input exec.Operator, count int, sorter *Sorter) error {
	sieves := make([]*sieve, q.Workers)
	err := input.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		if sieves[worker] == nil {
			sieves[worker] = &sieve{
				sorter: sorter, worker: worker, count: count,
				kept: vector.NewBatch(sorter.columns), staging: vector.NewBatch(sorter.columns),
			}
		}
		return sieves[worker].add(b)
	}))
	for _, s := range sieves {
		if s != nil && err == nil {
			s.trim()
			err = s.handOver()
		}
	}
	return err
}

func (s *sieve) add(b *vector.Batch) error {
	if s.bound != nil {
		rows := s.before(b)
		if len(rows) == 0 {
			return nil
		}
		s.staging.Gather(b, rows)
		b = s.staging
	}
	return s.sorter.q.InParts(s.sorter.account, b, s.admit)
}

func (s *sieve) admit(b *vector.Batch) error {
	s.kept.Append(b)
	if s.kept.Len >= s.count+max(s.count, leastSpareRows) {
		s.trim()
	} else {
		s.reserve(s.bytes + 2*b.Bytes())
	}
	if account := s.sorter.account; account.Used() > account.Allowance() {
		s.trim()
		return s.handOver()
	}
	return nil
}

func (s *sieve) reserve(bytes int64) {
	s.sorter.account.Grow(bytes - s.bytes)
	s.bytes = bytes
}

// before returns the rows of b that come before the bound.
func (s *sieve) before(b *vector.Batch) []int32 {
	s.rows = memory.Resize(s.rows, b.Len)
	order, kept := s.sorter.order, s.rows[:0]
	for _, row := range s.notAfterFirstKey(b) {
		if order.Compare(b.Cols, int(row), s.bound.Cols, 0) < 0 {
			kept = append(kept, row)
		}
	}
	return kept
}

// notAfterFirstKey cheaply leaves out rows whose first key alone puts them after the bound.
func (s *sieve) notAfterFirstKey(b *vector.Batch) []int32 {
	key := s.sorter.order[0]
	col, bound, rows := b.Cols[key.Column], s.bound.Cols[key.Column], s.rows
	if bound.IsNull(0) || col.High != nil || bound.High != nil {
		return vector.AllRows(b.Len)
	}
	switch col.Type.Layout() {
	case types.LayoutInt:
		return notAfter(col.Ints, col.Nulls, bound.Ints[0], key.Descending, rows)
	case types.LayoutBytes:
		return notAfter(col.Strings(), col.Nulls, bound.StringAt(0), key.Descending, rows)
	case types.LayoutFloat:
		return notAfter(col.Floats(), col.Nulls, bound.Floats()[0], key.Descending, rows)
	}
	return vector.AllRows(b.Len)
}

// notAfter keeps every NULL and NaN.
func notAfter[T int64 | float64 | string](values []T, nulls []bool, bound T, descending bool, rows []int32) []int32 {
	rows = rows[:0]
	for i, value := range values {
		isAfter := descending && value < bound || !descending && value > bound
		if !isAfter || nulls != nil && nulls[i] {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// trim drops the rows after the first count.
func (s *sieve) trim() {
	if s.kept.Len <= s.count {
		return
	}
	all, rows := s.kept, Sort(s.kept, s.sorter.order)[:s.count]
	s.kept, s.bound = vector.NewBatch(s.sorter.columns), vector.NewBatch(s.sorter.columns)
	s.kept.AppendRows(all, rows)
	s.bound.AppendRows(all, rows[s.count-1:])
	s.reserve(2 * s.kept.Bytes())
}

func (s *sieve) handOver() error {
	kept := s.kept
	s.kept = vector.NewBatch(s.sorter.columns)
	s.reserve(0)
	return kept.Each(s.sorter.q.BatchRows, func(b *vector.Batch) error { return s.sorter.Push(s.worker, b) })
}
