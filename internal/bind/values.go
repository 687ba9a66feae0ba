package bind

import (
	"slices"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) values(values *syntax.Values, in enclosing) (*relation, error) {
	if !b.collations.fallback.IsBinary() && isParsedWhole(values) {
		defer b.withDefaultCollation(types.UTF8Binary)()
	}
	names := valuesNames(values)
	s := in.within("VALUES", nil)
	rows, err := mapAll(values.Rows, func(row []syntax.Expr) ([]logical.Expr, error) {
		if len(row) != len(names) {
			at := slices.IndexFunc(values.Rows, func(row []syntax.Expr) bool { return len(row) != len(names) })
			c := diag.InlineRowWidthDiffers.With(len(names), len(row), at)
			return nil, b.raise(row[0], c, "this row has %d values, but the table has %d columns", len(row), len(names))
		}
		return mapAll(row, func(cell syntax.Expr) (logical.Expr, error) { return b.cell(cell, s) })
	})
	if err != nil {
		return nil, err
	}
	blanks := b.blankCells(rows, names)
	node, nulls := &logical.Values{Rows: make([][]types.Value, len(rows))}, derive.NewNullability(b.settings).Over()
	for i, name := range names {
		common, err := b.columnType(values, rows, i)
		if err != nil {
			return nil, err
		}
		written := types.Either(common)
		for r, row := range rows {
			at := values.Rows[r][i]
			cell := b.coerce(at, row[i], common)
			value, err := b.fold(cell)
			if err != nil {
				return nil, b.locate(at, err)
			}
			node.Rows[r], written = append(node.Rows[r], value.Value), written.Or(nulls.Of(cell))
		}
		node.Columns, node.Written = append(node.Columns, logical.NewColumn(name, common)), append(node.Written, written)
	}
	return b.masked(relationOf(node), blanks, b.pos(values)), nil
}

func valuesNames(values *syntax.Values) []string {
	names := identNames(values.Columns)
	if len(names) == 0 {
		for i := range values.Rows[0] {
			names = append(names, "col"+strconv.Itoa(i+1))
		}
	}
	return names
}

func (b *binder) cell(cell syntax.Expr, s *scope) (logical.Expr, error) {
	value, err := b.expr(cell, s)
	if err == nil && logical.HasSubquery(value) {
		return nil, b.raise(cell, diag.SubqueryInValues.With(), "VALUES takes only constants; use SELECT for this")
	}
	if err == nil && !expr.Foldable(value) && !opaque.In(value) {
		return nil, b.raise(cell, diag.InlineValueNotConstant.With(b.columnName(cell)), "VALUES takes only constants; use SELECT for this")
	}
	return value, err
}

// columnType finds the type of one column.
func (b *binder) columnType(values *syntax.Values, rows [][]logical.Expr, column int) (types.Type, error) {
	common := rows[0][column].DataType()
	for r, row := range rows {
		next := row[column].DataType()
		wider, ok := b.widen(common, next)
		if !ok {
			c := diag.InlineTypesDiffer.With(valuesNames(values)[column])
			return common, b.raise(values.Rows[r][column], c, "this value is %s, but those above it are %s", next, common)
		}
		common = wider
	}
	return common, nil
}

// widen returns the common type of x and y. Unlike UNION, it never mixes strings with other types.
func (b *binder) widen(x, y types.Type) (types.Type, bool) {
	if x.Equal(y) {
		return x, true
	}
	wider, ok := expr.CommonType(b.settings, x, y)
	return wider, ok && !promotesString(x, y)
}

func promotesString(a, b types.Type) bool {
	if a.Kind != b.Kind {
		return a.Kind != types.KindNull && b.Kind != types.KindNull && (a.Kind == types.KindString || b.Kind == types.KindString)
	}
	for i := range min(len(a.Fields), len(b.Fields)) {
		if promotesString(a.Fields[i].Type, b.Fields[i].Type) {
			return true
		}
	}
	return false
}
