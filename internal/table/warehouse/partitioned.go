package warehouse

import (
	"context"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// partitioned is the catalog.Partitioned of a table. It lists a partition's folder when a statement first wants it.
type partitioned struct {
	tableSource
	spec     source.Spec
	settings conf.Settings
	// whole lists all the partitions.
	whole func() (catalog.Snapshot, error)

	mutex sync.Mutex
	// pinned is the table when it was first listed, and folders its partitions.
	pinned  sighting
	folders *source.Folders
	// picks holds the snapshot of each set of partitions, so that equal scans are known to be so.
	picks []pick
}

type pick struct {
	partitions []int32
	rows       *listed
}

func newPartitioned(ctx context.Context, table tableSource, spec source.Spec, settings *conf.Settings) *partitioned {
	p := &partitioned{tableSource: table, spec: spec, settings: *settings}
	p.whole = sync.OnceValues(func() (catalog.Snapshot, error) { return p.Pick(ctx) })
	return p
}

// PartitionColumns implements catalog.Partitioned.
func (p *partitioned) PartitionColumns() int { return p.table.PartitionColumns }

// Pick implements catalog.Partitioned.
func (p *partitioned) Pick(ctx context.Context, filters ...reading.Filter) (catalog.Snapshot, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var rows *listed
	err := p.warehouse.Read(ctx, func(c Contents) (err error) {
		if p.pinned.table == nil {
			if err := p.pin(c); err != nil {
				return err
			}
		}
		partitions, err := p.folders.Passing(filters)
		if err != nil {
			return err
		}
		rows, err = p.list(ctx, c, partitions)
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

func (p *partitioned) pin(c Contents) (err error) {
	seen, err := c.sightAgain(p.sighting)
	if err != nil {
		return err
	}
	now, spec := seen.table, p.spec
	spec.Store = seen.store(p.warehouse)
	folders := make([]source.Folder, len(now.Partitions))
	for i, partition := range now.Partitions {
		folders[i] = source.Folder{Path: now.FolderOf(partition), Values: partition.Values}
	}
	if p.folders, err = source.NewFolders(spec, now.PartitionColumns, folders, &p.settings); err == nil {
		p.pinned = seen
	}
	return err
}

func (p *partitioned) list(ctx context.Context, c Contents, partitions []int32) (*listed, error) {
	if at := slices.IndexFunc(p.picks, func(earlier pick) bool { return slices.Equal(earlier.partitions, partitions) }); at >= 0 {
		return p.picks[at].rows, nil
	}
	if !p.folders.AreListed(partitions) {
		if err := c.checkListable(p.pinned); err != nil {
			return nil, err
		}
	}
	files, err := p.folders.Open(ctx, partitions)
	if err != nil {
		return nil, err
	}
	size := catalog.Size{
		Basis: catalog.SizeOfPartitions, Bytes: files.Bytes(), Analysis: p.table.Analysis,
		Picked: len(partitions), Partitions: len(p.pinned.table.Partitions),
	}
	rows := &listed{files, size, p.pinned.table}
	p.picks = append(p.picks, pick{partitions, rows})
	return rows, nil
}

// Size implements catalog.Sized.
func (p *partitioned) Size() catalog.Size { return sizeOf(p.table, catalog.SizeUnknown) }

// OrderVaries implements catalog.Computed.
func (p *partitioned) OrderVaries() bool { return p.table.OrderVaries }

func (p *partitioned) Schema() []types.Field { return p.spec.Schema }

// Bytes leaves a failure for the scan to report.
func (p *partitioned) Bytes() int64 {
	rows, err := p.whole()
	if err != nil {
		return 0
	}
	return rows.Bytes()
}

func (p *partitioned) Rows(ctx context.Context) (int64, error) {
	rows, err := p.whole()
	if err != nil {
		return 0, err
	}
	return rows.Rows(ctx)
}

func (p *partitioned) Statistics(ctx context.Context, column int) (catalog.Statistics, error) {
	rows, err := p.whole()
	if err != nil {
		return catalog.Statistics{}, err
	}
	return rows.Statistics(ctx, column)
}

func (p *partitioned) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	rows, err := p.whole()
	if err != nil {
		return nil, err
	}
	return rows.Scan(ctx, request)
}

// Parts implements catalog.Weighed.
func (p *partitioned) Parts(ctx context.Context) ([]catalog.Part, error) {
	rows, err := p.Pick(ctx)
	if err != nil {
		return nil, err
	}
	all := rows.(*listed)
	parts := make([]catalog.Part, len(all.described.Partitions))
	for i, bytes := range all.BytesByPartition() {
		parts[i] = catalog.Part{Values: all.described.Partitions[i].Values, Bytes: bytes}
	}
	return parts, nil
}
