package aggregates

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// resolveTopK leaves the value, k and the number of items that Spark would track.
func resolveTopK(r *Request) types.Type {
	const usualK, usualTracked, mostTracked = 5, 10_000, 1_000_000
	t := r.TypeOf(0)
	if !t.IsNumeric() && !coerce.IsDatetime(t) && t.Kind != types.KindBool && t.Kind != types.KindString {
		r.fail(diag.FailedTypeCheck.With(r.shownCall(), t.String()+" columns are not supported", ""), "values of %s cannot be counted", t)
	}
	count := func(i int, name string, usual int64) int64 {
		r.fallback(i, logical.Int(types.Int32, usual))
		r.Number(i, types.Int32)
		n := r.constant(i)
		if n.Null {
			r.fail(diag.TopKNull.With(name), "%s must not be NULL", name)
		} else if n.Int <= 0 {
			r.fail(diag.TopKNotPositive.With(name, n.Int), "%s must be positive, not %d", name, n.Int)
		}
		return n.Int
	}
	if k, tracked := count(1, "k", usualK), count(2, "maxItemsTracked", usualTracked); tracked > mostTracked {
		r.fail(diag.TopKTracksTooMany.With(tracked, mostTracked), "at most %d items can be tracked", mostTracked)
	} else if tracked < k {
		r.fail(diag.TopKTracksTooFew.With(tracked, k), "at least k items must be tracked")
	}
	return topKParts([]types.Field{{Type: t}}).Nullable()
}

func topKParts(args []types.Field) types.Type {
	tally := types.Struct(types.Field{Name: "item", Type: args[0].Type}, types.Field{Name: "count", Type: types.Int64, NotNull: true})
	return types.ArrayOf(types.Field{Type: tally, NotNull: true})
}

type tally struct {
	item  types.Value
	count int64
}

// reduceTopK counts exactly, from the runs of the sorted rows.
func reduceTopK(call Call) *Reducer {
	k := int(option(call.Args[1]).Int)
	top := func(tallies []tally) []tally {
		slices.SortStableFunc(tallies, func(a, b tally) int {
			return cmp.Or(cmp.Compare(b.count, a.count), types.CompareNulls(b.item.Null, a.item.Null))
		})
		return tallies[:min(k, len(tallies))]
	}
	return call.tallied(func(counted func(func(tally)) error, out *vector.Vector) error {
		var tallies []tally
		err := counted(func(t tally) {
			if tallies = append(tallies, t); len(tallies) > 2*k {
				tallies = top(tallies)
			}
		})
		var result types.Value
		for _, each := range top(tallies) {
			result.Items = append(result.Items, types.Value{Items: []types.Value{each.item, types.IntValue(each.count)}})
		}
		out.AppendValue(result)
		return err
	})
}
