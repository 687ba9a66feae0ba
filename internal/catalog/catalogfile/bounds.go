package catalogfile

import (
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// WithoutBounds returns the tables less their columns' least and greatest values, or nil if they have none.
func WithoutBounds(tables []*catalog.Unreachable) []*catalog.Unreachable {
	without, found := slices.Clone(tables), false
	for i, t := range tables {
		if t.Analysis == nil {
			continue
		}
		table, analysis := *t, *t.Analysis
		analysis.Columns = maps.Clone(analysis.Columns)
		for name, c := range analysis.Columns {
			found = found || c.Min != nil || c.Max != nil
			c.Min, c.Max = nil, nil
			analysis.Columns[name] = c
		}
		table.Analysis, without[i] = &analysis, &table
	}
	if !found {
		return nil
	}
	return without
}
