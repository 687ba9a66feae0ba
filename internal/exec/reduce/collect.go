package reduce

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func byValue(v *vector.Vector) func(a, b int32) int {
	return func(a, b int32) int { return vector.Compare(v, int(a), v, int(b)) }
}

func compileCollect(call logical.AggregateCall) *Function {
	isSet := call.Name == "collect_set"
	f := listFunction(call.Args, 0, func(cols []*vector.Vector, rows []int32, out *vector.Vector) error {
		if isSet {
			compare := byValue(cols[0])
			slices.SortFunc(rows, compare)
			rows = slices.CompactFunc(rows, func(a, b int32) bool { return compare(a, b) == 0 })
		}
		out.AppendValue(types.Value{})
		out.Children[0].AppendRows(cols[0], rows)
		out.Offsets[out.Len] = int32(out.Children[0].Len)
		return nil
	})
	f.Distinct = isSet
	f.follow = func(s *Sequence) Follower {
		t := call.Args[0].DataType()
		if isSet {
			return newSets(s, t)
		}
		return &queue{Sequence: s, values: vector.New(t)}
	}
	return f
}

func compileListagg(call logical.AggregateCall) *Function {
	args, delimiter := []logical.Expr{call.Args[0]}, option(call, 1).Str
	var order vector.Order
	for i := 2; i < len(call.Args); i += 3 {
		args = append(args, call.Args[i])
		order = append(order, vector.SortKey{Column: len(args) - 1, Descending: option(call, i+1).Int != 0, NullsFirst: option(call, i+2).Int != 0})
	}
	f := listFunction(args, len(delimiter), func(cols []*vector.Vector, rows []int32, out *vector.Vector) error {
		slices.SortStableFunc(rows, func(a, b int32) int { return order.Compare(cols, int(a), cols, int(b)) })
		var joined []byte
		for i, row := range rows {
			if i > 0 {
				joined = append(joined, delimiter...)
			}
			joined = append(joined, cols[0].StringAt(int(row))...)
		}
		out.AppendValue(types.Value{Null: len(rows) == 0, Str: vector.View(joined)})
		return nil
	})
	if len(order) == 0 {
		f.follow = func(s *Sequence) Follower {
			return &queue{Sequence: s, joins: true, delimiter: delimiter, values: vector.New(args[0].DataType())}
		}
	}
	return f
}
