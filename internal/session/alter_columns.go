package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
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
		column.Type = column.Type.WithDefaultCollation(a.seen.Collation)
		if fields[i], err = bind.WithDefault(a.Env(ctx), column.Field, column.Default, statement); err != nil {
			return nil, err
		}
	}
	if len(add.After) > 0 {
		a.warnAt(a.tree.Pos(), "as in Spark, FIRST and AFTER have no effect on a table of files: new columns follow its other data columns")
	}
	return func(_ *warehouse.Change, t *catalog.Table) error {
		t.Columns = slices.Concat(t.DataFields(), fields, t.PartitionFields())
		if err := cmp.Or(bind.CheckColumns(t.Columns, a.Settings()), expr.CheckTimeColumns(fields, a.tree.Pos(), a.Settings())); err != nil {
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
	}
	if alter.Type != nil {
		if column.Type, err = a.alteredType(column, alter); err != nil {
			return nil, err
		}
	}
	if _, err := bind.WithDefault(a.Env(ctx), column, alter.Default, "ALTER TABLE ALTER COLUMN"); err != nil {
		return nil, err
	}
	// A data column keeps its position, whatever has changed since.
	return func(_ *warehouse.Change, t *catalog.Table) error {
		t.Columns = slices.Clone(t.Columns)
		t.Columns[at].Metadata = withAlteration(t.Columns[at].Metadata, alter)
		if alter.Type != nil {
			t.Columns[at].Type = column.Type
		}
		return nil
	}, nil
}

// alteredType returns a column's new type. Only the collation of a plain string may change.
func (a alteration) alteredType(column types.Field, alter *syntax.AlterColumn) (types.Type, error) {
	to := alter.Type.WithDefaultCollation(types.UTF8Binary)
	isString := func(t types.Type) bool { return t.Kind == types.KindString && t.Fit == types.AnyLength }
	switch {
	case to.String() == column.Type.String():
		return column.Type, nil
	case !isString(to) || !isString(column.Type):
		c := diag.NotSupportedChangeColumn.With(fullName(a.seen), column.Name, column.Type, column.Name, to)
		return to, c.At(alter.Column.Pos(), "%s is %s, and a table of files cannot change a column's type: make another with CREATE TABLE AS", column.Name, column.Type)
	case a.seen.Buckets != nil && slices.Contains(a.seen.Buckets.Columns, column.Name):
		return to, diag.CannotAlterBucketCollation.With(column.Name, fullName(a.seen)).At(alter.Column.Pos(), "%s decides the buckets, so its collation cannot change", column.Name)
	}
	return to, nil
}
