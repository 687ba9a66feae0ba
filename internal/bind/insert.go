package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Insert binds an INSERT, as a write to the target that into makes of its table.
func Insert(env Env, insert *syntax.Insert, into func(*catalog.Table) catalog.Target) (*logical.Query, error) {
	b := newBinder(env)
	table, err := b.lookup(insert.Table, enclosing{})
	if err != nil {
		return nil, err
	} else if !table.IsLastingTable() || table.Name == nil {
		return nil, b.errorf(insert.Table, "INSERT into %s is not supported: only a table made by CREATE TABLE "+
			"takes rows; to write files, use INSERT OVERWRITE DIRECTORY", insert.Table)
	}
	mode := catalog.Append
	if insert.Overwrite {
		mode = b.overwriteMode(table)
	}
	rows, err := b.inserted(insert, table)
	if err != nil {
		return nil, err
	}
	return Write(rows, into(table), mode, insert.Pos(), b.settings), nil
}

// inserted binds the rows of an INSERT as a query that has the table's columns.
// A column that the statement leaves out is NULL.
func (b *binder) inserted(insert *syntax.Insert, table *catalog.Table) (*logical.Query, error) {
	schema := table.Columns
	b.defaults = insert.Query.InlineTable()
	r, err := b.query(insert.Query, enclosing{})
	if err != nil {
		return nil, err
	}
	targets, err := b.insertTargets(insert, r, schema)
	if err != nil {
		return nil, err
	}
	items := make([]logical.Item, len(schema))
	for i, field := range schema {
		items[i] = logical.Item{Column: logical.NewColumn(field.Name, field.Type.Plain()), Expr: logical.Null(field.Type.Plain())}
	}
	for i, target := range targets {
		if items[target].Expr, err = b.assigned(insert, r.slots[i].column, schema[target]); err != nil {
			return nil, err
		}
	}
	assigned := &logical.Project{Input: r.node, Items: items}
	return b.stored(insert.Query, assigned, table)
}

// assigned casts a value for a column. An overflow is an error even without ANSI mode, unless the policy is the old one.
func (b *binder) assigned(insert *syntax.Insert, value logical.Expr, column types.Field) (_ logical.Expr, err error) {
	at, to := insert.Query, column.Type.Plain()
	if insert.ByName {
		if value, err = declared.MatchedByName(b.request(at), value, types.Field{Name: column.Name, Type: to}); err != nil {
			return nil, err
		}
	}
	if b.settings.Assignment == conf.AssignStrict && !value.DataType().SameShape(to) {
		return nil, b.errorf(at, "under spark.sql.storeAssignmentPolicy=STRICT, an INSERT that casts is not supported: CAST the value for %s to %s", column.Name, to)
	}
	casting := *b.settings
	casting.ANSI = b.settings.Assignment != conf.AssignLegacy
	if casting.ANSI && !coerce.CanStore(value.DataType(), to) {
		c := diag.CannotSafelyCast.With(diag.Parts(insert.Table.Parts), column.Name, value.DataType(), to)
		return nil, b.raise(at, c, "the column %s is %s and cannot take a %s without a CAST", column.Name, column.Type, value.DataType())
	}
	return expr.Cast(value, to, b.pos(at), &casting)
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
		if err == nil && i >= len(items)-table.PartitionColumns && field.Type.Kind == types.KindString {
			value, err = b.apply(at, "nullif", value, expr.StringLiteral("")) // a folder's name cannot tell them apart
		}
		if err != nil {
			return nil, err
		}
		if value != items[i].Expr {
			items[i] = logical.Item{Column: items[i].Column.Fresh(), Expr: value}
		}
	}
	return &logical.Query{Root: project(rows, items), Names: names, IgnoredHints: b.ignored}, nil
}

// insertTargets returns, for each column of the query, its place in the table.
func (b *binder) insertTargets(insert *syntax.Insert, r *relation, schema []types.Field) ([]int, error) {
	known := make([]string, len(schema))
	targets := make([]int, len(schema))
	for i, field := range schema {
		known[i], targets[i] = field.Name, i
	}
	listed := insert.Columns
	if insert.ByName {
		for _, name := range r.names() {
			listed = append(listed, syntax.Ident{Place: insert.Query.Place, Name: name})
		}
	}
	if listed != nil {
		targets = nil
	}
	for _, column := range listed {
		target := b.indexOf(known, column.Name)
		if target < 0 {
			nearest := diag.Nearest(column.Name, known)
			return nil, b.raise(column, unresolvedColumn([]string{column.Name}, nearest), "%s has no column %s%s", insert.Table, column.Name, diag.Suggest(column.Name, nearest))
		}
		if slices.Contains(targets, target) {
			return nil, b.raise(column, diag.ColumnAlreadyExists.With(column.Name), "the column %s is listed twice", column.Name)
		}
		targets = append(targets, target)
	}
	if len(targets) != len(r.slots) {
		table, given := diag.Parts(insert.Table.Parts), r.names()
		c := pick(len(given) < len(targets), diag.InsertTooNarrow.With(table, known, given), diag.InsertTooWide.With(table, known, given))
		return nil, b.raise(insert.Query, c, "the insert fills %d columns, but its query has %d", len(targets), len(r.slots))
	}
	return targets, nil
}
