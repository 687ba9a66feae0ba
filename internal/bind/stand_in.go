package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// LacksTable reports whether a name stands for no table, or for a path that cannot be opened.
func LacksTable(env Env, name *syntax.Name) bool { return newBinder(env).lacks(name) }

func (b *binder) lacks(name *syntax.Name) bool {
	table, err := b.lookup(name, enclosing{})
	if err == nil && table.Name == nil {
		_, err = b.env.Catalog.Open(b.ctx, table)
	}
	return err != nil
}

// PlainTable describes the columns, partitions and buckets of a CREATE TABLE, whatever its format and its place.
func PlainTable(env Env, create *syntax.CreateTable) (table catalog.Table, err error) {
	plain := *create
	plain.Storage, plain.Hive = syntax.Storage{Format: "parquet", PartitionedBy: create.PartitionedBy}, nil
	plain.External, plain.ClusterBy, plain.Properties = false, nil, nil
	if create.Query == nil {
		return NewTable(env, &plain)
	}
	b := newBinder(env)
	b.env.Cache = nil
	r, err := b.query(create.Query, enclosing{})
	if err == nil {
		table, _, err = b.newTable(&plain, TableColumns(b.result(r), b.settings))
	}
	return table, err
}

// TableFor describes a table that would take the rows of an INSERT. Its columns have the names that the statement gives them.
func TableFor(env Env, insert *syntax.Insert) (table catalog.Table, err error) {
	b := newBinder(env)
	b.env.Cache = nil
	r, err := b.query(insert.Query, enclosing{})
	if err != nil {
		return table, err
	}
	columns := TableColumns(b.result(r), b.settings)
	for i, name := range insert.Columns[:min(len(columns), len(insert.Columns))] {
		columns[i].Name = name.Name
	}
	var partitions []types.Field
	if insert.Partition != nil {
		for _, entry := range slices.Backward(insert.Partition.Entries) {
			field, from := types.Field{Name: entry.Column.Name, Type: types.String}, len(columns)-1
			if insert.ByName || insert.Columns != nil {
				from = b.indexOf(types.Names(columns), field.Name)
			}
			if entry.Value == nil && from >= 0 {
				field.Type, columns = columns[from].Type, slices.Delete(columns, from, from+1)
			} else if value, err := b.constantIfAny(entry.Value, "a partition's value"); value != nil && err == nil && value.Type.Kind != types.KindNull {
				field.Type = value.Type
			}
			partitions = slices.Insert(partitions, 0, field)
		}
	}
	table.Columns, table.PartitionColumns = append(columns, partitions...), len(partitions)
	for i := range columns { // an INSERT goes by position, so its query may repeat a name
		for slices.ContainsFunc(slices.Concat(table.Columns[:i], partitions), func(f types.Field) bool { return b.sameName(f.Name, table.Columns[i].Name) }) {
			table.Columns[i].Name += "_"
		}
	}
	return table, nil
}
