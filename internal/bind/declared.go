package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
)

// asDeclared gives a table's columns their declared lengths, and pads those of CHAR, as another writer may not have.
func (b *binder) asDeclared(at placed, r *relation, fields []types.Field) (*relation, error) {
	items := logical.PassThrough(r.node.Output())
	unpadded := map[*logical.Column]*logical.Column{}
	for _, field := range fields {
		lengths := field.Type.Nullable()
		if lengths.IsPlain() || b.settings.CharAsString {
			continue
		}
		item := &items[slices.IndexFunc(r.slots, func(s slot) bool { return b.sameName(s.name, field.Name) })]
		padded, err := declared.Padded(b.request(at), item.Column, lengths)
		if err != nil {
			return nil, err
		}
		if padded == item.Expr {
			unpadded[item.Column] = logical.Edited(item.Column, func(column *logical.Column) { column.Declared = &lengths })
			continue
		}
		item.Column, item.Expr = item.Column.Fresh(), padded
		item.Column.Declared, item.Column.Metadata = &lengths, field.Metadata
	}
	return relationOf(replaceColumns(project(r.node, items), unpadded)), nil
}

// applyPadded is apply for a call as the user wrote it, in which CHAR columns are padded to what they are compared with,
// unless that has a collation.
func (b *binder) applyPadded(at placed, name string, args ...logical.Expr) (logical.Expr, error) {
	return b.applyPaddedFrom(builtin.Registry(), at, name, args)
}

func (b *binder) applyPaddedFrom(functions *expr.Registry, at placed, name string, args []logical.Expr) (logical.Expr, error) {
	f := functions.Scalar(name)
	if f == nil || f.Compares == nil || expr.AnyCollated(args...) {
		return b.applyFrom(functions, at, name, args)
	}
	places := f.Compares(len(args))
	operands := make([]logical.Expr, len(places))
	for i, place := range places {
		operands[i] = args[place]
	}
	operands, err := declared.PadForComparison(b.request(at), operands)
	if err != nil {
		return nil, b.locate(at, err)
	}
	for i, place := range places {
		args[place] = operands[i]
	}
	return b.applyFrom(functions, at, name, args)
}
