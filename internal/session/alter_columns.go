package session

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (a alteration) addColumns(ctx context.Context, add *syntax.AddColumns) (_ tableEdit, err error) {
	const statement = "ALTER TABLE ADD COLUMNS"
	fields := make([]types.Field, len(add.Columns))
	for i, column := range add.Columns {
		if column.NotNull {
			return nil, diag.At(column.Pos(), "a new column cannot be NOT NULL, since the table's files lack it")
		} else if column.Default != nil && a.seen.Hive {
			return nil, diag.DefaultUnsupported.With(statement, "hive").At(column.Pos(), "a new column of a table that is STORED AS PARQUET cannot have a DEFAULT")
		}
		if fields[i], err = bind.WithDefault(a.Env(ctx), column.Field, column.Default, statement); err != nil {
			return nil, err
		}
	}
	if len(add.After) > 0 {
		a.warnAt(a.tree.Pos(), "as in Spark, FIRST and AFTER have no effect on a table of files: new columns follow its other data columns")
	}
	return func(_ *warehouse.Change, t *catalog.Table) error {
		t.Columns = slices.Concat(t.DataFields(), fields, t.PartitionFields())
		if err := bind.CheckColumns(t.Columns, a.Settings()); err != nil {
			return err
		}
		return a.warehouse().CheckStorage(ctx, t, a.Settings())
	}, nil
}

func (a alteration) alterColumn(ctx context.Context, alter *syntax.AlterColumn) (tableEdit, error) {
	at, _, err := bind.FindColumn(a.Env(ctx), a.seen, alter.Column)
	if err != nil {
		return nil, err
	}
	column := a.seen.Columns[at]
	if at >= len(a.seen.DataFields()) {
		return nil, diag.CannotAlterPartitionColumn.With(column.Name, fullName(a.seen)).At(alter.Column.Pos(), "%s is a partition column, which cannot be altered", column.Name)
	} else if alter.Type != nil && alter.Type.String() != column.Type.String() {
		c := diag.NotSupportedChangeColumn.With(fullName(a.seen), column.Name, column.Type, column.Name, *alter.Type)
		return nil, c.At(alter.Column.Pos(), "%s is %s, and a table of files cannot change a column's type: make another with CREATE TABLE AS", column.Name, column.Type)
	}
	if _, err := bind.WithDefault(a.Env(ctx), column, alter.Default, "ALTER TABLE ALTER COLUMN"); err != nil {
		return nil, err
	}
	// A data column keeps its position, whatever has changed since.
	return func(_ *warehouse.Change, t *catalog.Table) error {
		t.Columns = slices.Clone(t.Columns)
		t.Columns[at].Metadata = withAlteration(t.Columns[at].Metadata, alter)
		return nil
	}, nil
}
