package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// asDeclared gives a table's columns their declared lengths, and pads those of CHAR, as another writer may not have.
func (b *binder) asDeclared(at placed, r *relation, declared []types.Field) (*relation, error) {
	items := logical.PassThrough(r.node.Output())
	for _, field := range declared {
		lengths := field.Type.Nullable()
		if lengths.IsPlain() || b.settings.CharAsString {
			continue
		}
		item := &items[slices.IndexFunc(r.slots, func(s slot) bool { return b.sameName(s.name, field.Name) })]
		padded, err := expr.Padded(item.Column, lengths, b.pos(at), b.settings)
		if err != nil {
			return nil, err
		}
		if padded != item.Expr {
			item.Column, item.Expr = item.Column.Fresh(), padded
		}
		item.Column.Declared = &lengths
	}
	return relationOf(project(r.node, items)), nil
}

// comparedOperands lists the arguments that a function compares with each other, if Spark pads them.
// It does not pad those of BETWEEN or nullif.
func comparedOperands(name string, count int) (places []int) {
	switch {
	case logical.Mirrored(name) != "", name == "equal_null", name == logical.In:
		for i := range count {
			places = append(places, i)
		}
	case name == "decode" && count > 2:
		places = []int{0}
		for i := 1; i < count-1; i += 2 {
			places = append(places, i)
		}
	}
	return places
}

// applyPadded is apply for a call as the user wrote it, in which CHAR columns are padded to what they are compared with.
func (b *binder) applyPadded(at placed, name string, args ...logical.Expr) (logical.Expr, error) {
	places := comparedOperands(name, len(args))
	operands := make([]logical.Expr, len(places))
	for i, place := range places {
		operands[i] = args[place]
	}
	operands, err := expr.PadForComparison(operands, b.pos(at), b.settings)
	if err != nil {
		return nil, b.locate(at, err)
	}
	for i, place := range places {
		args[place] = operands[i]
	}
	return b.apply(at, name, args...)
}
