package scratch

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/tablescan"
)

// Partitioned is a table whose last Columns columns stand for folders. As in a table of files, filters on those
// come first, so that no other filter can fail on a partition that they rule out.
type Partitioned struct {
	catalog.Snapshot
	Columns int
}

// Scan implements catalog.Snapshot.
func (p Partitioned) Scan(ctx context.Context, request tablescan.Request) (tablescan.Scan, error) {
	var onPartitions, others []tablescan.Filter
	for _, filter := range request.Filters {
		if len(filter.Columns) > 0 && slices.Min(filter.Columns) >= len(p.Schema())-p.Columns {
			onPartitions = append(onPartitions, filter)
		} else {
			others = append(others, filter)
		}
	}
	request.Filters = append(onPartitions, others...)
	return p.Snapshot.Scan(ctx, request)
}
