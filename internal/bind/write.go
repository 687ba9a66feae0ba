package bind

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// overwriteOption sets spark.sql.sources.partitionOverwriteMode for one table.
const overwriteOption = "partitionOverwriteMode"

// Write returns a query that gives the rows of another to a target.
func Write(rows *logical.Query, target catalog.Target, mode catalog.WriteMode, pos diag.Pos, settings *conf.Settings) *logical.Query {
	request := catalog.Write{Fields: derive.Fields(rows, settings), Mode: mode, OrderVaries: derive.OrderVaries(rows.Root)}
	return &logical.Query{Root: &logical.Write{Input: rows.Root, Target: target, Request: request, Pos: pos}, IgnoredHints: rows.IgnoredHints}
}

// stored holds rows to the lengths and NOT NULL of a table's columns.
func (b *binder) stored(at placed, rows logical.Node, table *catalog.Table) (*logical.Query, error) {
	items := logical.PassThrough(rows.Output())
	names := make([]string, len(items))
	for i, field := range table.Columns {
		if names[i] = field.Name; b.settings.CharAsString {
			field.Type = field.Type.Plain()
		}
		value, err := declared.Stored(b.request(at), items[i].Column, field)
		if err != nil {
			return nil, err
		}
		if value != items[i].Expr {
			items[i] = logical.Item{Column: items[i].Column.Fresh(), Expr: value}
		}
	}
	return &logical.Query{Root: project(rows, items), Names: names, IgnoredHints: b.ignored}, nil
}

// branches binds the queries of a multi-insert as one plan for a report: a union in which each has columns of its own.
func (b *binder) branches(node *syntax.Branches, in enclosing) (*relation, error) {
	branches, err := mapAll(node.Queries, func(query *syntax.Query) (*relation, error) { return b.query(query, in) })
	if err != nil {
		return nil, err
	}
	union := &logical.Union{}
	for _, branch := range branches {
		for _, s := range branch.slots {
			union.Columns = append(union.Columns, logical.NewColumn(s.name, s.column.Type))
		}
	}
	if err := b.spendExpressions(node, len(branches)*len(union.Columns)); err != nil {
		return nil, err
	}
	first := 0
	for _, branch := range branches {
		items := make([]logical.Item, len(union.Columns))
		for i, column := range union.Columns {
			items[i] = logical.Item{Column: column.Fresh(), Expr: logical.Null(column.Type)}
		}
		for i, s := range branch.slots {
			items[first+i].Expr = s.column
		}
		union.Inputs, first = append(union.Inputs, &logical.Project{Input: branch.node, Items: items}), first+len(branch.slots)
	}
	return relationOf(union), nil
}
