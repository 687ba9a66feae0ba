package scratch

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
)

// partitioned is a table whose last columns stand for folders. As in a table of files, filters on those
// come first, so that no other filter can fail on a partition that they rule out.
type partitioned struct {
	catalog.Snapshot
	columns int
}

// Scan implements catalog.Snapshot.
func (p partitioned) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	var onPartitions, others []reading.Filter
	for _, filter := range request.Filters {
		if len(filter.Columns) > 0 && slices.Min(filter.Columns) >= len(p.Schema())-p.columns {
			onPartitions = append(onPartitions, filter)
		} else {
			others = append(others, filter)
		}
	}
	request.Filters = append(onPartitions, others...)
	return p.Snapshot.Scan(ctx, request)
}
