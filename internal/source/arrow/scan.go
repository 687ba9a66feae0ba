package arrow

import (
	"context"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon/internal/arrowconv"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/source/format"
	"github.com/tenon-sql/tenon/internal/vector"
)

// splitBatches is how many of the engine's batches make a split, so that workers share a large record batch.
const splitBatches = 32

// split is some rows of a record batch.
type split struct {
	file  *file
	index int // of the file in the input
	// columns has the needed columns, with nil for one that the file lacks.
	columns  []arrow.Array
	from, to int64
}

type scan struct {
	ctx     context.Context
	table   *table
	request catalog.Request
	needed  []int
	files   []int

	mutex  sync.Mutex
	opened int
	rest   split // what is unclaimed of the current record batch; its file is nil between files
	splits int
	err    error
}

func (t *table) Scan(ctx context.Context, files []int, request catalog.Request) (format.Scan, error) {
	return &scan{ctx: ctx, table: t, request: request, needed: request.Needed(), files: files}, nil
}

func (s *scan) NewReader() (format.Reader, error) {
	r := &reader{scan: s}
	for _, column := range s.needed {
		r.batch.Cols = append(r.batch.Cols, vector.New(s.table.fields[column].Type))
	}
	var err error
	r.sieve, err = catalog.NewSieve(s.table.fields, s.request)
	return r, err
}

func (s *scan) Progress() float64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	done := float64(s.opened)
	if f := s.rest.file; f != nil {
		done -= 1 - float64(f.consumed())/float64(max(1, f.size))
	}
	return done / float64(max(1, len(s.files)))
}

func (s *scan) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.opened = len(s.files)
	return s.closeFile()
}

func (s *scan) closeFile() error {
	f := s.rest.file
	if s.rest = (split{}); f == nil {
		return nil
	}
	return f.close()
}

// advance opens the next file, reads its next record batch or closes it.
func (s *scan) advance() (err error) {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if s.rest.file == nil {
		s.rest.index = s.files[s.opened]
		s.opened++
		s.rest.file, err = openFile(s.ctx, s.table.in.Files[s.rest.index])
		return err
	}
	f := s.rest.file
	record, err := f.next()
	if err != nil {
		return err
	}
	if record == nil {
		return s.closeFile()
	}
	s.rest.columns, s.rest.from, s.rest.to = make([]arrow.Array, len(s.needed)), 0, record.NumRows()
	for i, column := range s.needed {
		at, err := s.table.positionIn(f, column)
		if err == nil && at >= 0 {
			s.rest.columns[i] = record.Column(at)
			err = f.guard(func() error { return array.Validate(record.Column(at)) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type reader struct {
	scan  *scan
	sieve *catalog.Sieve
	batch vector.Batch
	split split
}

func (r *reader) Next() (int, bool, error) {
	s := r.scan
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.err == nil && s.rest.from >= s.rest.to {
		if s.rest.file == nil && s.opened == len(s.files) {
			return 0, false, nil
		}
		s.err = s.advance()
	}
	if s.err != nil {
		return 0, false, s.err
	}
	r.split = s.rest
	r.split.to = min(r.split.to, r.split.from+int64(splitBatches*s.request.BatchRows))
	s.rest.from = r.split.to
	s.splits++
	return s.splits - 1, true, nil
}

func (r *reader) File() int { return r.split.index }

func (r *reader) Read(emit func(*vector.Batch) error) error {
	size := int64(r.scan.request.BatchRows)
	for from := r.split.from; from < r.split.to; from += size {
		if err := r.split.file.guard(func() error { return r.fill(from, min(from+size, r.split.to)) }); err != nil {
			return err
		}
		if err := r.sieve.Pass(&r.batch, emit); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) fill(from, to int64) error {
	r.batch.Len = int(to - from)
	for i, column := range r.split.columns {
		if column == nil {
			r.batch.Cols[i].ResetNull(r.batch.Len)
		} else if err := arrowconv.Fill(r.batch.Cols[i], array.NewSlice(column, from, to)); err != nil {
			return fmt.Errorf("column %q: %w", r.scan.table.fields[r.scan.needed[i]].Name, err)
		}
	}
	return nil
}
