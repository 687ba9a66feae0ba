package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/expr/tables"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// isUnknown is admitsUnknown for a call whose function has not been sought.
func (b *binder) isUnknown(call *syntax.Call) bool {
	if b.env.Review == nil {
		return false
	}
	made, _ := b.findRoutine(call, false)
	return b.admitsUnknown(call, made)
}

// isUnknownTable is isUnknown for a call in FROM.
func (b *binder) isUnknownTable(call *syntax.Call) bool {
	made, _ := b.findRoutine(call, true)
	return b.admitsUnknown(call, made)
}

// opaqueGenerator binds an unknown function that yields rows. Only the aliases tell of its columns.
func (b *binder) opaqueGenerator(call *syntax.Call, aliases []syntax.Ident, s *scope) (*generator, error) {
	args, err := b.arguments(withPlainArguments(call), s)
	if err != nil {
		return nil, err
	}
	rows := b.unknownValue(opaque.Scalar(b.env.Functions, call.FullName().String()), call, args...)
	return b.unknownRows(call, tables.Generator{Collection: rows}, aliases)
}

// unknownRows is generated for a collection of unknown type.
func (b *binder) unknownRows(call *syntax.Call, unnesting tables.Generator, aliases []syntax.Ident) (*generator, error) {
	names := identNames(aliases)
	if aliases == nil {
		names = pick(unnesting.WithPosition, []string{"pos", "col"}, []string{"col"})
	}
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: types.Unknown}
	}
	rows := b.unknownValue(opaque.Derived(b.env.Functions, ""), call, unnesting.Collection)
	rows.Type = types.Array(types.Struct(fields...))
	return b.generated(call, tables.Generator{Collection: rows, Outer: unnesting.Outer, Inline: true})
}

// untyped takes the type from each column of a set operation that has none on one side.
func (b *binder) untyped(r, left, right *relation, at placed) *relation {
	items, slots, changed := logical.PassThrough(slotColumns(r.slots)), slices.Clone(r.slots), false
	for i, s := range r.slots {
		if !hasUnknownType(s.column) && (hasUnknownType(left.slots[i].column) || hasUnknownType(right.slots[i].column)) {
			slots[i].column, changed = logical.NewColumn(s.name, types.Unknown), true
			items[i] = logical.Item{Column: slots[i].column, Expr: b.unknownValue(opaque.Derived(b.env.Functions, ""), at, s.column)}
		}
	}
	if !changed {
		return r
	}
	return &relation{node: project(r.node, items), slots: slots}
}

// blankCells puts NULL in each cell of a VALUES list that cannot be computed, and lists the columns of those.
func (b *binder) blankCells(rows [][]logical.Expr, names []string) (blanks []Blank) {
	if b.env.Review == nil {
		return nil
	}
	reach := opaque.ReachIn(&logical.OneRow{})
	for i, name := range names {
		blank := Blank{Column: name}
		for _, row := range rows {
			if function := reach.Value(row[i]); function != "" {
				blank.Function, blank.Untyped = function, blank.Untyped || hasUnknownType(row[i])
				row[i] = logical.Null(pick(hasUnknownType(row[i]), types.Null, row[i].DataType()))
			}
		}
		if blank.Function != "" {
			blanks = append(blanks, blank)
		}
	}
	return blanks
}

// masked puts an opaque call in the place of each of a relation's columns that holds only a blank.
func (b *binder) masked(r *relation, blanks []Blank, at diag.Pos) *relation {
	if len(blanks) == 0 {
		return r
	}
	items := logical.PassThrough(r.node.Output())
	for _, blank := range blanks {
		if i := b.indexOf(r.names(), blank.Column); i >= 0 {
			column := items[i].Column
			value := &logical.Call{Function: opaque.Scalar(b.env.Functions, blank.Function), Args: []logical.Expr{column}, Type: pick(blank.Untyped, types.Unknown, column.Type), Pos: at}
			items[i] = logical.Item{Column: logical.NewColumn(column.Name, value.Type), Expr: value}
		}
	}
	return relationOf(&logical.Project{Input: r.node, Items: items})
}
