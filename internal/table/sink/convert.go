package sink

import (
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// isStorable reports whether a column can take another type with no value changed. An integer may turn out not to fit.
func isStorable(from, to types.Type) bool {
	return from.IsIntegral() && to.IsIntegral() || widens(from, to)
}

func widens(from, to types.Type) bool {
	switch {
	case from.Kind == types.KindNull:
		return true
	case from.IsIntegral() && to.IsIntegral(), from.IsFloating() && to.IsFloating():
		return from.Kind <= to.Kind
	case from.Kind != to.Kind:
		return false
	case from.Kind == types.KindDecimal:
		return from.Scale == to.Scale && from.Precision <= to.Precision
	}
	return slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool {
		return (from.Kind != types.KindStruct || strings.EqualFold(a.Name, b.Name)) && widens(a.Type, b.Type)
	})
}

// picker takes the columns of a folder's files from a result's batches.
type picker struct {
	columns   []types.Field
	positions []int
	// converted lists the columns whose type is not the result's.
	converted []int
	picked    vector.Batch
}

func newPicker(columns, schema []types.Field) *picker {
	p := &picker{columns: columns}
	p.positions, _ = positionsOf(columns, schema)
	for i, at := range p.positions {
		if !schema[at].Type.Equal(columns[i].Type) {
			p.converted = append(p.converted, i)
		}
	}
	return p
}

// pick returns a view that lasts until the next call.
func (p *picker) pick(b *vector.Batch) (*vector.Batch, error) {
	p.picked.Pick(b, p.positions)
	for _, i := range p.converted {
		if err := checkFits(p.picked.Cols[i], p.columns[i]); err != nil {
			return nil, err
		}
		p.picked.Cols[i] = retyped(p.picked.Cols[i], p.columns[i].Type)
	}
	return &p.picked, nil
}

func checkFits(v *vector.Vector, column types.Field) error {
	if widens(v.Type, column.Type) {
		return nil
	}
	most := int64(math.MaxInt64) >> (64 - 8<<(column.Type.Kind-types.KindInt8))
	for row, n := range v.Ints[:v.Len] {
		if (n > most || n < -most-1) && !v.IsNull(row) {
			return diag.CastOverflowInTableInsert.With(v.Type, column.Type, column.Name).Errorf("%d does not fit column `%s`, which is %s in the folder's files", n, column.Name, column.Type)
		}
	}
	return nil
}

// retyped returns v under a type for which it isStorable. But for NULLs, the two have one layout.
func retyped(v *vector.Vector, to types.Type) *vector.Vector {
	if v.Type.Kind == types.KindNull {
		nulls := vector.New(to)
		for range v.Len {
			nulls.AppendValue(types.NullValue)
		}
		return nulls
	}
	view := *v
	view.Type, view.Children = to, nil
	for i, child := range v.Children {
		view.Children = append(view.Children, retyped(child, to.Fields[i].Type))
	}
	return &view
}
