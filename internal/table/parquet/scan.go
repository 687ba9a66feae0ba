package parquet

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// leastSplitRows is the smallest part of a row group that is worth a worker. Parts may each decompress the same pages.
const leastSplitRows = 32 << 10

// split is some rows of one row group.
type split struct {
	file   int
	layout *layout
	group  int
	rows   window
	// deleted is for the whole file, or nil.
	deleted *roaring64.Bitmap
}

type scan struct {
	ctx     context.Context
	table   *Table
	request reading.Request
	needed  []int
	nested  bool
	files   []int
	// rowBytes is what a row takes in vectors, without strings and elements.
	rowBytes int
	crew     format.Crew

	// prefetched counts the files whose footers a reader has set out to load, and opened those that have been cut up.
	prefetched, opened atomic.Int64
	progress           atomic.Uint64

	mutex sync.Mutex
	// splits are those of the last file opened, of which taken have been claimed.
	splits         []split
	taken, claimed int
	readers        []*reader
}

// Scan implements format.Table.
func (t *Table) Scan(ctx context.Context, files []int, request reading.Request) (format.Scan, error) {
	s := &scan{ctx: ctx, table: t, request: request, needed: request.Needed(), files: files}
	s.rowBytes, s.crew.Memory = format.RowBytes(t.schema, request), t.memory
	s.request.BatchRows = format.BatchRows(s.rowBytes, request.BatchRows)
	s.nested = slices.ContainsFunc(s.needed, func(column int) bool { return isNested(t.schema[column].Type) })
	return s, nil
}

func isNested(t types.Type) bool {
	return t.Layout() == types.LayoutStruct || t.Layout() == types.LayoutList || t.Kind == types.KindVariant
}

func (s *scan) NewReader() (format.Reader, error) {
	r := &reader{scan: s, survival: 1}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.readers = append(s.readers, r)
	return r, nil
}

func (s *scan) Progress() float64 { return math.Float64frombits(s.progress.Load()) }

func (s *scan) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var errs []error
	for _, r := range s.readers {
		errs = append(errs, r.close())
	}
	s.readers = nil
	return errors.Join(errs...)
}

// claim returns the next split and its number.
func (s *scan) claim() (next split, number int, ok bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if next, ok, err = s.upcoming(); !ok {
		return next, 0, false, err
	}
	s.taken, s.claimed = s.taken+1, s.claimed+1
	done := float64(s.opened.Load()-1) + float64(s.taken)/float64(len(s.splits))
	s.progress.Store(math.Float64bits(done / float64(len(s.files))))
	return next, s.claimed - 1, true, nil
}

// peek returns the split that would be claimed next. A failure shows again when it is.
func (s *scan) peek() (split, bool) {
	s.prefetch()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	next, ok, _ := s.upcoming()
	return next, ok
}

func (s *scan) upcoming() (next split, ok bool, err error) {
	for s.taken == len(s.splits) {
		opened := int(s.opened.Load())
		if opened == len(s.files) {
			s.progress.Store(math.Float64bits(1))
			return split{}, false, nil
		}
		if err := s.cut(s.files[opened]); err != nil && !s.table.ignores(err) {
			return split{}, false, err
		}
		s.opened.Add(1)
	}
	return s.splits[s.taken], true, nil
}

// prefetch loads a footer that will soon be needed, outside the lock, so that readers of many small files do not queue.
// A failure shows again when the file's turn comes.
func (s *scan) prefetch() {
	next := s.prefetched.Load()
	if next < min(int64(len(s.files)), s.opened.Load()+int64(s.request.Workers)) && s.prefetched.CompareAndSwap(next, next+1) {
		_, _ = s.table.files[s.files[next]].load(s.ctx, &s.table.settings)
	}
}

// cut makes a file's splits: its row groups, in parts if there are too few to keep the workers busy.
func (s *scan) cut(position int) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	l, err := s.table.files[position].load(s.ctx, &s.table.settings)
	if err != nil {
		return err
	}
	var deleted *roaring64.Bitmap
	if find := s.table.logged.Deleted; find != nil {
		if deleted, err = find(s.ctx, position); err != nil {
			return err
		}
	}
	s.splits, s.taken = s.splits[:0], 0
	share := max(leastSplitRows, l.rows*int64(len(s.files))/int64(max(1, s.request.Workers)))
	for index, group := range l.Groups {
		parts := max(1, (group.Rows+share/2)/share)
		if s.nested || group.Rows < 2*leastSplitRows {
			parts = min(1, group.Rows)
		}
		for part := range parts {
			rows := window{int(group.Rows * part / parts), int(group.Rows * (part + 1) / parts)}
			s.splits = append(s.splits, split{position, l, index, rows, deleted})
		}
	}
	return nil
}
