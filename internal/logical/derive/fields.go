package derive

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// FieldUses tells the struct columns of which expressions read only some fields from those that they need whole.
type FieldUses struct {
	whole  logical.ColumnSet
	fields map[*logical.Column][]logical.Expr
}

// NewFieldUses returns an empty record.
func NewFieldUses() FieldUses {
	return FieldUses{logical.ColumnSet{}, map[*logical.Column][]logical.Expr{}}
}

// Add records what e uses.
func (u FieldUses) Add(e logical.Expr) {
	switch column := structRead(e); {
	case column == nil:
		for _, operand := range logical.Operands(e) {
			u.Add(operand)
		}
	case logical.Expr(column) == e:
		u.whole.Add(column)
	case !slices.ContainsFunc(u.fields[column], func(field logical.Expr) bool { return logical.SameExpr(field, e) }):
		u.fields[column] = append(u.fields[column], e)
	}
}

// Of returns the fields of a column that are read, or nil if it is needed whole or not at all.
func (u FieldUses) Of(column *logical.Column) []logical.Expr {
	if u.whole[column] {
		return nil
	}
	return u.fields[column]
}

// structRead returns the struct column that e is, or is a field of at any depth, and otherwise nil.
func structRead(e logical.Expr) *logical.Column {
	if field, ok := logical.AsCall(e, logical.GetField); ok {
		return structRead(field.Args[0])
	}
	if column, ok := e.(*logical.Column); ok && column.Type.Kind == types.KindStruct {
		return column
	}
	return nil
}
