package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// SavedWhere makes Saved rows replace those that a condition is true of. The result has the catalog.EditFields
// unless the version is nil, as it is for a table that the rows make. Errors point at pos.
func SavedWhere(env Env, rows *logical.Query, table catalog.Definition, version catalog.Editable, condition string, pos diag.Pos) (*logical.Query, error) {
	b := newBinder(env)
	b.viewUse = pos
	t := &editTarget{name: &syntax.Name{Parts: []string{catalog.Delta}}, table: &catalog.Table{}, version: version, Definition: table}
	where, err := b.replaceWhereOption(t.name, condition)
	if err != nil {
		return nil, err
	}
	var root logical.Node
	if version == nil {
		root, err = b.heldTo(where, t, rows.Root, relationOf(rows.Root).slots)
	} else {
		root, err = b.replacing(t, rows.Root, where, false)
	}
	if err != nil {
		return nil, err
	}
	return b.changeOf(t, root, catalog.Operation{}, catalog.Append).Rows, nil
}

func (b *binder) replaceWhereOption(at placed, text string) (*syntax.Written, error) {
	condition, err := syntax.DialectOf(b.settings).ParseExpr(text)
	if err != nil {
		return nil, b.errorf(at, "in the option replaceWhere: %w", err)
	}
	return &syntax.Written{Expr: condition, Text: text}, nil
}

// replacing returns an edit that deletes the rows of which a condition is true, and inserts others, of which it must be true too.
// elsewhere says that the condition's text is not the script's.
func (b *binder) replacing(t *editTarget, rows logical.Node, where *syntax.Written, elsewhere bool) (logical.Node, error) {
	if b.defaults = nil; elsewhere {
		b.viewUse = t.name.At
	}
	old, id, err := b.targetRows(t, syntax.Ident{})
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(old.slots)
	deletes, err := b.deleted(t, old, id, where, enclosing{})
	if err != nil {
		return nil, err
	}
	if rows, err = b.heldTo(where, t, rows, columns); err != nil {
		return nil, err
	}
	values := make([]logical.Expr, len(columns))
	for i, column := range rows.Output() {
		values[i] = column
	}
	union := &logical.Union{Inputs: []logical.Node{deletes, t.edited(rows, values, logical.Null(types.Int64), catalog.InsertRow)}}
	for _, column := range deletes.Output() {
		union.Columns = append(union.Columns, column.Fresh())
	}
	return union, nil
}

// heldTo fails on a new row that the condition of a replacement is not true of. It points the slots, which name the table's columns, at the rows'.
func (b *binder) heldTo(where *syntax.Written, t *editTarget, rows logical.Node, columns []slot) (logical.Node, error) {
	for i, column := range rows.Output() {
		columns[i].column = column
	}
	rows = b.asReadBack(rows, columns, t.PartitionBy)
	condition, err := b.condition(where.Expr, enclosing{}.within("REPLACE WHERE", columns))
	switch {
	case err != nil:
		return nil, err
	case logical.HasSubquery(condition):
		return nil, b.raise(where.Expr, diag.DeltaSubquery.With("REPLACE WHERE", where.Text), "the condition of REPLACE WHERE cannot have a subquery")
	case !b.settings.CheckReplaceWhere || expr.Foldable(condition):
		return rows, nil
	}
	demand := declared.Demand{Text: where.Text, Condition: condition, Shown: slotsUsed(condition, columns)}
	return &logical.Filter{Input: rows, Condition: demand.Enforced(b.request(where.Expr))}, nil
}
