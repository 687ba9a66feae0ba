package arrow

import (
	"context"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// splitBatches is how many of the engine's batches make a split, so that workers share a large record batch.
const splitBatches = 32

// split is some rows of a record batch.
type split struct {
	file  *file
	index int // of the file in the input
	// columns has the needed columns, with nil for one that the file lacks.
	columns   []arrow.Array
	from, to  int64
	batchRows int64
}

type scan struct {
	ctx     context.Context
	table   *table
	request reading.Request
	needed  []int
	files   []int
	// rowBytes is what a row takes in vectors, without strings and elements.
	rowBytes int
	crew     format.Crew

	mutex  sync.Mutex
	opened int
	rest   split // what is unclaimed of the current record batch; its file is nil between files
	// positions says where the needed columns are in records of the schema, and recordBytes is the size of the last record.
	schema      *arrow.Schema
	positions   []int
	recordBytes int64
	splits      int
	err         error
}

func (t *table) Scan(ctx context.Context, files []int, request reading.Request) (format.Scan, error) {
	return &scan{
		ctx: ctx, table: t, request: request, needed: request.Needed(), files: files,
		rowBytes: format.RowBytes(t.fields, request), crew: format.Crew{Memory: t.in.Memory},
	}, nil
}

func (s *scan) NewReader() (format.Reader, error) { return &reader{scan: s}, nil }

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
		s.rest.file, err = s.table.open(s.ctx, s.table.in.Files[s.rest.index])
		if s.table.in.Ignores(err) {
			return nil
		}
		return err
	}
	f := s.rest.file
	s.rest.columns = nil
	record, err := f.next()
	if err != nil {
		return err
	}
	if record == nil {
		return s.closeFile()
	}
	s.rest.columns, s.rest.from, s.rest.to = make([]arrow.Array, len(s.needed)), 0, record.NumRows()
	if s.schema != f.records.Schema() {
		if s.positions, err = s.table.positionsIn(f, s.needed); err != nil {
			return err
		}
		s.schema = f.records.Schema()
	}
	return f.guard(errDamagedBatch, func() error {
		var payload float64
		for i, at := range s.positions {
			if at < 0 {
				continue
			}
			s.rest.columns[i] = record.Column(at)
			// The library's check refuses every array of the Null type that its own reader makes.
			if err := array.Validate(record.Column(at)); err != nil && !format.HasUntyped(f.fields[at:at+1]) {
				return err
			}
			payload += averageBytes(record.Column(at).Data())
		}
		rows := format.RowsThatFit(int(payload), format.BatchRows(s.rowBytes, s.request.BatchRows))
		s.rest.batchRows, s.recordBytes = int64(rows), f.allocator.used
		return nil
	})
}

// averageBytes returns about what a row's strings and elements take once they are copied.
func averageBytes(data arrow.ArrayData) (bytes float64) {
	if data.DataType().ID() == arrow.DICTIONARY {
		return averageBytes(data.Dictionary())
	}
	const firstDataBuffer = 2 // after the validity and the offsets
	for _, buffer := range data.Buffers()[min(firstDataBuffer, len(data.Buffers())):] {
		if buffer != nil {
			bytes += float64(buffer.Len())
		}
	}
	for _, child := range data.Children() {
		bytes += float64(child.Len()) * (format.ValueBytes + averageBytes(child))
	}
	return bytes / float64(max(1, data.Len()))
}

type reader struct {
	scan    *scan
	sieve   *reading.Sieve
	batch   vector.Batch
	fillers []*format.Filler
	split   split
	member  format.Member
}

func (r *reader) Next() (int, bool, error) {
	s := r.scan
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r.split = split{}
	for s.err == nil && s.rest.from >= s.rest.to {
		if s.rest.file == nil && s.opened == len(s.files) {
			return 0, false, nil
		}
		s.err = s.advance()
	}
	if s.err != nil {
		return 0, false, s.err
	}
	// Each reader may be the last to hold a record batch.
	if !s.crew.Keeps(&r.member, s.recordBytes+format.ReaderBytes(s.rowBytes, int(s.rest.batchRows))) {
		*r = reader{scan: s, member: r.member}
		return 0, false, nil
	}
	r.split = s.rest
	r.split.to = min(r.split.to, r.split.from+splitBatches*r.split.batchRows)
	s.rest.from = r.split.to
	s.splits++
	return s.splits - 1, true, nil
}

func (r *reader) File() int { return r.split.index }

func (r *reader) Read(emit func(*vector.Batch) error) error {
	if r.sieve == nil {
		if err := r.prepare(); err != nil {
			return err
		}
	}
	size := r.split.batchRows
	for from := r.split.from; from < r.split.to; from += size {
		if err := r.split.file.guard(errDamagedBatch, func() error { return r.fill(from, min(from+size, r.split.to)) }); err != nil {
			return err
		}
		if err := r.sieve.Pass(&r.batch, emit); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) prepare() (err error) {
	s := r.scan
	for _, column := range s.needed {
		r.batch.Cols = append(r.batch.Cols, vector.New(s.table.fields[column].Type))
		r.fillers = append(r.fillers, s.table.in.Declared.Filler(s.table.fields[column]))
	}
	r.sieve, err = reading.NewSieve(s.table.fields, s.request)
	return err
}

func (r *reader) fill(from, to int64) error {
	r.batch.Len = int(to - from)
	for i, column := range r.split.columns {
		if column == nil {
			r.fillers[i].Fill(r.batch.Cols[i], r.batch.Len)
		} else if err := arrowconv.Fill(r.batch.Cols[i], array.NewSlice(column, from, to)); err != nil {
			return fault(fmt.Sprintf("column %q: %v", r.scan.table.fields[r.scan.needed[i]].Name, err))
		}
	}
	return nil
}
