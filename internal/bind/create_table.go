package bind

import (
	"maps"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// NewTable describes the table of a CREATE TABLE that has no query. It has no columns if its files are to give them.
func NewTable(env Env, create *syntax.CreateTable) (table catalog.Table, err error) {
	b := newBinder(env)
	switch {
	case create.Like != nil:
		return b.tableLike(create)
	case create.Schema == nil && create.Buckets != nil:
		return table, b.raise(create.Buckets, diag.BucketsWithoutColumns.With(), "a table with buckets must list its columns")
	case create.Schema == nil && create.PartitionedBy != nil:
		return table, b.raise(create, diag.PartitionsWithoutColumns.With(), "a table with PARTITIONED BY must list its columns; or leave both to be found")
	}
	columns, err := declaredColumns(env, create)
	if err == nil {
		table, _, err = b.newTable(create, columns)
	}
	return table, err
}

func declaredColumns(env Env, create *syntax.CreateTable) (columns []types.Field, err error) {
	for i, column := range create.Schema {
		column.Type = column.Type.WithDefaultCollation(create.Collation)
		if column, err = WithDefault(env, column, create.Defaults[i], "CREATE TABLE"); err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// CreateTableAs binds a CREATE TABLE that has a query, as a write to the target that into makes of the new table's description.
func CreateTableAs(env Env, create *syntax.CreateTable, into func(catalog.Table) catalog.Target) (*logical.Query, error) {
	b := newBinder(env)
	r, err := b.query(create.Query, enclosing{})
	if err != nil {
		return nil, err
	}
	table, order, err := b.newTable(create, TableColumns(b.result(r), b.settings))
	if err != nil {
		return nil, err
	}
	arranged := &logical.Project{Input: r.node, Items: logical.PassThrough(inOrder(r.node.Output(), order))}
	rows, err := b.stored(create, arranged, &table)
	if err != nil {
		return nil, err
	}
	return Write(rows, into(table), catalog.Append, create.Pos(), b.settings), nil
}

// TableColumns returns the columns of a table that holds a query's rows. As in Spark, they are all nullable,
// and keep the lengths that they bring from their tables.
func TableColumns(query *logical.Query, settings *conf.Settings) []types.Field {
	fields := types.Nullable(derive.Fields(query, settings))
	for i, column := range query.Root.Output() {
		if column.Declared != nil {
			fields[i].Type = *column.Declared
		}
	}
	return fields
}

// newTable describes a table with the given columns, and returns where among them each of its own is.
func (b *binder) newTable(create *syntax.CreateTable, columns []types.Field) (table catalog.Table, order []int, err error) {
	table.Comment, table.Hive, table.Properties = create.Comment, isHive(create), map[string]string{}
	table.Collation = create.Collation
	for _, property := range create.Properties {
		if property.Key != catalog.CommentProperty {
			table.Properties[property.Key] = property.Value
		}
	}
	if table.Storage, err = b.tableStorage(create); err != nil || columns == nil && create.ClusterBy == nil {
		return table, nil, err
	}
	if err := CheckColumns(columns, b.settings); err != nil {
		return table, nil, b.locate(create, err)
	}
	if order, err = b.columnOrder(create, columns); err != nil {
		return table, nil, err
	}
	table.Columns, table.PartitionColumns = inOrder(columns, order), len(create.PartitionedBy)
	if create.Buckets != nil {
		table.Buckets, err = b.buckets(create, &table)
	} else if create.ClusterBy != nil {
		table.Properties[catalog.ClusteringProperty], err = Clustering(b.env, &table, create.ClusterBy)
	}
	return table, order, err
}

// tableLike takes another table's columns, partition columns, buckets and options, and its format unless one is named.
// Of a view it takes only the columns.
func (b *binder) tableLike(create *syntax.CreateTable) (catalog.Table, error) {
	model, err := b.lookup(create.Like, enclosing{})
	if err != nil {
		return catalog.Table{}, err
	}
	if !model.IsLastingTable() || model.Name == nil || model.KeepsLog() {
		like, err := b.definitionLike(create, model)
		if err != nil {
			return catalog.Table{}, err
		}
		spelledOut := *create
		for _, column := range like.PartitionBy {
			spelledOut.PartitionedBy = append(spelledOut.PartitionedBy, syntax.Ident{Place: create.Like.Place, Name: column})
		}
		table, _, err := b.newTable(&spelledOut, like.Columns)
		return table, err
	}
	table, _, err := b.newTable(create, nil)
	table.Columns, table.PartitionColumns, table.Buckets = model.Columns, model.PartitionColumns, model.Buckets
	if table.Format == "" {
		table.Format, table.Hive = model.Format, model.Hive
	}
	if !table.Hive && !model.Hive {
		table.Options = maps.Clone(model.Options)
	}
	return table, err
}
