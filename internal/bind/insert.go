package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/types"
)

// Insert binds the rows of an INSERT as a query that has the table's columns.
// A column that the statement leaves out is NULL.
func Insert(env Env, insert *syntax.Insert, schema []types.Field) (*logical.Query, error) {
	b := newBinder(env)
	b.defaults, _ = insert.Query.Body.(*syntax.Values)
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
		items[i] = logical.Item{Column: logical.NewColumn(field.Name, field.Type), Expr: logical.Null(field.Type)}
	}
	for i, target := range targets {
		source, field := r.slots[i].column, schema[target]
		if !expr.CanStore(source.Type, field.Type) {
			return nil, b.errorf(insert.Query, "[INCOMPATIBLE_DATA_FOR_TABLE] the column %s is %s and cannot take a %s without a CAST", field.Name, field.Type, source.Type)
		}
		items[target].Expr = expr.Coerce(source, field.Type, b.pos(insert.Query))
	}
	return b.result(relationOf(&logical.Project{Input: r.node, Items: items})), nil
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
			return nil, b.errorf(column, "[UNRESOLVED_COLUMN] %s has no column %s%s", insert.Table, column.Name, suggest(column.Name, known))
		}
		if slices.Contains(targets, target) {
			return nil, b.errorf(column, "[COLUMN_ALREADY_EXISTS] the column %s is listed twice", column.Name)
		}
		targets = append(targets, target)
	}
	if len(targets) != len(r.slots) {
		return nil, b.errorf(insert.Query, "[INSERT_COLUMN_ARITY_MISMATCH] the insert fills %d columns, but its query has %d", len(targets), len(r.slots))
	}
	return targets, nil
}
