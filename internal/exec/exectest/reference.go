package exectest

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Call returns an aggregate call of a function that Reduce knows.
func Call(name string, arg logical.Expr) logical.AggregateCall {
	call := logical.AggregateCall{Column: logical.NewColumn(name, arg.DataType()), Function: builtin.Registry().Lookup(name).Function, Args: []logical.Expr{arg}}
	switch name {
	case "count":
		call.Column.Type = types.Int64
	case "collect_set", "collect_list":
		call.Column.Type = types.Array(arg.DataType())
	case "mode":
		call.Args = append(call.Args, logical.Bool(false))
	case "percentile_disc":
		call.Args = append(call.Args, &logical.Literal{Type: types.Float64, Value: types.Value{Float: 0.5}}, logical.Bool(false))
	}
	return call
}

// Reduce is a naive form of a Call, over the values of its argument.
func Reduce(call logical.AggregateCall, values []types.Value) types.Value {
	t := call.Args[0].DataType()
	values = slices.DeleteFunc(slices.Clone(values), func(v types.Value) bool { return v.Null })
	if call.Name != "collect_list" {
		slices.SortFunc(values, t.Compare)
	}
	if call.Distinct || call.Name == "collect_set" {
		values = slices.CompactFunc(values, func(a, b types.Value) bool { return t.Compare(a, b) == 0 })
	}
	switch {
	case call.Name == "count":
		return types.IntValue(int64(len(values)))
	case call.Name == "collect_set", call.Name == "collect_list":
		return types.Value{Items: values}
	case len(values) == 0:
		return types.NullValue
	case call.Name == "min":
		return values[0]
	case call.Name == "max":
		return values[len(values)-1]
	case call.Name == "percentile_disc":
		return values[(len(values)-1)/2]
	case call.Name == "mode":
		best, longest := 0, 0
		for i := range values {
			for i+longest < len(values) && t.Compare(values[i], values[i+longest]) == 0 {
				best, longest = i, longest+1
			}
		}
		return values[best]
	}
	var sum int64
	for _, v := range values {
		sum += v.Int
	}
	return types.IntValue(sum)
}
