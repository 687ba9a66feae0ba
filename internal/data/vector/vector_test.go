package vector_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func list(items ...types.Value) types.Value { return types.Value{Items: items} }

var (
	null, one, two = types.NullValue, types.IntValue(1), types.IntValue(2)
	text           = types.Value{Str: "text"}
)

// Each sample is in ascending order.
var samples = []struct {
	t      types.Type
	values []types.Value
}{
	{types.Int64, []types.Value{null, types.IntValue(math.MinInt64), one, two}},
	{types.Float64, []types.Value{null, {Float: math.Inf(-1)}, {Float: 0}, {Float: math.NaN()}}},
	{types.Decimal(38, 2), []types.Value{null, types.DecimalValue(types.Int128{Hi: -2, Lo: 1}), one, types.DecimalValue(types.Int128{Hi: 1, Lo: 1})}},
	{types.String, []types.Value{null, {Str: ""}, text, {Str: "é"}}},
	{types.Array(types.String), []types.Value{null, list(), list(null, text), list(text)}},
	{types.Map(types.Int32, types.String), []types.Value{null, list(), list(one, text), list(one, text, two, null)}},
	{types.Struct(types.Field{Type: types.Int32}, types.Field{Type: types.Array(types.Int32)}), []types.Value{null, list(null, null), list(one, list()), list(one, list(two))}},
}

func TestCopiesKeepValues(t *testing.T) {
	for _, s := range samples {
		source := vector.Of(s.t, s.values...)
		view, gathered, appended := vector.New(s.t), vector.New(s.t), vector.New(s.t)
		view.Slice(source, 1, 4)
		gathered.Gather(view, []int32{2, 0, 2})
		appended.Append(vector.Repeat(s.t, s.values[2], 1))
		appended.AppendRows(source, []int32{3, 0})
		appended.Append(gathered.Clone())
		for row, want := range []int{2, 3, 0, 3, 1, 3} {
			if got := appended.Value(row); !got.Identical(s.values[want]) {
				t.Errorf("%s row %d is %v, want %v", s.t, row, got, s.values[want])
			}
		}
	}
}

func TestCompareAndHashAgree(t *testing.T) {
	for _, s := range samples {
		all := vector.Of(s.t, s.values...)
		hashes, alone := make([]uint64, all.Len), make([]uint64, 1)
		vector.Hash([]*vector.Vector{all}, hashes)
		for i, value := range s.values {
			single := vector.Of(s.t, value)
			if vector.Hash([]*vector.Vector{single}, alone); slices.Index(hashes, alone[0]) != i {
				t.Errorf("%s: value %d hashes differently alone, or like another", s.t, i)
			}
			for j, other := range s.values {
				want := min(1, max(-1, i-j))
				if vector.Compare(single, 0, all, j) != want || s.t.Compare(value, other) != want {
					t.Errorf("%s: values %d and %d are out of order", s.t, i, j)
				}
			}
		}
	}
}

func TestACopyOutlivesItsProducer(t *testing.T) {
	producer := vector.New(types.String)
	producer.Reset(1)
	producer.Strings()[0] = producer.Keep("first")
	kept := producer.Clone()
	producer.Reset(1)
	producer.Strings()[0] = producer.Keep("other")
	if got := kept.StringAt(0); got != "first" {
		t.Errorf("the copy became %q", got)
	}
}
