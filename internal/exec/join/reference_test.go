package join

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// A test row has an id, two keys, and the ends of an interval.
type row []types.Value

const (
	idAt = iota
	keyAt
	secondKeyAt
	lowAt
	highAt
)

// domain is a key type with values that trouble a join.
type domain struct {
	Type   types.Type
	values []types.Value
}

func ints(values ...int64) (list []types.Value) {
	for _, n := range values {
		list = append(list, types.IntValue(n))
	}
	return list
}

var domains = []domain{
	{types.Int64, ints(0, 1, 2, 3)},
	{types.Int64, ints(7)},
	{types.Int32, ints(-40, -3, 0, 31, 32, 33, 64, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 900)},
	{types.Int64, ints(-1<<35, 5, 1<<20, 1<<36)},
	{types.Int64, ints(math.MinInt64, -1, 0, math.MaxInt64)},
	{types.Float64, []types.Value{{Float: 0}, {Float: math.Copysign(0, -1)}, {Float: math.NaN()}, {Float: -math.NaN()}, {Float: math.Inf(1)}, {Float: -2.5}}},
	{types.String, []types.Value{{Str: ""}, {Str: "a"}, {Str: "é"}, {Str: "a long key that ends in 1"}, {Str: "a long key that ends in 2"}}},
	{types.Decimal(38, 0), append(ints(1, -1, 2), types.DecimalValue(types.Int128{Hi: 1, Lo: 1}), types.DecimalValue(types.Int128{Hi: -9, Lo: 2}))},
	{types.Array(types.Int64), []types.Value{{}, {Items: ints(1)}, {Items: ints(1, 2)}, {Items: []types.Value{types.NullValue}}}},
	{types.Struct(types.Field{Name: "a", Type: types.Int64}), []types.Value{{Items: ints(1)}, {Items: ints(2)}, {Items: []types.Value{types.NullValue}}}},
}

func drawRows(t *rapid.T, label string, first, second domain) []row {
	nullOneIn := rapid.SampledFrom([]int{3, 20, 1 << 30}).Draw(t, label+" NULL rarity")
	orNull := func(value types.Value) types.Value {
		if rapid.IntRange(0, nullOneIn).Draw(t, "NULL") == nullOneIn {
			return types.NullValue
		}
		return value
	}
	rows := make([]row, rapid.SampledFrom([]int{0, 1, 3, 12, 40, 130}).Draw(t, label+" rows"))
	for i := range rows {
		low := rapid.Int64Range(-20, 60).Draw(t, "low")
		rows[i] = row{
			types.IntValue(int64(i)),
			orNull(rapid.SampledFrom(first.values).Draw(t, "key")),
			orNull(rapid.SampledFrom(second.values).Draw(t, "second key")),
			orNull(types.IntValue(low)),
			orNull(types.IntValue(low + rapid.Int64Range(-2, 70).Draw(t, "length"))),
		}
	}
	return rows
}

// condition is a join condition twice over: as the engine takes it, and as plain Go.
type condition struct {
	expr  logical.Expr
	holds func(l, r row) bool
}

// conditions makes conditions between two sides with the same column types.
type conditions struct{ left, right []*logical.Column }

var always = condition{holds: func(_, _ row) bool { return true }}

func (c conditions) compare(leftAt int, operator logical.Op, rightAt int) condition {
	name := operator.Function().Name
	return condition{logical.Test(operator, c.left[leftAt], c.right[rightAt]), func(l, r row) bool {
		if operator != logical.NullSafe && (l[leftAt].Null || r[rightAt].Null) {
			return false
		}
		order := c.left[leftAt].Type.Compare(l[leftAt], r[rightAt])
		return order < 0 && name[0] == '<' && operator != logical.NullSafe ||
			order > 0 && name[0] == '>' || order == 0 && strings.Contains(name, "=")
	}}
}

// notInTerm is what NOT IN makes of one column.
func (c conditions) notInTerm(at int) condition {
	equal := c.compare(at, logical.Equal, at)
	return either(equal, condition{logical.Test(logical.IsNull, equal.expr), func(l, r row) bool { return l[at].Null || r[at].Null }})
}

func both(a, b condition) condition {
	return condition{logical.AllOf(a.expr, b.expr), func(l, r row) bool { return a.holds(l, r) && b.holds(l, r) }}
}

func either(a, b condition) condition {
	return condition{logical.AnyOf(a.expr, b.expr), func(l, r row) bool { return a.holds(l, r) || b.holds(l, r) }}
}

func (c conditions) residuals() []condition {
	pointInRight := both(c.compare(lowAt, logical.GreaterEqual, lowAt), c.compare(lowAt, logical.LessEqual, highAt))
	return []condition{
		always, always, always,
		c.compare(lowAt, logical.Less, lowAt),
		c.compare(keyAt, logical.GreaterEqual, keyAt),
		pointInRight,
		both(c.compare(lowAt, logical.Less, highAt), c.compare(highAt, logical.Greater, lowAt)),
		either(c.compare(keyAt, logical.Equal, keyAt), c.compare(lowAt, logical.NullSafe, highAt)),
		either(c.compare(secondKeyAt, logical.Equal, secondKeyAt), pointInRight),
		both(c.notInTerm(keyAt), c.notInTerm(lowAt)),
	}
}

// nestedLoop is the reference. It reports false if a single join finds two matches.
func nestedLoop(joinType joinselect.JoinType, left, right []row, on condition) (result []row, ok bool) {
	nulls := slices.Repeat(row{types.NullValue}, highAt+1)
	rightMatched := make([]bool, len(right))
	for _, l := range left {
		var pairs []row
		for i, r := range right {
			if on.holds(l, r) {
				pairs, rightMatched[i] = append(pairs, slices.Concat(l, r)), true
			}
		}
		switch joinType {
		case joinselect.LeftSemi, joinselect.LeftAnti:
			if (len(pairs) > 0) == (joinType == joinselect.LeftSemi) {
				result = append(result, l)
			}
			continue
		case joinselect.ExistenceJoin:
			result = append(result, slices.Concat(l, row{types.BoolValue(len(pairs) > 0)}))
			continue
		case joinselect.LeftOuter, joinselect.FullOuter, joinselect.LeftSingle:
			if len(pairs) == 0 {
				pairs = []row{slices.Concat(l, nulls)}
			}
		}
		if joinType == joinselect.LeftSingle && len(pairs) > 1 {
			return nil, false
		}
		result = append(result, pairs...)
	}
	for i, r := range right {
		if !rightMatched[i] && (joinType == joinselect.RightOuter || joinType == joinselect.FullOuter) {
			result = append(result, slices.Concat(nulls, r))
		}
	}
	return result, true
}

// sameRows compares two results in any order. The ids tell rows apart.
func sameRows(got, want []row) error {
	byIDs := func(a, b row) int {
		if order := types.Int64.Compare(a[idAt], b[idAt]); order != 0 || len(a) <= highAt+2 {
			return order
		}
		return types.Int64.Compare(a[highAt+1], b[highAt+1])
	}
	slices.SortFunc(got, byIDs)
	slices.SortFunc(want, byIDs)
	for i := range min(len(got), len(want)) {
		if !slices.EqualFunc(got[i], want[i], types.Value.Identical) {
			return fmt.Errorf("row %d is %v, want %v", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("got %d rows, want %d", len(got), len(want))
	}
	return nil
}
