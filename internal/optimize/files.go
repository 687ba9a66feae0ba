package optimize

import (
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/expr/scanfilter"
	"github.com/tenon-sql/tenon/internal/logical"
)

// skipFiles narrows the scan of a table with a log to the files in which the filter above it can pass a row.
// The filter stays. As with the plug-ins of Delta and Iceberg, the table's size becomes that of those files.
func skipFiles(o *optimizer, root logical.Node) logical.Node {
	return overFilteredScans(o, root, func(filter *logical.Filter, scan *logical.Scan, table catalog.Skipping) logical.Node {
		var filters []reading.Filter
		for _, conjunct := range logical.Conjuncts(filter.Condition) {
			if o.isOnlyOf(conjunct, scan.Columns) {
				filters = append(filters, scanfilter.New(conjunct, scan.Columns, o.settings))
			}
		}
		if len(filters) == 0 {
			return filter
		}
		return o.attempt(filter, func(logical.Node) (logical.Node, error) {
			kept, err := table.Keep(o.ctx, filters...)
			if err != nil || sameFiles(kept, table) {
				return filter, err
			}
			return logical.WithInput(filter, logical.Edited(scan, func(s *logical.Scan) { s.Table, s.Whole = kept, scan.Unskipped().Table })), nil
		})
	})
}

func sameFiles(narrowed, table catalog.Skipping) bool {
	after, _ := narrowed.Files()
	before, _ := table.Files()
	return after == before
}
