package source

import (
	"context"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/parquet"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Logged is the catalog.Skipping of a Version. It reads no file before it must.
type Logged struct {
	version  Version
	memory   int64
	settings conf.Settings
	// kept has ascending positions in the version's Files, and picked the filters that left those.
	kept   []int32
	picked []reading.Filter
	data   *parquet.Table
	// reads is shared with the snapshots that are made from this one, whose first ownColumns are the table's.
	reads      *reads
	ownColumns int
}

// reads has the filters of each scan.
type reads struct {
	mutex sync.Mutex
	scans [][]reading.Filter
}

// NewLogged returns the snapshot of a version. Of the spec, only Memory counts.
func NewLogged(spec Spec, version Version, settings *conf.Settings) *Logged {
	t := &Logged{memory: spec.Memory, settings: *settings, kept: vector.AllRows(len(version.Files)), reads: &reads{}, ownColumns: len(version.Schema)}
	version.Key = storage.Canonical(storage.Absolute(version.Location))
	return t.of(version)
}

// AsPast returns the snapshot as one that time travel picked.
func (t *Logged) AsPast() *Logged {
	past := *t
	past.version.Past = true
	return &past
}

// of returns the snapshot with other columns or deleted rows, over the same files.
func (t *Logged) of(version Version) *Logged {
	changed := *t
	changed.version = version
	changed.data = parquet.OpenLogged(format.Input{Files: version.Files, Schema: version.Schema, Settings: &t.settings, Memory: t.memory}, version.Logged).Over(t.kept)
	return &changed
}

// Version implements catalog.Skipping.
func (t *Logged) Version() catalog.Version { return t.version.Version }

// Files implements catalog.Skipping.
func (t *Logged) Files() (kept, skipped int) { return len(t.kept), len(t.version.Files) - len(t.kept) }

// Schema implements catalog.Snapshot.
func (t *Logged) Schema() []types.Field { return t.version.Schema }

// Bytes implements catalog.Snapshot.
func (t *Logged) Bytes() (bytes int64) {
	for _, file := range t.kept {
		bytes += t.version.Files[file].Size
	}
	return bytes
}

// Rows implements catalog.Snapshot.
func (t *Logged) Rows(ctx context.Context) (int64, error) {
	if stored, deleted, known := t.countRows(); known {
		return stored - deleted, nil
	}
	return t.data.Rows(ctx)
}

// StoredRows implements catalog.Skipping.
func (t *Logged) StoredRows() int64 {
	stored, _, _ := t.countRows()
	return stored
}

func (t *Logged) countRows() (stored, deleted int64, known bool) {
	if t.version.Rows == nil {
		return 0, 0, false
	}
	for _, file := range t.kept {
		some, gone := t.version.Rows(int(file))
		if some < 0 {
			return 0, 0, false
		}
		stored, deleted = stored+some, deleted+gone
	}
	return stored, min(deleted, stored), true
}

// Statistics implements catalog.Snapshot.
func (t *Logged) Statistics(ctx context.Context, column int) (catalog.Statistics, error) {
	if values, files := t.constants(t.kept, []int{column}); len(files) == len(t.kept) {
		return statisticsOf(values.Cols[0]), nil
	}
	return t.data.Statistics(ctx, column)
}

// Keep implements catalog.Skipping.
func (t *Logged) Keep(ctx context.Context, filters ...reading.Filter) (catalog.Skipping, error) {
	kept, _, err := t.skip(ctx, filters)
	fewer := *t
	fewer.kept, fewer.picked, fewer.data = kept, slices.Concat(t.picked, filters), t.data.Over(kept)
	return &fewer, err
}

// Scan implements catalog.Snapshot.
func (t *Logged) Scan(ctx context.Context, request reading.Request) (_ reading.Scan, err error) {
	if !request.Sample {
		t.noteRead(request.Filters)
	}
	var kept []int32
	if kept, request.Filters, err = t.skip(ctx, request.Filters); err != nil {
		return nil, err
	}
	return t.scanFiles(ctx, kept, request)
}

// scanFiles finds a missing file before it gives any row, where that costs no request.
func (t *Logged) scanFiles(ctx context.Context, files []int32, request reading.Request) (reading.Scan, error) {
	positions := make([]int, len(files))
	for i, position := range files {
		positions[i] = int(position)
		if file := t.version.Files[position]; !storage.IsRemote(file.Path) {
			if err := file.Check(ctx); err != nil {
				return nil, err
			} else if t.version.Check == nil {
				continue
			} else if err := t.version.Check(ctx, int(position)); err != nil {
				return nil, err
			}
		}
	}
	inner, err := t.data.Scan(ctx, positions, request)
	return skippingScan{&scan{Scan: inner}, len(files), len(t.kept) - len(files)}, err
}

// skippingScan is a reading.SkippingScan.
type skippingScan struct {
	reading.Scan
	kept, skipped int
}

func (s skippingScan) Files() (kept, skipped int) { return s.kept, s.skipped }

// ScanFile reads one file, by its position in the version. It does not count as a read for MayHaveRead.
func (t *Logged) ScanFile(ctx context.Context, file int, request reading.Request) (reading.Scan, error) {
	return t.scanFiles(ctx, []int32{int32(file)}, request)
}

// noteRead leaves out the filters that come from a join's keys, which are gone with the query, and those on further columns.
func (t *Logged) noteRead(filters []reading.Filter) {
	filters = slices.DeleteFunc(slices.Concat(t.picked, filters), func(f reading.Filter) bool {
		return f.Optional || slices.ContainsFunc(f.Columns, func(column int) bool { return column >= t.ownColumns })
	})
	t.reads.mutex.Lock()
	defer t.reads.mutex.Unlock()
	t.reads.scans = append(t.reads.scans, filters)
}

// WasRead reports whether this snapshot, or one made from it, has been scanned.
func (t *Logged) WasRead() bool {
	t.reads.mutex.Lock()
	defer t.reads.mutex.Unlock()
	return len(t.reads.scans) > 0
}

// MayHaveRead reports whether one of those scans might have found a row in other files, which have the same columns.
func (t *Logged) MayHaveRead(ctx context.Context, other *Logged) (bool, error) {
	t.reads.mutex.Lock()
	defer t.reads.mutex.Unlock()
	for _, filters := range t.reads.scans {
		if kept, _, err := other.skip(ctx, filters); len(kept) > 0 || err != nil {
			return true, err
		}
	}
	return false, nil
}
