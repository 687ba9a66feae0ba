package delta

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// scanBytes is about what the scan of one file takes.
const scanBytes = 16 << 20

// finish removes each file that has lost a row, and copies the rest of its rows to a new one.
func (e *edit) finish() error {
	if err := e.lookOver(); err != nil {
		return err
	}
	base := e.txn.base
	var touched []int
	for file := range base.state.Files {
		if e.updated.byFile[file] != nil || e.deleted.byFile[file] != nil {
			touched = append(touched, file)
			e.txn.remove(file)
		}
	}
	survivors := e.survivors()
	copied, err := e.stillHolding(survivors, touched)
	if err != nil {
		return err
	}
	// An edit that only adds rows chose them by what the table lacked, even if its plan had no need of a scan.
	e.txn.readAll = len(touched) == 0 && !base.WasRead()
	// Where whole files go and nothing comes, the removals are the feed.
	if e.feed != nil && len(copied)+len(e.txn.adds) > 0 {
		if err := e.feed.finish(e, touched); err != nil {
			return err
		}
	}
	return e.copySurvivors(survivors, copied)
}

// goneFrom returns the rows of a file that the edit updates or deletes.
func (e *edit) goneFrom(file int) *roaring64.Bitmap {
	gone := roaring64.New()
	for _, some := range [...]*roaring64.Bitmap{e.updated.byFile[file], e.deleted.byFile[file]} {
		if some != nil {
			gone.Or(some)
		}
	}
	return gone
}

// survivors returns the base without the rows that go.
func (e *edit) survivors() *source.Logged {
	base := e.txn.base
	return base.WithDeleted(func(ctx context.Context, file int) (*roaring64.Bitmap, error) {
		gone := e.goneFrom(file)
		if base.version.Deleted == nil {
			return gone, nil
		}
		before, err := base.version.Deleted(ctx, file)
		if before != nil {
			gone.Or(before)
		}
		return gone, err
	})
}

// stillHolding returns those of some files that have a survivor. Where the log's count of rows leaves none,
// the file's own count must agree, since a wrong statistic would otherwise lose rows for good.
func (e *edit) stillHolding(survivors *source.Logged, files []int) ([]int, error) {
	holds := make([]bool, len(e.txn.base.state.Files))
	group, ctx := errgroup.WithContext(e.ctx)
	group.SetLimit(max(1, e.write.Workers))
	for _, file := range files {
		stored, deleted := e.txn.base.version.Rows(file)
		if holds[file] = stored > deleted+int64(e.goneFrom(file).GetCardinality()); !holds[file] {
			group.Go(func() error {
				return scanFile(ctx, survivors, file, nil, func(b *vector.Batch) error {
					holds[file] = holds[file] || b.Len > 0
					return nil
				})
			})
		}
	}
	err := group.Wait()
	return slices.DeleteFunc(slices.Clone(files), func(file int) bool { return !holds[file] }), err
}

func (e *edit) copySurvivors(survivors *source.Logged, files []int) error {
	base := e.txn.base
	columns := base.dataColumns()
	return e.writeFromEach(e.rows, files, func(file int, to catalog.Writer) error {
		return scanFile(e.ctx, survivors, file, columns, to.Write)
	}, func(from int, made sink.ListedFile) {
		e.txn.add(made, base.state.Files[from].PartitionValues)
		e.txn.counts.copied += made.Rows
	})
}

// writeFromEach writes files from each of some old ones, side by side, and then tells of them in the order of the old.
func (e *edit) writeFromEach(out sink.Listed, files []int, fill func(file int, to catalog.Writer) error, tell func(from int, made sink.ListedFile)) error {
	adds := e.txn.base.state.Files
	// With the largest first, the workers end at about the same time.
	bySize := slices.SortedStableFunc(slices.Values(files), func(a, b int) int { return cmp.Compare(adds[b].Size, adds[a].Size) })
	series, seriesOf := make([]sink.Series, len(files)), make(map[int]int, len(files))
	for i, file := range bySize {
		series[i], seriesOf[file] = sink.Series{Folder: folderOf(adds[file].Path), Fill: func(to catalog.Writer) error { return fill(file, to) }}, i
	}
	made, err := out.WriteEach(series, e.account.Allowance()-e.account.Used(), scanBytes)
	if err != nil {
		return err
	}
	for _, file := range files {
		for _, one := range made[seriesOf[file]] {
			tell(file, one)
		}
	}
	return nil
}

// folderOf returns the folder below the table's in which a file is, or the table's own if the file is elsewhere.
func folderOf(uri string) string {
	below, err := url.PathUnescape(uri)
	if err != nil || strings.Contains(uri, ":/") || !filepath.IsLocal(below) {
		return ""
	}
	return path.Dir(below)
}

// scanFile passes some columns of a file's rows to emit, in order.
func scanFile(ctx context.Context, table *source.Logged, file int, columns []int, emit func(*vector.Batch) error) error {
	scan, err := table.ScanFile(ctx, file, reading.Request{Columns: columns, BatchRows: vector.BatchRows, Workers: 1})
	if err != nil {
		return err
	}
	return reading.Drain(scan, emit)
}
