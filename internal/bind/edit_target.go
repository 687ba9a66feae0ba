package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Change is a bound statement that makes the next version of a Delta table.
type Change struct {
	Table     *catalog.Table
	Version   catalog.Editable
	Operation catalog.Operation
	Mode      catalog.WriteMode
	// Rows are those that the Operation's writer takes.
	Rows *logical.Query
}

// editTarget is a table whose rows a statement changes.
type editTarget struct {
	name     *syntax.Name
	table    *catalog.Table
	snapshot catalog.Snapshot
	// version is nil if the table only stands in for a Delta table, in a report.
	version catalog.Editable
	catalog.Definition
	// evolves says that the statement asks for columns to be added and widened where its rows need that.
	evolves bool
}

// editTarget opens a table for an operation, which is named as in Spark's errors.
func (b *binder) editTarget(name *syntax.Name, operation string) (*editTarget, error) {
	table, err := b.lookup(name, enclosing{})
	if err != nil {
		return nil, err
	} else if table.Kind == catalog.KindView {
		return nil, b.raise(name, diag.ExpectTableNotView.With(operation, diag.Parts(table.Name)), "%s is a view, and %s needs a Delta table", name, operation)
	}
	t := &editTarget{name: name, table: table}
	if t.snapshot, err = b.env.Catalog.Open(b.ctx, table); err != nil {
		return nil, b.locate(name, err)
	}
	if logged, ok := t.snapshot.(catalog.Skipping); ok && logged.Version().Format == catalog.Iceberg && (b.env.Review == nil || b.change != nil) {
		return nil, b.raise(name, unsupportedOn(t, operation), "writing Iceberg is not supported, so %s cannot change %s", operation, name)
	}
	unreachable, isUnreachable := t.snapshot.(*catalog.Unreachable)
	if t.version, _ = t.snapshot.(catalog.Editable); isUnreachable && b.change != nil {
		t.version = unreachable.Log
	}
	if t.version != nil {
		t.Definition = t.version.Definition()
		return t, nil
	}
	// A sample or a description of a Delta table serves for a report.
	switch t.Columns = t.snapshot.Schema(); {
	case b.change == nil && (table.Given || isUnreachable || b.env.Review != nil):
		return t, nil
	case table.Given: // a dry run knows the error by ErrGiven, whose words would mislead here
		return nil, b.raise(name, unsupportedOn(t, operation), "%s needs a Delta table, and %s is not one%.0w", operation, name, catalog.ErrGiven)
	case isUnreachable:
		return nil, b.locate(name, unreachable.NoRows())
	}
	return nil, b.raise(name, unsupportedOn(t, operation), "%s needs a Delta table, and %s is not one: make one with CREATE TABLE ... USING delta AS", operation, name)
}

func unsupportedOn(t *editTarget, operation string) diag.Condition {
	return diag.UnsupportedTableOperation.With(diag.Parts(t.fullName()), operation)
}

func (t *editTarget) fullName() catalog.Identifier {
	if t.table.IsLastingTable() && len(t.table.Name) == 2 {
		return t.table.Name.InCatalog()
	}
	return t.name.Parts
}

// targetRows reads a target under an alias, if that has a name. The column of each row's ID answers to no name.
func (b *binder) targetRows(t *editTarget, alias syntax.Ident) (r *relation, id *logical.Column, err error) {
	if err := b.spendRelation(t.name); err != nil {
		return nil, nil, err
	}
	var rows logical.Node
	if t.version != nil {
		rows = scan(t.name.Last(), nil, t.version.WithRowIDs())
	} else {
		var ids extension
		ids.add(catalog.RowIDField.Name, logical.Int(types.Int64, 0))
		rows = ids.over(scan(t.name.Last(), t.table, t.snapshot))
	}
	if r, err = b.asDeclared(t.name, relationOf(rows), t.Columns); err != nil {
		return nil, nil, err
	}
	if b.env.Review != nil {
		r = b.masked(r, b.env.Review.Blanks(t.table), b.pos(t.name))
	}
	r = qualified(r, pick(alias.Name == "", qualifierOf(t.table, t.name.Last()), qualifier{name: alias.Name}))
	last := len(r.slots) - 1
	id, r.slots = r.slots[last].column, slices.Clip(r.slots[:last])
	return r, id, nil
}

// nulls returns a NULL for each of the target's columns.
func (t *editTarget) nulls() []logical.Expr {
	values := make([]logical.Expr, len(t.Columns))
	for i, field := range t.Columns {
		values[i] = logical.Null(field.Type.Plain())
	}
	return values
}

// projected gives values the names of the target's columns, and any that follow those of the catalog.EditFields.
func (t *editTarget) projected(input logical.Node, values ...logical.Expr) logical.Node {
	names := types.Names(slices.Concat(t.Columns, catalog.EditFields))
	items := make([]logical.Item, len(values))
	for i, value := range values {
		items[i] = logical.Item{Column: logical.NewColumn(names[i], value.DataType()), Expr: value}
	}
	return &logical.Project{Input: input, Items: items}
}

// edited returns the rows of an edit that does one thing to each row of its input.
func (t *editTarget) edited(input logical.Node, values []logical.Expr, id logical.Expr, action catalog.RowAction) logical.Node {
	return t.projected(input, append(slices.Clip(values), id, actionLiteral(action))...)
}

func actionLiteral(action catalog.RowAction) logical.Expr {
	return logical.Int(types.Int8, int64(action))
}

// changeOf completes a Change. Its rows have the EditFields if they have more columns than the table.
func (b *binder) changeOf(t *editTarget, rows logical.Node, operation catalog.Operation, mode catalog.WriteMode) *Change {
	output := rows.Output()
	operation.Edits = len(output) > len(t.Columns)
	names := types.Names(slices.Concat(t.Columns, catalog.EditFields))[:len(output)]
	return &Change{Table: t.table, Version: t.version, Operation: operation, Mode: mode, Rows: &logical.Query{Root: rows, Names: names, IgnoredHints: b.ignored}}
}
