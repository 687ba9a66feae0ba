package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// column returns the position of a whole column.
func (r *redefinition) column(ctx context.Context, name *syntax.Name) (int, error) {
	at, _, err := bind.FindColumn(r.Env(ctx), &catalog.Table{Columns: r.Columns}, name)
	if err == nil && len(name.Parts) > 1 {
		err = r.unsupported("changing the nested field " + name.String())
	}
	return at, err
}

func (r *redefinition) addColumns(ctx context.Context, add *syntax.AddColumns) (err error) {
	var names []string
	for i, column := range add.Columns {
		if column.NotNull {
			return diag.At(column.Pos(), "a new column cannot be NOT NULL, since the table's files lack it")
		} else if column.Default != nil {
			return diag.At(column.Pos(), "a new column of a Delta table cannot have a DEFAULT, here or in Spark: add it, and then SET DEFAULT")
		}
		at := len(r.Columns)
		if after, given := add.After[i]; given && after == nil {
			at = 0
		} else if given {
			if at, err = r.column(ctx, after); err != nil {
				return err
			}
			at++
		}
		r.Columns, names = slices.Insert(r.Columns, at, column.Field), append(names, column.Name)
	}
	r.record("ADD COLUMNS", "columns", jsonText(names))
	return bind.CheckColumns(r.Columns, r.Settings())
}

func (r *redefinition) alterColumn(ctx context.Context, alter *syntax.AlterColumn) error {
	at, err := r.column(ctx, alter.Column)
	if err != nil {
		return err
	}
	column := &r.Columns[at]
	if alter.Type != nil && alter.Type.String() != column.Type.String() {
		return r.unsupported(fmt.Sprintf("changing the type of %s from %s to %s", column.Name, column.Type, *alter.Type))
	} else if _, err := bind.WithDefault(r.Env(ctx), *column, alter.Default, "ALTER TABLE ALTER COLUMN"); err != nil {
		return err
	}
	column.Metadata = withAlteration(column.Metadata, alter)
	r.record("CHANGE COLUMN", "column", column.Name)
	return nil
}

func (r *redefinition) dropNotNull(ctx context.Context, drop *syntax.DropNotNull) error {
	at, err := r.column(ctx, drop.Column)
	if err == nil {
		r.Columns[at].NotNull = false
		r.record("CHANGE COLUMN", "column", r.Columns[at].Name)
	}
	return err
}

func (r *redefinition) renameColumn(ctx context.Context, rename *syntax.RenameColumn) error {
	at, err := r.column(ctx, rename.Column)
	if err != nil {
		return err
	}
	old := r.Columns[at].Name
	if r.version, err = r.version.RenamingColumn(old, rename.To.Name); err != nil {
		return err
	}
	if partition := slices.Index(r.PartitionBy, old); partition >= 0 {
		r.PartitionBy[partition] = rename.To.Name
	}
	r.Columns[at].Name = rename.To.Name
	r.record("RENAME COLUMN", "oldColumnPath", old, "newColumnPath", rename.To.Name)
	return r.checkWithout(ctx, old)
}

func (r *redefinition) dropColumns(ctx context.Context, drop *syntax.DropColumns) error {
	var dropped []string
	for _, name := range drop.Columns {
		if drop.IfExists && r.columnIndex(r.Columns, name.Parts[0]) < 0 {
			continue
		}
		at, err := r.column(ctx, name)
		if err != nil {
			return err
		}
		column := r.Columns[at].Name
		if r.version, err = r.version.DroppingColumn(column); err != nil {
			return err
		}
		r.Columns, dropped = slices.Delete(r.Columns, at, at+1), append(dropped, column)
		if err := r.checkWithout(ctx, column); err != nil {
			return err
		}
		r.record("DROP COLUMNS", "columns", jsonText(dropped))
	}
	return nil
}

// checkWithout refuses the new columns if a constraint needs one that has gone.
func (r *redefinition) checkWithout(ctx context.Context, column string) error {
	if err := bind.CheckDefinition(r.Env(ctx), r.Definition, 0); err != nil {
		return fmt.Errorf("a constraint needs the column %s, so drop that first: %w", column, err)
	}
	return nil
}

// withAlteration returns a column's metadata after ALTER COLUMN. The value for files that lack the column stays.
func withAlteration(notes types.Metadata, alter *syntax.AlterColumn) types.Metadata {
	switch {
	case alter.Comment != nil:
		return notes.With(types.CommentKey, *alter.Comment)
	case alter.Default != nil:
		return notes.With(types.CurrentDefaultKey, alter.Default.Text)
	case alter.DropDefault:
		return notes.Without(types.CurrentDefaultKey)
	}
	return notes
}
