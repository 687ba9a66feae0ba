package aggregates

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

func byValue(v *vector.Vector) func(a, b int32) int {
	return func(a, b int32) int { return vector.Compare(v, int(a), v, int(b)) }
}

func reduceList(call Call) *Reducer {
	f := listReducer(call.Args, 0, appendArray)
	f.follow = func(s *Sequence) Follower { return &queue{Sequence: s, values: vector.New(call.Args[0].DataType())} }
	return f
}

func reduceSet(call Call) *Reducer {
	f := listReducer(call.Args, 0, func(cols []*vector.Vector, rows []int32, out *vector.Vector) error {
		compare := byValue(cols[0])
		slices.SortFunc(rows, compare)
		return appendArray(cols, slices.CompactFunc(rows, func(a, b int32) bool { return compare(a, b) == 0 }), out)
	})
	f.Distinct = true
	f.follow = func(s *Sequence) Follower { return newSets(s, call.Args[0].DataType(), call.Sort) }
	return f
}

func appendArray(cols []*vector.Vector, rows []int32, out *vector.Vector) error {
	out.AppendValue(types.Value{})
	out.Children[0].AppendRows(cols[0], rows)
	out.Offsets[out.Len] = int32(out.Children[0].Len)
	return nil
}

func reduceListagg(call Call) *Reducer {
	args, delimiter := []logical.Expr{call.Args[0]}, option(call.Args[1]).Str
	var order vector.Order
	for i := 2; i < len(call.Args); i += 3 {
		args = append(args, expr.CollationKey(call.Args[i]))
		order = append(order, vector.SortKey{Column: len(args) - 1, Descending: option(call.Args[i+1]).Int != 0, NullsFirst: option(call.Args[i+2]).Int != 0})
	}
	if len(order) > 0 && call.Place != nil {
		args, order = append(args, call.Place), append(order, vector.SortKey{Column: len(args)}, vector.SortKey{})
	}
	f := listReducer(args, len(delimiter), func(cols []*vector.Vector, rows []int32, out *vector.Vector) error {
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
