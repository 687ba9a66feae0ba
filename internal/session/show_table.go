package session

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/report/describe"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// showOfTable carries out a SHOW that is about one table.
func (st *Statement) showOfTable(ctx context.Context, tree *syntax.Show) (*Result, error) {
	name := tree.Table
	if in := tree.Database; in != nil && len(name.Parts) == 1 {
		name = &syntax.Name{Place: name.Place, Parts: slices.Concat(in.Parts, name.Parts)}
	} else if in != nil {
		own, other := st.Viewpoint().WithoutCatalog(name.Parts[:len(name.Parts)-1]...), st.Viewpoint().WithoutCatalog(in.Parts...)
		if !slices.Equal(own, other) {
			return nil, diag.ShowColumnsConflict.With(diag.Parts(other), diag.Parts(own)).At(in.Pos(), "%s is not in the database %s", name, in)
		}
	}
	t, err := st.describedTable(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case tree.Kind == syntax.ShowColumns:
		return st.lines("col_name", types.Names(t.Columns)), nil
	case tree.Kind == syntax.ShowPartitions:
		return st.showPartitions(ctx, t.Table, tree)
	case tree.Kind == syntax.ShowProperties:
		return st.listing([]string{"key", "value"}, propertyRows(t, tree.Key)), nil
	case t.Temporary && !t.Given:
		return nil, diag.ExpectPermanentView.With("SHOW CREATE TABLE", fullName(t.Table)).At(name.Pos(), "%s is a temporary view, and SHOW CREATE TABLE is for what lasts", name)
	case t.Kind != catalog.KindView && t.Format == "":
		return nil, diag.At(name.Pos(), "%s was given as rows or as a size, so no CREATE TABLE makes it; DESCRIBE lists its columns", name)
	case tree.AsSerde && t.Kind != catalog.KindView && !t.Hive:
		return nil, diag.SerdeOfDataSourceTable.With(fullName(t.Table)).At(name.Pos(), "%s was not made with STORED AS: leave out AS SERDE", name)
	}
	return st.lines("createtab_stmt", []string{t.Create(tree.AsSerde)}), nil
}

// propertyRows lists all of a table's properties, or with a key only one.
func propertyRows(t describe.Table, key *string) (rows [][]string) {
	if t.Temporary && !t.Given {
		return nil
	}
	all := t.AllProperties()
	if key != nil && *key == catalog.CommentProperty && t.Comment != "" {
		all = []describe.Entry{{Key: *key, Value: t.Comment}}
	}
	for _, e := range all {
		if key == nil || e.Key == *key {
			rows = append(rows, []string{e.Key, e.Value})
		}
	}
	if key != nil && rows == nil {
		return [][]string{{*key, "Table " + catalog.Identifier(fullName(t.Table)).String() + " does not have property: " + *key}}
	}
	return rows
}

func (st *Statement) showPartitions(ctx context.Context, t *catalog.Table, tree *syntax.Show) (*Result, error) {
	if !t.IsLastingTable() && !t.Given {
		return nil, diag.ExpectTableNotView.With("SHOW PARTITIONS", fullName(t)).At(tree.Table.Pos(), "%s is a view, which has no partitions", tree.Table)
	} else if t.KeepsLog() {
		return nil, diag.Place(tree.Table.Pos(), noPartitionStatements(t))
	} else if t.PartitionColumns == 0 {
		return nil, diag.PartitionSchemaIsEmpty.With(fullName(t)).At(tree.Table.Pos(), "%s is not partitioned", tree.Table)
	}
	spec, err := bind.PartitionSpec(st.Env(ctx), t, tree.Partition)
	if err != nil {
		return nil, err
	}
	partitions, err := st.partitionsOf(ctx, t, spec)
	names, columns := make([]string, len(partitions)), types.Names(t.PartitionFields())
	for i := 0; i < len(names) && err == nil; i++ {
		names[i], err = sink.PartitionFolder(columns, partitions[i].Values)
	}
	if err != nil {
		return nil, diag.Place(tree.Pos(), err)
	}
	slices.Sort(names)
	return st.lines("partition", names), nil
}

func noPartitionStatements(t *catalog.Table) error {
	return diag.PartitionManagementUnsupported.With(fullName(t)).Errorf(
		"statements about partitions are not supported for the %s table %s, here or in Spark: its partitions are those of its rows, which SELECT DISTINCT lists", t.Format, nameOrPath(t))
}

// partitionsOf lists the partitions that match. No catalog has those of a given table, so its rows or its catalog file tell.
func (st *Statement) partitionsOf(ctx context.Context, t *catalog.Table, spec catalog.PartitionSpec) ([]catalog.Partition, error) {
	if described, ok := t.Source.(*catalog.Unreachable); ok && described.ListsPartitions() {
		return described.Matching(spec), nil
	} else if t.Given {
		return st.countPartitions(ctx, t, spec)
	}
	return t.Matching(spec), nil
}

// namedPartition returns the one partition of a PARTITION clause, or nil for no clause.
func (st *Statement) namedPartition(ctx context.Context, t *catalog.Table, clause *syntax.PartitionSpec) (*catalog.Partition, error) {
	if clause == nil {
		return nil, nil
	} else if t.KeepsLog() {
		return nil, diag.Place(clause.Pos(), noPartitionStatements(t))
	}
	spec, err := bind.WholePartitionSpec(st.Env(ctx), t, clause)
	if err != nil {
		return nil, err
	}
	found, err := st.partitionsOf(ctx, t, spec)
	if err == nil && len(found) == 0 {
		err = noPartition(t, spec)
	}
	if err != nil {
		return nil, diag.Place(clause.Pos(), err)
	}
	return &found[0], nil
}
