package collections

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// ArraySetFunctions lists the functions that sort arrays or take them as sets.
func ArraySetFunctions() []expr.Scalar {
	ordered := func(then expr.Resolver, params ...*param.Param) expr.Resolver {
		return expr.Checked(func(r *expr.Request) logical.Expr {
			r.NeedOrder(r.TypeOf(0))
			return then(r)
		}, params...)
	}
	same := func(r *expr.Request) logical.Expr { return r.Call(r.TypeOf(0)) }
	element := func(r *expr.Request) logical.Expr { return r.Call(elementType(r, 0)) }
	twoSets := ordered(func(r *expr.Request) logical.Expr { return r.Call(unifySets(r)) }, param.Array, param.Array)
	return []expr.Scalar{
		{Usage: "sort_array(array[, ascending])", Summary: "The array in order, with NULLs first if it ascends and last if not.", Traits: logical.Safe, Nulls: logical.PartsOfFirst,
			Resolve: ordered(same, param.ArrayOrNull, param.ExactBool.Or(logical.Bool(true))), Kernel: sorted(func(r *expr.Row, a, b int) int {
				return r.ElementOrder.Compare(r.Elements(0), a, r.Elements(0), b) * int(2*r.Int(1)-1)
			})},
		{Usage: "array_sort(array[, (a, b) -> n])", Summary: "The array in ascending order, with NULLs last. With a lambda, a goes before b where n is negative.",
			Traits: logical.Safe, Nulls: logical.PartsOfFirst, Lambda: twoElements,
			Resolve: withComparator(ordered(same, param.Array)), Kernel: sorted(func(r *expr.Row, a, b int) int {
				v := r.Elements(0)
				if v.IsNull(a) != v.IsNull(b) {
					a, b = b, a
				}
				return r.ElementOrder.Compare(v, a, v, b)
			})},
		shuffleFunction(),
		{Usage: "array_min(array)", Summary: "The least element that is not NULL.", Resolve: ordered(element, param.ArrayOrNull), Kernel: extremeElement(-1), Traits: logical.Safe | logical.MayBeNull, Nulls: logical.Parts(elementParts)},
		{Usage: "array_max(array)", Summary: "The greatest element that is not NULL.", Resolve: ordered(element, param.ArrayOrNull), Kernel: extremeElement(1), Traits: logical.Safe | logical.MayBeNull, Nulls: logical.Parts(elementParts)},
		{Usage: "array_distinct(array)", Summary: "The first of each value. Here and below, 0.0 and -0.0 are two.", Resolve: ordered(same, param.ArrayOrNull), Kernel: expr.Lists(union), Traits: logical.Safe, Nulls: logical.PartsOfFirst},
		{Usage: "array_union(a, b)", Summary: "The distinct elements of both.", Resolve: twoSets, Kernel: expr.Lists(union), Traits: logical.Safe, Nulls: logical.PartsOfAll},
		{Usage: "array_intersect(a, b)", Summary: "The distinct elements of a that are in b.", Resolve: twoSets, Kernel: sifted(true), Traits: logical.Safe, Nulls: logical.Parts(intersectionParts)},
		{Usage: "array_except(a, b)", Summary: "The distinct elements of a that are not in b.", Resolve: twoSets, Kernel: sifted(false), Traits: logical.Safe, Nulls: logical.PartsOfFirst},
		{Usage: "arrays_overlap(a, b)", Summary: "Whether an element is in both. NULL if none is, neither is empty and one has a NULL.", Traits: logical.Safe, Nulls: searchNulls(2),
			Resolve: ordered(func(r *expr.Request) logical.Expr { unifySets(r); return r.Call(types.Bool) }, param.Array, param.Array), Kernel: overlapKernel},
	}
}

// unifySets casts two arrays to one type, and returns it.
func unifySets(r *expr.Request) types.Type {
	a, b := r.TypeOf(0), r.TypeOf(1)
	common, ok := r.Rules().Tightest(a, b)
	if !ok {
		r.Mismatch(diag.BinaryArrayDiffTypes.With(r.ShownCall(), r.Written, "ARRAY", a, b), "there is no common type for %s and %s", a, b)
		return a
	}
	r.CastAll(common)
	return common
}

func sorted(compare func(r *expr.Row, a, b int) int) expr.Builder {
	return expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
		rows := expr.AppendElements(l.Sets[0].Rows[:0], r.Vectors[0], r.At)
		r.Limits.Sort(rows, func(a, b int) int { return compare(r, a, b) })
		for _, at := range rows {
			l.Add(0, r.Elements(0), int(at))
		}
		l.Sets[0].Rows = rows
		return nil
	})
}

func extremeElement(sign int) expr.Builder {
	return picks(func(r *expr.Row) (int64, error) {
		v, best := r.Elements(0), -1
		for at, end := r.Bounds(0); at < end; at++ {
			if !v.IsNull(at) && (best < 0 || sign*r.ElementOrder.Compare(v, at, v, best) > 0) {
				best = at
			}
		}
		if best < 0 {
			return 0, expr.ErrNull
		}
		return int64(best), nil
	})
}

func union(r *expr.Row, l *expr.ListBuilder) error {
	for i := range r.Vectors {
		v := r.Elements(i)
		l.Sets[i].FillAsSet(r, i)
		for at, end := r.Bounds(i); at < end && !r.StoppedAt(at); at++ {
			if l.Sets[i].First(v, at) == at && (i == 0 || l.Sets[0].First(v, at) < 0) {
				l.Add(0, v, at)
			}
		}
	}
	return nil
}

// sifted keeps the distinct elements of the first argument that are in the second, or those that are not.
func sifted(inSecond bool) expr.Builder {
	return expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
		l.Sets[0].FillAsSet(r, 0)
		l.Sets[1].FillAsSet(r, 1)
		for at, end := r.Bounds(0); at < end && !r.StoppedAt(at); at++ {
			if v := r.Elements(0); l.Sets[0].First(v, at) == at && l.Sets[1].First(v, at) >= 0 == inSecond {
				l.Add(0, v, at)
			}
		}
		return nil
	})
}

func overlapKernel(s *expr.Site) expr.Kernel {
	var second expr.ElementSet
	return expr.Bools(func(r *expr.Row) (bool, error) {
		second.FillAsSet(r, 1)
		for at, end := r.Bounds(0); at < end && !r.StoppedAt(at); at++ {
			if v := r.Elements(0); !v.IsNull(at) && second.First(v, at) >= 0 {
				return true, nil
			}
		}
		if r.Size(0) > 0 && r.Size(1) > 0 && (r.HasNullElement(0) || r.HasNullElement(1)) {
			return false, expr.ErrNull
		}
		return false, nil
	})(s)
}
