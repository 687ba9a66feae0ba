package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Write returns a query that gives the rows of another to a target.
func Write(rows *logical.Query, target catalog.Target, mode catalog.WriteMode, pos diag.Pos, settings *conf.Settings) *logical.Query {
	request := catalog.Write{Fields: derive.Fields(rows, settings), Mode: mode, OrderVaries: derive.OrderVaries(rows.Root)}
	return &logical.Query{Root: &logical.Write{Input: rows.Root, Target: target, Request: request, Pos: pos}, IgnoredHints: rows.IgnoredHints}
}

// writtenTable finds the table that a statement writes to.
func (b *binder) writtenTable(name *syntax.Name) (*catalog.Table, catalog.Target, error) {
	id, err := TableName(name)
	if err != nil {
		return nil, nil, err
	}
	table, err := b.env.Catalog.Lookup(b.ctx, id)
	if err != nil {
		return nil, nil, b.locate(name, err)
	} else if table == nil {
		return nil, nil, b.noSuchTable(name, enclosing{})
	}
	target, writable := table.Source.(catalog.Writable)
	if !writable || table.Temporary {
		return nil, nil, b.errorf(name, "INSERT into %s is not supported: only a table made by CREATE TABLE, with no location, "+
			"takes rows; to write files, use INSERT OVERWRITE DIRECTORY", id)
	}
	return table, target, nil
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
