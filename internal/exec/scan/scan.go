// Package scan reads a table on all workers.
package scan

import (
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/keyfilter"
)

// Scan is the operator.
type Scan struct {
	Name    string
	Table   catalog.Snapshot
	Columns []int
	// Early filters are cheap and cannot fail. They come before the joins' filters, and Late ones after.
	Early, Late []reading.Filter
	KeyFilters  []KeyFilter
	// Ordered asks for the rows in the table's order.
	Ordered bool
	// Number, unless it is zero, asks for one more column, with the place of each row among those of all the scans.
	Number  int
	Metrics *exec.Metrics
}

// KeyFilter says that only rows whose column is among a join's build keys matter.
type KeyFilter struct {
	Column int
	Slot   *keyfilter.Slot
}

// Run implements exec.Operator.
func (s *Scan) Run(q *exec.Query, out exec.Sink) (err error) {
	fromJoins, err := s.keyFilters(q)
	if err != nil {
		return err
	}
	scan, err := s.Table.Scan(q.Context, reading.Request{
		Columns: s.Columns, Filters: slices.Concat(s.Early, fromJoins, s.Late), BatchRows: q.BatchRows, Workers: q.Workers,
	})
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := scan.Close(); err == nil {
			err = closeErr
		}
	}()
	if files, ok := scan.(reading.SkippingScan); ok {
		if kept, skipped := files.Files(); skipped > 0 {
			s.Metrics.Note("skipped %d more of its files when it ran, and read %d", skipped, kept)
		}
	}
	turns := newTurns()
	err = q.Parallel(func(worker int) error {
		// A panic must stop the other workers too, or one that waits for its turn would wait for ever.
		err := exec.Guard(func() error { return s.work(q, scan, turns, worker, out) })
		if err != nil {
			turns.stop(err)
		}
		return err
	})
	if errors.Is(err, errStopped) {
		return turns.cause
	}
	return err
}

func (s *Scan) keyFilters(q *exec.Query) ([]reading.Filter, error) {
	if len(s.KeyFilters) == 0 {
		return nil, nil
	}
	rows, err := s.Table.Rows(q.Context)
	var filters []reading.Filter
	for _, key := range s.KeyFilters {
		if filter, ok := key.Slot.Filter(key.Column, rows); ok {
			s.Metrics.Note("offered a run-time filter on %s", s.Table.Schema()[key.Column].Name)
			filters = append(filters, filter)
		}
	}
	return filters, err
}

func (s *Scan) work(q *exec.Query, scan reading.Scan, turns *turns, worker int, out exec.Sink) error {
	reader, err := scan.NewReader()
	if err != nil {
		return err
	}
	var places placer
	emit := func(b *vector.Batch) error {
		if turns.stopped.Load() {
			return errStopped
		}
		if err := q.Context.Err(); err != nil {
			return err
		}
		if s.Number != 0 {
			b = places.add(b)
		}
		return out.Push(worker, b)
	}
	for !turns.stopped.Load() {
		if err := q.Context.Err(); err != nil {
			return err
		}
		split, ok, err := reader.Next()
		if err != nil || !ok {
			return err
		}
		if places.start(s.Number, split); s.Ordered {
			err = turns.read(split, reader, emit)
		} else {
			err = reader.Read(emit)
		}
		if err != nil {
			return err
		}
		if q.Progress != nil && s.Name != "" {
			q.Progress(s.Name, scan.Progress())
		}
	}
	return nil
}
