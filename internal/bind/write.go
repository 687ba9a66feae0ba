package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// Write returns a query that gives the rows of another to a target.
func Write(rows *logical.Query, target catalog.Target, mode catalog.WriteMode, pos diag.Pos, settings *conf.Settings) *logical.Query {
	request := catalog.Write{Fields: derive.Fields(rows, settings), Mode: mode, OrderVaries: derive.OrderVaries(rows.Root)}
	return &logical.Query{Root: &logical.Write{Input: rows.Root, Target: target, Request: request, Pos: pos}, IgnoredHints: rows.IgnoredHints}
}

// overwriteOption sets spark.sql.sources.partitionOverwriteMode for one table.
const overwriteOption = "partitionOverwriteMode"

// overwriteMode goes by the table's own option, and failing that the setting.
func (b *binder) overwriteMode(table *catalog.Table) catalog.WriteMode {
	dynamic := b.settings.DynamicOverwrite
	for key, value := range table.Options {
		if strings.EqualFold(key, overwriteOption) {
			dynamic = strings.EqualFold(strings.TrimSpace(value), "dynamic")
		}
	}
	if dynamic && table.PartitionColumns > 0 {
		return catalog.OverwritePartitions
	}
	return catalog.Overwrite
}
