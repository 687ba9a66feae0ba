package expr

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func arraySetFunctions() []Scalar {
	ordered := func(then resolver, params ...*param) resolver {
		return checked(func(r *Request) logical.Expr {
			r.needOrder(r.typeOf(0))
			return then(r)
		}, params...)
	}
	same := func(r *Request) logical.Expr { return r.call(r.typeOf(0)) }
	element := func(r *Request) logical.Expr { return r.call(r.elementType(0)) }
	twoSets := ordered(func(r *Request) logical.Expr { return r.call(r.unify(r.args)) }, anArray, anArray)
	return []Scalar{
		{usage: "sort_array(array[, ascending])", summary: "The array in order, with NULLs first if it ascends and last if not.", traits: logical.Safe,
			resolve: ordered(same, anArray, aBool.or(logical.Bool(true))), kernel: sorted(func(r *row, a, b int) int {
				return vector.Compare(r.elements(0), a, r.elements(0), b) * int(2*r.int(1)-1)
			})},
		{usage: "array_sort(array)", summary: "The array in ascending order, with NULLs last.", traits: logical.Safe,
			resolve: ordered(same, anArray), kernel: sorted(func(r *row, a, b int) int {
				v := r.elements(0)
				if v.IsNull(a) != v.IsNull(b) {
					a, b = b, a
				}
				return vector.Compare(v, a, v, b)
			})},
		{usage: "shuffle(array)", summary: "The array in a random order.", resolve: keepsType(anArray), traits: logical.Safe | logical.Random,
			kernel: lists(func(r *row, l *listBuilder) error {
				from, to := r.bounds(0)
				for _, i := range rand.Perm(to - from) {
					l.add(0, r.elements(0), from+i)
				}
				return nil
			})},
		{usage: "array_min(array)", summary: "The least element that is not NULL.", resolve: ordered(element, anArray), kernel: extremeElement(-1), traits: logical.Safe | logical.MayBeNull},
		{usage: "array_max(array)", summary: "The greatest element that is not NULL.", resolve: ordered(element, anArray), kernel: extremeElement(1), traits: logical.Safe | logical.MayBeNull},
		{usage: "array_distinct(array)", summary: "The first of each value. Here and below, 0.0 and -0.0 are two.", resolve: ordered(same, anArray), kernel: lists(union), traits: logical.Safe},
		{usage: "array_union(a, b)", summary: "The distinct elements of both.", resolve: twoSets, kernel: lists(union), traits: logical.Safe},
		{usage: "array_intersect(a, b)", summary: "The distinct elements of a that are in b.", resolve: twoSets, kernel: sifted(true), traits: logical.Safe},
		{usage: "array_except(a, b)", summary: "The distinct elements of a that are not in b.", resolve: twoSets, kernel: sifted(false), traits: logical.Safe},
		{usage: "arrays_overlap(a, b)", summary: "Whether an element is in both. NULL if none is, neither is empty and one has a NULL.", traits: logical.Safe | logical.MayBeNull,
			resolve: ordered(func(r *Request) logical.Expr { r.unify(r.args); return r.call(types.Bool) }, anArray, anArray), kernel: overlapKernel},
	}
}

// elementSet is a sorted list of rows of one vector.
type elementSet struct {
	v    *vector.Vector
	rows []int32
	// signedZeros tells -0.0 from 0.0, as Spark does in a set of floats but not among keys.
	signedZeros bool
}

// fill makes s the elements of an argument. Equal ones stay in their order.
func (s *elementSet) fill(r *row, i int) {
	s.v, s.rows = r.elements(i), appendElements(s.rows[:0], r.args[i], r.at)
	r.limits.sort(s.rows, func(a, b int) int { return s.compare(a, s.v, b) })
}

// fillAsSet is fill for the functions that take arrays as sets.
func (s *elementSet) fillAsSet(r *row, i int) {
	s.signedZeros = r.elements(i).Type.IsFloating()
	s.fill(r, i)
}

func (s *elementSet) compare(element int, v *vector.Vector, row int) int {
	order := vector.Compare(s.v, element, v, row)
	if order == 0 && s.signedZeros && !v.IsNull(row) && v.Floats()[row] == 0 {
		return cmp.Compare(s.v.Ints[element], v.Ints[row])
	}
	return order
}

// sort puts ascending rows in the order of compare, with equal ones as they were. It gives up if cancelled.
func (l *limits) sort(rows []int32, compare func(a, b int) int) {
	const comparisonsPerPoll = 1 << 12
	count, stopped := 0, false
	slices.SortFunc(rows, func(a, b int32) int {
		if count++; count%comparisonsPerPoll == 0 {
			stopped = l.cancelled()
		}
		if stopped {
			return 0
		}
		return cmp.Or(compare(int(a), int(b)), int(a-b))
	})
}

// first returns the first element that equals a row of v, or -1.
func (s *elementSet) first(v *vector.Vector, row int) int {
	at, found := slices.BinarySearchFunc(s.rows, row, func(element int32, row int) int { return s.compare(int(element), v, row) })
	if !found {
		return -1
	}
	return int(s.rows[at])
}

func sorted(compare func(r *row, a, b int) int) builder {
	return lists(func(r *row, l *listBuilder) error {
		rows := appendElements(l.sets[0].rows[:0], r.args[0], r.at)
		r.limits.sort(rows, func(a, b int) int { return compare(r, a, b) })
		for _, at := range rows {
			l.add(0, r.elements(0), int(at))
		}
		l.sets[0].rows = rows
		return nil
	})
}

func extremeElement(sign int) builder {
	return picks(func(r *row) (int64, error) {
		v, best := r.elements(0), -1
		for at, end := r.bounds(0); at < end; at++ {
			if !v.IsNull(at) && (best < 0 || sign*vector.Compare(v, at, v, best) > 0) {
				best = at
			}
		}
		if best < 0 {
			return 0, errNull
		}
		return int64(best), nil
	})
}

func union(r *row, l *listBuilder) error {
	for i := range r.args {
		v := r.elements(i)
		l.sets[i].fillAsSet(r, i)
		for at, end := r.bounds(i); at < end && !r.stoppedAt(at); at++ {
			if l.sets[i].first(v, at) == at && (i == 0 || l.sets[0].first(v, at) < 0) {
				l.add(0, v, at)
			}
		}
	}
	return nil
}

// sifted keeps the distinct elements of the first argument that are in the second, or those that are not.
func sifted(inSecond bool) builder {
	return lists(func(r *row, l *listBuilder) error {
		l.sets[0].fillAsSet(r, 0)
		l.sets[1].fillAsSet(r, 1)
		for at, end := r.bounds(0); at < end && !r.stoppedAt(at); at++ {
			if v := r.elements(0); l.sets[0].first(v, at) == at && l.sets[1].first(v, at) >= 0 == inSecond {
				l.add(0, v, at)
			}
		}
		return nil
	})
}

func overlapKernel(s *site) kernel {
	var second elementSet
	return bools(func(r *row) (bool, error) {
		second.fillAsSet(r, 1)
		for at, end := r.bounds(0); at < end && !r.stoppedAt(at); at++ {
			if v := r.elements(0); !v.IsNull(at) && second.first(v, at) >= 0 {
				return true, nil
			}
		}
		if r.size(0) > 0 && r.size(1) > 0 && (r.hasNullElement(0) || r.hasNullElement(1)) {
			return false, errNull
		}
		return false, nil
	})(s)
}
