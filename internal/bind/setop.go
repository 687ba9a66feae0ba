package bind

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) setOperation(op *syntax.SetOp, in enclosing) (*relation, error) {
	if in.recursion != nil && in.recursion.self.union == op {
		return b.recursion(op, in)
	}
	left, err := b.rows(op.Left, in)
	if err != nil {
		return nil, err
	}
	right, err := b.rows(op.Right, in)
	if err != nil {
		return nil, err
	}
	common, err := b.setTypes(op, left, right)
	if err != nil {
		return nil, err
	}
	var r *relation
	if op.Kind == syntax.Union {
		r = b.union(op, left, right, common)
	} else {
		r = relationOf(&logical.SetOperation{
			Left: b.converted(left.node, common, op), Right: b.converted(right.node, common, op),
			Except: op.Kind == syntax.Except, All: op.All,
			Origin: logical.Origin{Pos: b.pos(op), Construct: setOperationName(op)},
		})
	}
	for i, s := range left.slots {
		r.slots[i].table, r.slots[i].name = s.table, s.name
	}
	if op.Kind != syntax.Union || !op.All {
		err = b.checkComparable(op, setOperationName(op), r.slots)
	}
	if b.env.Review != nil {
		r = b.untyped(r, left, right, op)
	}
	return r, err
}

func setOperationName(op *syntax.SetOp) string {
	if op.All {
		return string(op.Kind) + " ALL"
	}
	return string(op.Kind)
}

func (b *binder) setTypes(op *syntax.SetOp, left, right *relation) ([]types.Type, error) {
	if len(left.slots) != len(right.slots) {
		c := diag.NumColumnsMismatch.With(setOperationName(op), len(left.slots), 2, len(right.slots))
		return nil, b.raise(op, c, "%s has %d columns on its left and %d on its right", setOperationName(op), len(left.slots), len(right.slots))
	}
	common, commonType := make([]types.Type, len(left.slots)), expr.CommonType
	if op.Kind == syntax.Union {
		commonType = expr.CommonTypeByPosition
	}
	for i := range common {
		l, r := left.slots[i].column.Type, right.slots[i].column.Type
		var ok bool
		if common[i], ok = commonType(b.settings, l, r); !ok {
			c := diag.IncompatibleColumnType.With(setOperationName(op), i+1, 2, r, l, "")
			return nil, b.raise(op, c, "column %d of %s is %s on the left and %s on the right", i+1, setOperationName(op), l, r)
		}
	}
	return common, nil
}

// noteRepeats keeps a column that the first input has twice from becoming ambiguous.
func (b *binder) noteRepeats(union *logical.Union, first []slot) {
	seen := make(map[int64]int64, len(first))
	for i, s := range first {
		if earlier, ok := seen[b.original(s.column)]; !ok {
			seen[b.original(s.column)] = union.Columns[i].ID
		} else if b.repeats == nil {
			b.repeats = map[int64]int64{union.Columns[i].ID: earlier}
		} else {
			b.repeats[union.Columns[i].ID] = earlier
		}
	}
}

// original returns the ID of a column, or of the one that it repeats.
func (b *binder) original(column *logical.Column) int64 {
	return cmp.Or(b.repeats[column.ID], column.ID)
}

// union merges a chain of unions into one, as Spark does before it plans DISTINCT.
func (b *binder) union(op *syntax.SetOp, left, right *relation, common []types.Type) *relation {
	union := &logical.Union{Columns: make([]*logical.Column, len(common))}
	for i, t := range common {
		union.Columns[i] = logical.NewColumn(left.slots[i].name, t)
		if first := left.slots[i].column; first.Type.SameShape(t) {
			union.Columns[i].Declared = first.Declared
		}
	}
	for _, side := range []*relation{left, right} {
		input := b.converted(side.node, common, op)
		switch mergeable := side.union != nil && input == side.node && (!op.All || input == side.union); {
		case mergeable && union.Inputs == nil:
			union.Inputs = side.union.Inputs
		case mergeable:
			union.Inputs = append(union.Inputs, side.union.Inputs...)
		default:
			union.Inputs = append(union.Inputs, input)
		}
	}
	b.noteRepeats(union, left.slots)
	r := relationOf(union)
	r.union = union
	if !op.All {
		r.node = distinct(union)
	}
	return r
}
