package aggregates

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Collated strings are compared by their keys. Of several that are equal a function yields the first: by the call's
// Place in a group, whose rows come in any order, and by position in a window.

var representative = sync.OnceValue(func() *logical.Function {
	reduce := func(call Call) *Reducer {
		call.Args = []logical.Expr{call.Args[0], tuple(call.Place, expr.Spelling(call.Args[0]))}
		return pickRule{direction: lesser, skipsNulls: true}.reduce(call)
	}
	return Function{Usage: "representative(x)", Reduce: reduce, Traits: logical.Safe}.Entry().Function
})

// Representative returns the call that gives a column the first of the spellings that a group's key has.
func Representative(key logical.Item, place *logical.Column) logical.AggregateCall {
	return logical.AggregateCall{Function: representative(), Column: key.Column, Args: []logical.Expr{key.Expr}, Place: place}
}

// NeedsPlace reports whether the result of a call may depend on which of some equal strings comes first.
func NeedsPlace(call logical.AggregateCall) bool {
	return call.Op != logical.Count && slices.ContainsFunc(call.Args, isCollated) &&
		(call.Distinct || call.Op == logical.Min || call.Op == logical.Max || call.Is(logical.Collects))
}

func isCollated(e logical.Expr) bool { return e.DataType().HasCollation() }

var tupleFunction = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "tuple", Traits: logical.TakesNulls | logical.MayBeNull | logical.Safe,
		Kernel: expr.Always(func(out *vector.Vector, args []*vector.Vector, n int) error {
			out.Reset(0)
			out.Len, out.Nulls = n, last(args).Nulls
			copy(out.Children, args)
			return nil
		})}.Function()
})

// tuple returns a struct of some values, which is NULL if the last is.
func tuple(values ...logical.Expr) logical.Expr {
	fields := make([]types.Field, len(values))
	for i, value := range values {
		fields[i].Type = value.DataType()
	}
	return &logical.Call{Function: tupleFunction(), Args: values, Type: types.Struct(fields...)}
}

var reversePlace = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "reverse_place", Traits: logical.Safe,
		Kernel: expr.Decimals(func(r *expr.Row) (types.Int128, error) { return r.Decimal(0).Neg(), nil })}.Function()
})

func reduceCollatedExtreme(call Call, direction int) *Reducer {
	value := call.Args[0]
	rank := expr.CollationKey(value)
	if call.Place != nil {
		var place logical.Expr = call.Place
		if direction == greater {
			place = &logical.Call{Function: reversePlace(), Args: []logical.Expr{place}, Type: call.Place.Type}
		}
		rank = tuple(rank, place, expr.Spelling(value))
	}
	call.Args = []logical.Expr{value, rank}
	return pickRule{direction: direction, skipsNulls: true}.reduce(call)
}

// tallied returns a reducer whose result is made of the distinct values of the first argument, NULL among them,
// which it is given in ascending order.
func (c Call) tallied(result func(tallies func(visit func(tally)) error, out *vector.Vector) error) *Reducer {
	const key, spelling = 0, 2 // the fields
	var place logical.Expr = logical.Bool(true)
	if c.Place != nil {
		place = c.Place
	}
	ranked := tuple(expr.CollationKey(c.Args[0]), place, expr.Spelling(c.Args[0]), logical.Bool(true))
	return orderedReducer([]logical.Expr{ranked}, c.Sort, func(read scan, out *vector.Vector) error {
		return result(func(visit func(tally)) error {
			var run tally
			runKey := vector.New(ranked.DataType().Fields[key].Type)
			err := read(func(cols []*vector.Vector, rows []int32) {
				fields := cols[0].Children
				for i, row := range rows {
					if run.count > 0 && vector.Compare(runKey, 0, fields[key], int(row)) != 0 {
						visit(run)
						run.count = 0
					}
					if run.count++; run.count == 1 {
						runKey.Reset(0)
						runKey.AppendRows(fields[key], rows[i:i+1])
						run.item = fields[spelling].Value(int(row))
					}
				}
			})
			if run.count > 0 {
				visit(run)
			}
			return err
		}, out)
	})
}

func reduceCollatedMode(call Call, greatestWins bool) *Reducer {
	return call.tallied(func(tallies func(func(tally)) error, out *vector.Vector) error {
		best := tally{item: types.NullValue}
		err := tallies(func(t tally) {
			if !t.item.Null && (t.count > best.count || t.count == best.count && greatestWins) {
				best = t
			}
		})
		out.AppendValue(best.item)
		return err
	})
}
