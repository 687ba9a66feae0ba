package parquet

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	// A local read costs little beyond its bytes. A remote one costs a round trip, so the chunks share a large buffer.
	localReadAhead       = 2 << 10
	remoteBufferBytes    = 12 << 20
	leastRemoteReadAhead = 64 << 10
)

// windowRows returns the numbers of all the rows of the largest window.
var windowRows = sync.OnceValue(func() []int32 { return vector.AllRows(maxWindowRows) })

func allRows(n int) []int32 {
	if n <= vector.BatchRows {
		return vector.AllRows(n)
	}
	return windowRows()[:n:n]
}

// slot is a column that a reader needs.
type slot struct {
	types.Field
	column
	// flat is the column again, if it is of that kind.
	flat   *flatColumn
	limits []reading.Bound
}

func (s *slot) blame(err error) error {
	if err == nil {
		return nil
	}
	return damage{fmt.Errorf("column %s: %w", s.Name, err)}
}

// damage marks an error in reading the file, as opposed to one from a filter or from the receiver of the rows.
type damage struct{ error }

type reader struct {
	scan    *scan
	scratch scratch
	// slots has the scan's needed columns.
	slots   []*slot
	output  projection
	filters *filters
	strict  *strictFilters

	split split
	group rowGroup
	// open is the file that group.handle and the slots are for.
	open      *file
	chunks    []*chunk
	survivors survivors
	// survival is the share of the last window that passed the filters.
	survival float64
	// heavy says that one of the chunks is.
	heavy  bool
	member format.Member
}

// projection reads some columns into a batch.
type projection struct {
	slots []*slot
	batch *vector.Batch
}

func (p *projection) read(rows []int32) (*vector.Batch, error) {
	p.batch.Len = len(rows)
	for i, s := range p.slots {
		if err := s.read(p.batch.Cols[i], rows); err != nil {
			return nil, s.blame(err)
		}
	}
	return p.batch, nil
}

// prepare makes the slots and the filters, the first time.
func (r *reader) prepare() (err error) {
	if r.filters != nil {
		return nil
	}
	for _, column := range r.scan.needed {
		r.slots = append(r.slots, &slot{Field: r.scan.table.schema[column]})
	}
	r.output = r.project(r.scan.request.Columns)
	r.filters, err = newFilters(r)
	return err
}

// slotOf returns the slot of one of the table's columns, or nil if it is not needed.
func (r *reader) slotOf(column int) *slot {
	if at, ok := slices.BinarySearch(r.scan.needed, column); ok {
		return r.slots[at]
	}
	return nil
}

func (r *reader) project(columns []int) projection {
	p := projection{batch: &vector.Batch{}}
	for _, column := range columns {
		s := r.slotOf(column)
		p.slots, p.batch.Cols = append(p.slots, s), append(p.batch.Cols, vector.New(s.Type))
	}
	return p
}

func (r *reader) Next() (number int, ok bool, err error) {
	crew := &r.scan.crew
	if !crew.Keeps(&r.member, r.scan.leastBytes()) {
		return 0, false, r.retire()
	}
	if err := r.prepare(); err != nil {
		return 0, false, err
	}
	if !crew.Keeps(&r.member, r.bytesForNextSplit()) {
		return 0, false, r.retire()
	}
	r.split, number, ok, err = r.scan.claim()
	return number, ok, err
}

func (r *reader) File() int { return r.split.file }

func (r *reader) Read(emit func(*vector.Batch) error) error {
	f := r.scan.table.files[r.split.file]
	if err := r.openFile(f, r.split.layout); r.scan.table.ignores(err) {
		return nil
	} else if err != nil {
		return err
	}
	err := r.readSplit(emit)
	// The mark is looked for on the error itself: one from emit must go back as it is.
	damaged, isDamage := err.(damage) //nolint:errorlint // see above
	if err != nil && !isDamage {
		return err
	}
	// A file that has changed explains any damage.
	if changed := r.group.handle.Verify(); changed != nil || err == nil {
		return changed
	}
	return f.blame(damaged.error)
}

func (r *reader) openFile(f *file, l *layout) error {
	if r.open == f {
		return nil
	}
	if err := r.closeFile(); err != nil {
		return err
	}
	r.chunks = r.chunks[:0]
	for i, s := range r.slots {
		opened, err := r.scan.table.openColumn(f, l, r.scan.needed[i], &r.scratch)
		if err != nil {
			return f.blame(s.blame(err))
		}
		s.column, r.chunks = opened, append(r.chunks, opened.chunks()...)
		if s.flat, _ = opened.(*flatColumn); s.flat != nil && len(s.limits) > 0 {
			s.flat.bounds = newBounds(s.flat.conversion, l)
			s.flat.bounds.limits = s.limits
		}
	}
	handle, err := f.Open(r.scan.ctx)
	if err != nil {
		return err
	}
	r.open, r.group = f, rowGroup{layout: l, handle: handle, readAhead: localReadAhead}
	if storage.IsRemote(f.Path) {
		r.group.readAhead = max(leastRemoteReadAhead, remoteBufferBytes/(len(r.chunks)+1))
	}
	return nil
}

func (r *reader) closeFile() error {
	if r.open == nil {
		return nil
	}
	for _, s := range r.slots {
		s.close()
	}
	r.open = nil
	return r.group.handle.Close()
}

func (r *reader) close() error {
	r.scratch.free()
	return r.closeFile()
}

// retire closes a reader and lets go of its buffers, while the scan goes on.
func (r *reader) retire() error {
	err := r.close()
	*r = reader{scan: r.scan, member: r.member}
	return err
}

func (r *reader) readSplit(emit func(*vector.Batch) error) error {
	ranges, err := r.startGroup()
	if len(ranges) == 0 {
		return err
	}
	if err := r.prefetch(); err != nil {
		return err
	}
	r.filters.startGroup()
	most := r.largestWindow()
	r.heavy = slices.ContainsFunc(r.chunks, func(c *chunk) bool { return c.heavy })
	for _, left := range ranges {
		for left.from < left.to {
			size := min(most, int(float64(windowBatches*r.scan.request.BatchRows)/r.survival))
			w, err := r.fit(window{left.from, min(left.to, left.from+size)})
			if err == nil {
				err = r.readWindow(w, emit)
			}
			if err != nil {
				return err
			}
			left.from = w.to
		}
	}
	return nil
}

// startGroup starts the columns on the split's row group, and returns the rows that statistics do not rule out.
func (r *reader) startGroup() ([]window, error) {
	r.group.index, r.scratch.pages = r.split.group, newPageAccount(r.scan.crew.Memory, len(r.chunks))
	for _, s := range r.slots {
		if err := s.start(&r.group); err != nil {
			return nil, s.blame(err)
		}
		if s.flat != nil && s.flat.bounds != nil && s.flat.bounds.exclude(s.flat.info.Statistics, s.flat.info.Values) {
			return nil, nil
		}
	}
	var excluded []window
	for _, s := range r.slots {
		if s.flat != nil && s.flat.bounds != nil {
			more, err := s.flat.excludedRows()
			if err != nil {
				return nil, s.blame(err)
			}
			excluded = append(excluded, more...)
		}
	}
	return subtract(r.split.rows, excluded), nil
}

// prefetch asks object storage for the start of all the chunks at once, instead of waiting for each in turn.
func (r *reader) prefetch() error {
	if r.group.readAhead == localReadAhead {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for _, c := range r.chunks {
		group.Go(func() error { return c.readAhead(c.next, 0) })
	}
	if err := group.Wait(); err != nil {
		return damage{err}
	}
	return nil
}

func (r *reader) readWindow(w window, emit func(*vector.Batch) error) error {
	if err := r.scan.ctx.Err(); err != nil {
		return err
	}
	for _, s := range r.slots {
		s.moveTo(w)
	}
	all := r.survivors.of(allRows(w.to-w.from), r.split.layout.firstRows[r.split.group]+int64(w.from), r.split.deleted)
	rows, err := r.filters.apply(all)
	if _, isDamage := err.(damage); isDamage { //nolint:errorlint // the mark is never wrapped
		return err
	} else if err != nil {
		return r.readStrictly(all, emit)
	}
	r.survival = float64(len(rows)+1) / float64(len(all)+1)
	size := r.scan.request.BatchRows
	for batches := (len(rows) + size - 1) / size; batches > 0; batches-- {
		n := (len(rows) + batches - 1) / batches
		batch, err := r.output.read(rows[:n])
		if err == nil {
			err = r.emitInParts(batch, emit)
		}
		if err != nil {
			return err
		}
		rows = rows[n:]
	}
	return nil
}

// strictFilters applies all the filters in the order of the request.
type strictFilters struct {
	input projection
	sieve *reading.Sieve
}

// readStrictly reads a window on which a filter failed. The filters had been reordered,
// so the error counts only if it also happens on the rows that the filter was meant to see.
func (r *reader) readStrictly(all []int32, emit func(*vector.Batch) error) error {
	if r.strict == nil {
		sieve, err := reading.NewSieve(r.scan.table.schema, r.scan.request)
		if err != nil {
			return err
		}
		r.strict = &strictFilters{r.project(r.scan.needed), sieve}
	}
	for rows := range slices.Chunk(all, r.scan.request.BatchRows) {
		batch, err := r.strict.input.read(rows)
		if err == nil {
			err = r.strict.sieve.Pass(batch, emit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
