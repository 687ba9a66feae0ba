package exectest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// RandomType returns an orderable type. Every layout has its chance.
func RandomType(r *rand.Rand) types.Type {
	return OneOf(r, types.Int64, types.Int64, types.Int64, types.Float64, types.String, types.String, types.Decimal(38, 2),
		types.Array(types.String), types.Struct(types.Field{Name: "a", Type: types.Float64}, types.Field{Name: "b", Type: types.Int64}))
}

// RandomTable returns a table whose columns differ at random in their ranges, repeats, NULLs and order.
func RandomTable(r *rand.Rand, rows int, columns ...types.Type) *Table {
	table := NewTable(columns...)
	table.Rows = make([]Row, rows)
	for _, t := range columns {
		style := style{r: r, nulls: r.IntN(2) == 0, extremes: r.IntN(3) == 0, spread: OneOf[int64](r, 3, 300, 1<<20, 1<<62)}
		pool := make([]types.Value, OneOf(r, 2, 10, rows/3+1, rows+1))
		for i := range pool {
			pool[i] = style.value(t)
		}
		values := make([]types.Value, rows)
		for i := range values {
			values[i] = OneOf(r, pool...)
		}
		if r.IntN(3) == 0 {
			slices.SortFunc(values, t.Compare)
		}
		for i, value := range values {
			table.Rows[i] = append(table.Rows[i], value)
		}
	}
	return table
}

// AddIntegers adds a BIGINT column.
func (t *Table) AddIntegers(value func(row int) types.Value) {
	t.Columns = append(t.Columns, NewTable(types.Int64).Columns...)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], value(i))
	}
}

// RowNumber is a column for AddIntegers.
func RowNumber(row int) types.Value { return types.IntValue(int64(row)) }

// SmallIntegers is a column for AddIntegers, with values below limit and some NULLs.
func SmallIntegers(r *rand.Rand, limit int64) func(int) types.Value {
	return func(int) types.Value {
		if r.IntN(5) == 0 {
			return types.NullValue
		}
		return types.IntValue(r.Int64N(limit))
	}
}

type style struct {
	r               *rand.Rand
	nulls, extremes bool
	spread          int64
}

func (s style) value(t types.Type) (v types.Value) {
	r, n := s.r, s.r.Int64N(s.spread)-s.spread/3
	extreme := s.extremes && r.IntN(3) == 0
	switch {
	case s.nulls && r.IntN(6) == 0:
		return types.NullValue
	case t.IsWide() && extreme:
		return types.DecimalValue(types.Int128{Hi: r.Int64N(5) - 2, Lo: uint64(n)})
	case t.IsFloating() && extreme:
		v.Float = OneOf(r, math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1))
	case t.IsFloating():
		v.Float = float64(n) / 3
	case t.Layout() == types.LayoutInt && extreme:
		return types.IntValue(OneOf[int64](r, math.MinInt64, math.MinInt64+1, -1, 0, math.MaxInt64-1, math.MaxInt64))
	case t.Layout() == types.LayoutInt:
		return types.IntValue(n)
	case t.Layout() == types.LayoutBytes:
		v.Str = strings.Repeat("shared", r.IntN(3))
		for range r.IntN(12) {
			v.Str += OneOf(r, "\x00", "a", "b", "\xff")
		}
	case t.Layout() == types.LayoutList:
		for range r.IntN(3) {
			v.Items = append(v.Items, s.value(t.Fields[0].Type))
		}
	default:
		for _, field := range t.Fields {
			v.Items = append(v.Items, s.value(field.Type))
		}
	}
	return v
}

// CompareBy orders two values as one key of an ORDER BY does.
func CompareBy(t types.Type, descending, nullsFirst bool, a, b types.Value) int {
	if hasNull := a.Null || b.Null; hasNull && !nullsFirst || !hasNull && descending {
		return t.Compare(b, a)
	}
	return t.Compare(a, b)
}
