package auto

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The shares of rows that pass a predicate which statistics say nothing about.
const (
	equalShare = 0.05
	rangeShare = 0.3
	otherShare = 0.1
	// leastNullShare allows for statistics that do not count NULLs.
	leastNullShare = 0.01
)

// filterShare returns the share of rows that f keeps. It counts them where the table is tiny,
// or where it is small and the estimate would be a guess.
func (e *Estimator) filterShare(f *logical.Filter) float64 {
	s := sieve{Estimator: e, inputs: []logical.Node{f.Input}}
	share := s.all(f.Condition)
	if scan, ok := f.Input.(*logical.Scan); ok && (s.guessed || e.Rows(scan) <= sampleRows) {
		if counted, ok := e.tables.countShare(scan, f.Condition); ok {
			return counted
		}
	}
	return share
}

// share estimates how many of the inputs' rows, or combinations of rows, meet a condition.
func (e *Estimator) share(condition logical.Expr, inputs ...logical.Node) float64 {
	return (&sieve{Estimator: e, inputs: inputs}).all(condition)
}

// pairShare estimates one term of a join's condition. What an OR implies for each side has been applied
// to that side already, so a pair passes if its rows passed for the same branch.
func (e *Estimator) pairShare(term logical.Expr, inputs ...logical.Node) float64 {
	share, branches := e.share(term, inputs...), logical.Disjuncts(term)
	if len(branches) > 1 && !slices.ContainsFunc(branches, func(b logical.Expr) bool { return len(logical.Conjuncts(b)) == 1 }) {
		return max(share, 1/float64(len(branches)))
	}
	return share
}

// sieve estimates predicates over some inputs.
type sieve struct {
	*Estimator
	inputs  []logical.Node
	guessed bool
}

func (s *sieve) guess(share float64) float64 {
	s.guessed = true
	return share
}

// interval is the range that the terms of a conjunction allow an expression.
type interval struct {
	of        logical.Expr
	values    distribution
	low, high float64
}

// all estimates a conjunction. Of the terms on one column the strictest counts, and other terms are independent.
func (s *sieve) all(condition logical.Expr) float64 {
	share := 1.0
	var intervals []interval
	var columns []*logical.Column
	var shares []float64
	apply := func(e logical.Expr, part float64) {
		used := logical.ColumnsIn(e)
		if len(used) != 1 {
			share *= part
		} else if i := slices.Index(columns, used[0]); i >= 0 {
			shares[i] = min(shares[i], part)
		} else {
			columns, shares = append(columns, used[0]), append(shares, part)
		}
	}
	for _, part := range logical.Conjuncts(condition) {
		bound, ok := s.bound(part)
		if !ok {
			apply(part, s.term(part))
		} else if i := slices.IndexFunc(intervals, func(v interval) bool { return logical.SameExpr(v.of, bound.of) }); i >= 0 {
			intervals[i].low, intervals[i].high = max(intervals[i].low, bound.low), min(intervals[i].high, bound.high)
		} else {
			intervals = append(intervals, bound)
		}
	}
	for _, v := range intervals {
		step := v.values.step
		covered := max(0, v.high-v.low+step) / (v.values.high - v.values.low + step)
		apply(v.of, min(1, covered/max(1-v.values.excluded, 1/mostRows)))
	}
	for _, part := range shares {
		share *= part
	}
	return max(share, 1/mostRows)
}

// bound matches an inequality between a constant and an expression of known range.
func (s *sieve) bound(e logical.Expr) (interval, bool) {
	call, ok := e.(*logical.Call)
	if !ok || !isInequality(call.Op) {
		return interval{}, false
	}
	of, constant, upper := call.Args[0], call.Args[1], call.Op == logical.Less || call.Op == logical.LessEqual
	if _, flipped := of.(*logical.Literal); flipped {
		of, constant, upper = constant, of, !upper
	}
	literal, ok := constant.(*logical.Literal)
	if !ok {
		return interval{}, false
	}
	at, ok := magnitude(literal.Type, literal.Value)
	values := s.distributionOf(of, s.inputs...)
	if !ok || !values.ranged || values.high <= values.low {
		return interval{}, false
	}
	gap := 0.0
	if call.Op == logical.Less || call.Op == logical.Greater {
		gap = values.step
	}
	if upper {
		return interval{of, values, values.low, min(at-gap, values.high)}, true
	}
	return interval{of, values, max(at+gap, values.low), values.high}, true
}

func isInequality(op logical.Op) bool {
	return op == logical.Less || op == logical.LessEqual || op == logical.Greater || op == logical.GreaterEqual
}

func (s *sieve) term(e logical.Expr) float64 {
	call, ok := e.(*logical.Call)
	if !ok {
		return s.guess(0.5)
	}
	switch call.Op {
	case logical.Or:
		failing := 1.0
		for _, part := range logical.Disjuncts(call) {
			failing *= 1 - s.all(part)
		}
		return 1 - failing
	case logical.Not:
		return max(1-s.all(call.Args[0]), equalShare)
	case logical.IsNotNull:
		return 1 - s.distributionOf(call.Args[0], s.inputs...).nullShare
	case logical.IsNull:
		return max(s.distributionOf(call.Args[0], s.inputs...).nullShare, leastNullShare)
	case logical.Equal, logical.NullSafe:
		return s.equal(call.Args[0], call.Args[1])
	case logical.In:
		return min(1, s.equal(call.Args[0], call.Args[len(call.Args)-1])*float64(len(call.Args)-1))
	}
	if isInequality(call.Op) && isColumn(call.Args[0]) && isColumn(call.Args[1]) {
		return s.guess(0.5)
	}
	if isInequality(call.Op) {
		return s.guess(rangeShare)
	}
	return s.guess(otherShare)
}

func (s *sieve) equal(a, b logical.Expr) float64 {
	x, y := s.distributionOf(a, s.inputs...), s.distributionOf(b, s.inputs...)
	share := 1 / max(x.distinct, y.distinct)
	if x.guessed || y.guessed {
		if (!isColumn(a) || s.uncorrected) && !logical.UsesColumns(b) {
			// A function that is compared with a constant usually has few values.
			return s.guess(max(share, equalShare))
		}
		// Between a column that is unique and one that has few values.
		return s.guess(math.Sqrt(share * max(share, equalShare)))
	}
	return share
}

// magnitude places a value on the number line, if its type has a place there.
func magnitude(t types.Type, v types.Value) (float64, bool) {
	switch {
	case v.Null:
		return 0, false
	case t.IsWide():
		return (float64(v.High)*(1<<64) + float64(uint64(v.Int))) / math.Pow10(t.Scale), true
	case t.Layout() == types.LayoutInt:
		return float64(v.Int) / math.Pow10(t.Scale), true
	}
	return v.Float, t.Layout() == types.LayoutFloat && !math.IsNaN(v.Float) && !math.IsInf(v.Float, 0)
}
