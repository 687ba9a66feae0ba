package warehouse

import (
	"context"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// WithFileColumns implements catalog.Filed.
func (l *listed) WithFileColumns() (catalog.Snapshot, int) {
	files, first := l.PartitionedByFile()
	return &listed{files, l.size, l.described}, first
}

// WithFileColumns implements catalog.Filed. It lists nothing yet.
func (p *partitioned) WithFileColumns() (catalog.Snapshot, int) {
	first := len(p.Schema()) - p.PartitionColumns()
	wider := &partitionedWithFiles{partitioned: p, schema: slices.Insert(slices.Clone(p.Schema()), first, catalog.FileColumns...)}
	wider.all = sync.OnceValues(func() (catalog.Snapshot, error) { return withFileColumns(p.whole()) })
	return wider, first
}

// NumbersRows implements catalog.Filed.
func (p *partitioned) NumbersRows() bool { return p.spec.NumbersRows() }

func withFileColumns(rows catalog.Snapshot, err error) (catalog.Snapshot, error) {
	if err == nil {
		rows, _ = rows.(catalog.Filed).WithFileColumns()
	}
	return rows, err
}

type partitionedWithFiles struct {
	*partitioned
	schema []types.Field
	all    func() (catalog.Snapshot, error)
}

func (p *partitionedWithFiles) Schema() []types.Field { return p.schema }

func (p *partitionedWithFiles) Pick(ctx context.Context, filters ...reading.Filter) (catalog.Snapshot, error) {
	filters = slices.Clone(filters)
	for i, filter := range filters {
		filters[i].Columns = convert(filter.Columns, func(column int) int { return column - len(catalog.FileColumns) })
	}
	return withFileColumns(p.partitioned.Pick(ctx, filters...))
}

func (p *partitionedWithFiles) Statistics(ctx context.Context, column int) (catalog.Statistics, error) {
	rows, err := p.all()
	if err != nil {
		return catalog.Statistics{}, err
	}
	return rows.Statistics(ctx, column)
}

func (p *partitionedWithFiles) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	rows, err := p.all()
	if err != nil {
		return nil, err
	}
	return rows.Scan(ctx, request)
}
