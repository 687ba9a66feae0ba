package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Storage reads the clauses that say where and how a table is kept.
func Storage(clauses syntax.Storage) catalog.Storage {
	where := catalog.Storage{Format: clauses.Format, Location: clauses.Location, Options: map[string]string{}}
	for _, option := range clauses.Options {
		if !strings.EqualFold(option.Key, "path") {
			where.Options[option.Key] = option.Value
		} else if clauses.Location == "" {
			where.Location = option.Value
		}
	}
	return where
}

// NewTable describes the columns and storage of a CREATE TABLE that has no query.
func NewTable(env Env, create *syntax.CreateTable) (catalog.Table, error) {
	table, _, err := newBinder(env).newTable(create, create.Schema)
	return table, err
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
	table = catalog.Table{PartitionColumns: len(create.PartitionedBy), Storage: Storage(create.Storage)}
	for _, option := range create.Options {
		if strings.EqualFold(option.Key, overwriteOption) {
			if _, err := new(conf.Default()).Set("spark.sql.sources."+overwriteOption, option.Value); err != nil {
				return table, nil, b.locate(option, err)
			}
		}
	}
	order, err = b.columnOrder(create, columns)
	table.Columns = inOrder(columns, order)
	return table, order, err
}

// columnOrder checks a new table's columns, and lists them with those of PARTITIONED BY last, as Spark stores them.
func (b *binder) columnOrder(create *syntax.CreateTable, fields []types.Field) (order []int, err error) {
	if len(fields) == 0 {
		return nil, b.raise(create, diag.UnableToInferSchema.With(""), "a table needs columns, a query or a location")
	}
	fold := strings.ToLower
	if b.settings.CaseSensitive {
		fold = strings.Clone
	}
	unplaced := map[string]int{}
	for i, field := range fields {
		if _, repeated := unplaced[fold(field.Name)]; repeated {
			return nil, b.raise(create, diag.ColumnAlreadyExists.With(field.Name), "the table would have two columns named %s", field.Name)
		}
		unplaced[fold(field.Name)] = i
	}
	var partitions []int
	for _, column := range create.PartitionedBy {
		i, ok := unplaced[fold(column.Name)]
		if !ok {
			c := diag.ColumnNotDefinedInTable.With("partition", column.Name, diag.Parts(create.Name.Parts), types.Names(fields))
			return nil, b.raise(column, c, "%s is not a column of the table, or is listed twice", column.Name)
		}
		partitions = append(partitions, i)
		delete(unplaced, fold(column.Name))
	}
	for i, field := range fields {
		if _, ok := unplaced[fold(field.Name)]; ok {
			order = append(order, i)
		}
	}
	return append(order, partitions...), nil
}

func inOrder[T any](items []T, order []int) []T {
	picked := make([]T, len(order))
	for i, at := range order {
		picked[i] = items[at]
	}
	return picked
}
