package text

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// Decoder turns chunks into batches, for one goroutine.
type Decoder interface {
	Decode(c *Chunk, emit func(*vector.Batch) error) error
}

// Table is a format.Table of text files.
type Table struct {
	Files    Files
	Fields   []types.Field
	Resolved format.Options
	// NewDecoder returns a decoder of the given ascending columns.
	NewDecoder func(columns []int, batchRows int) Decoder

	rows atomic.Pointer[int64]
}

// Schema implements format.Table.
func (t *Table) Schema() []types.Field { return t.Fields }

// Options implements format.Table.
func (t *Table) Options() format.Options { return t.Resolved }

// Rows implements format.Table, from the rows of a sample and its share of the bytes.
func (t *Table) Rows(ctx context.Context) (int64, error) {
	if rows := t.rows.Load(); rows != nil {
		return *rows, nil
	}
	var rows int64
	count := func(c *Chunk) (n int64, err error) {
		err = t.NewDecoder(nil, vector.BatchRows).Decode(c, func(b *vector.Batch) error {
			n += int64(b.Len)
			return nil
		})
		return n, err
	}
	share, err := sample(ctx, &t.Files, reach{bytes: countedBytes}, count, func(n int64) { rows += n })
	if err != nil {
		return 0, err
	}
	rows = int64(float64(rows) / share)
	t.rows.Store(&rows)
	return rows, nil
}

// Statistics implements format.Table. Nothing is known without reading.
func (t *Table) Statistics(context.Context, int) (catalog.Statistics, error) {
	return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

// Scan implements format.Table, with a split for each chunk.
// Only reading and framing take turns: the rest of the work is the readers' own.
func (t *Table) Scan(ctx context.Context, files []int, request reading.Request) (format.Scan, error) {
	rowBytes := format.RowBytes(t.Fields, request)
	batchRows := format.BatchRows(rowBytes, request.BatchRows)
	chunkBytes := max(request.BatchRows*chunkBytesPerRow, batchRows*rowBytes/format.ValueBytes*shortFieldBytes)
	return &scan{
		ctx: ctx, table: t, request: request, total: t.Files.storedBytes(files),
		batchRows: batchRows, readerBytes: format.ReaderBytes(rowBytes, batchRows), crew: format.Crew{Memory: t.Files.Memory},
		cutter: cutter{files: &t.Files, queue: files, chunkBytes: chunkBytes},
	}, nil
}

type scan struct {
	ctx         context.Context
	table       *Table
	request     reading.Request
	total       int64
	consumed    atomic.Int64
	batchRows   int
	readerBytes int64
	crew        format.Crew

	mutex  sync.Mutex
	cutter cutter
	// largest is the size of the largest chunk so far.
	splits, largest int
	err             error
}

func (s *scan) NewReader() (format.Reader, error) {
	return &reader{scan: s}, nil
}

func (s *scan) Progress() float64 { return float64(s.consumed.Load()) / float64(max(1, s.total)) }

func (s *scan) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.cutter.queue = nil
	return s.cutter.closeFile()
}

type reader struct {
	scan    *scan
	sieve   *reading.Sieve
	decoder Decoder
	buffer  []byte
	chunk   *Chunk
	member  format.Member
}

// heldChunks is about how many times its chunk a reader holds, with the places and the values of the fields.
const heldChunks = 8

func (r *reader) Next() (int, bool, error) {
	s := r.scan
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.crew.Keeps(&r.member, int64(heldChunks*max(s.largest, s.cutter.chunkBytes))+s.readerBytes) {
		*r = reader{scan: s, member: r.member}
		return 0, false, nil
	}
	if s.err == nil {
		r.chunk, s.err = s.cutter.cut(s.ctx, &r.buffer)
	}
	if s.err != nil || r.chunk == nil {
		return 0, false, s.err
	}
	s.consumed.Store(s.cutter.consumed())
	s.splits, s.largest = s.splits+1, max(s.largest, len(r.chunk.Text))
	return s.splits - 1, true, nil
}

func (r *reader) File() int { return r.chunk.file }

func (r *reader) Read(emit func(*vector.Batch) error) error {
	if err := r.chunk.checkEncoding(); err != nil {
		return err
	}
	if s := r.scan; r.decoder == nil {
		sieve, err := reading.NewSieve(s.table.Fields, s.request)
		if err != nil {
			return err
		}
		r.sieve, r.decoder = sieve, s.table.NewDecoder(s.request.Needed(), s.batchRows)
	}
	return r.decoder.Decode(r.chunk, func(b *vector.Batch) error { return r.sieve.Pass(b, emit) })
}
