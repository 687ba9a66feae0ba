package estimate

import (
	"math"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// What Spark may lack to estimate a test.
const (
	noRule       = "a rule"
	noStatistics = "column statistics"
	noBounds     = "a least and a greatest value"
	noNulls      = "a table's own count of NULLs"
)

// test estimates a test of a bare column, whose values are taken to be spread evenly between its bounds.
func (s *sieve) test(call *logical.Call) guess {
	op, args := call.Op, call.Args
	if mirrored := logical.Mirrored(op); mirrored != logical.NoOp {
		if _, ok := args[0].(*logical.Literal); ok {
			op, args = mirrored, []logical.Expr{args[1], args[0]}
		}
	} else if op != logical.In && op != logical.IsNull && op != logical.IsNotNull {
		return lacking(noRule)
	}
	column, ok := args[0].(*logical.Column)
	if !ok {
		return lacking(noRule)
	}
	if _, ok := s.columns[column]; !ok {
		return lacking(noStatistics)
	}
	switch op {
	case logical.IsNull, logical.IsNotNull:
		return s.nullTest(column, op)
	case logical.In:
		return s.among(column, args[1:])
	}
	switch other := args[1].(type) {
	case *logical.Column:
		return s.twoColumns(column, op, other)
	case *logical.Literal:
		if op == logical.Equal || op == logical.NullSafe {
			return s.equal(column, asDouble(other))
		}
		return s.beyond(column, op, asDouble(other))
	}
	return lacking(noRule)
}

func (s *sieve) nullTest(column *logical.Column, op logical.Op) guess {
	known := s.columns[column]
	if !s.onTable || known.nulls == nil {
		return lacking(noNulls)
	}
	share := Ratio(lesser(known.nulls, s.rows), atLeastOne(s.rows))
	if op == logical.IsNull {
		known.distinct, known.bounds = zero, nil
	} else {
		known.nulls, share = zero, 1-share
	}
	return guess{share: share, narrowed: statistics{column: known}}
}

func (s *sieve) equal(column *logical.Column, value float64) guess {
	known := s.columns[column]
	if !isText(column.Type) && !known.bounds.contains(value) {
		return guess{}
	}
	g := lacking(noStatistics)
	if known.distinct != nil {
		g = guess{share: oneOf(known.distinct)}
	}
	g.narrowed = statistics{column: {distinct: one, nulls: zero, bounds: &interval{value, value}, length: known.length}}
	return g
}

func oneOf(distinct *big.Int) float64 { return Ratio(one, atLeastOne(distinct)) }

func (s *sieve) among(column *logical.Column, list []logical.Expr) guess {
	known := s.columns[column]
	var numbers []float64
	// A NULL counts as one of the texts, though not as a number.
	texts := map[string]bool{}
	nulls := 0
	for _, e := range list {
		switch l, ok := e.(*logical.Literal); {
		case !ok:
			return lacking(noRule)
		case l.Value.Null:
			nulls = 1
		case isText(column.Type):
			texts[l.Value.Str] = true
		case known.bounds.contains(asDouble(l)):
			numbers = append(numbers, asDouble(l))
		}
	}
	if known.distinct == nil {
		return lacking(noStatistics)
	}
	slices.Sort(numbers)
	values, narrowed := len(texts)+nulls, known
	if !isText(column.Type) {
		numbers = slices.Compact(numbers)
		if values = len(numbers); values > 0 {
			narrowed.bounds = &interval{numbers[0], numbers[values-1]}
		}
	}
	if values == 0 || known.distinct.Sign() == 0 {
		return guess{}
	}
	narrowed.distinct, narrowed.nulls = lesser(known.distinct, big.NewInt(int64(values))), zero
	return guess{share: Ratio(narrowed.distinct, known.distinct), narrowed: statistics{column: narrowed}}
}

// beyond estimates <, <=, > or >= a constant.
func (s *sieve) beyond(column *logical.Column, op logical.Op, value float64) guess {
	known := s.columns[column]
	switch {
	case isText(column.Type) || known.bounds == nil:
		return lacking(noBounds)
	case known.distinct == nil:
		return lacking(noStatistics)
	}
	// With the signs turned, every comparison keeps the values under a limit.
	low, high, limit, narrowed := known.bounds.low, known.bounds.high, value, interval{known.bounds.low, value}
	if op == logical.Greater || op == logical.GreaterEqual {
		low, high, limit, narrowed = -high, -low, -value, interval{value, known.bounds.high}
	}
	inclusive, share := op == logical.LessEqual || op == logical.GreaterEqual, (limit-low)/(high-low)
	switch {
	case limit < low || limit == low && !inclusive:
		return guess{}
	case limit > high || limit == high && inclusive:
		return guess{share: 1}
	case limit == high:
		share = 1 - oneOf(known.distinct)
	case limit == low:
		share = oneOf(known.distinct)
	case math.IsNaN(share):
		// Spark fails here, on a column that holds NaN or an infinity.
		return lacking(noBounds)
	}
	distinct, _ := known.distinct.Float64()
	known.distinct, known.bounds, known.nulls = shareOf(one, distinct*share), &narrowed, zero
	return guess{share: share, narrowed: statistics{column: known}}
}

// overlapShare is Spark's share for a comparison of two columns that their bounds do not decide.
const overlapShare = 1.0 / 3

func (s *sieve) twoColumns(left *logical.Column, op logical.Op, right *logical.Column) guess {
	if op == logical.Greater || op == logical.GreaterEqual {
		left, op, right = right, logical.Mirrored(op), left
	}
	l, r := s.columns[left], s.columns[right]
	switch {
	case !l.hasCounts() || !r.hasCounts():
		return lacking(noStatistics)
	case isText(left.Type) || l.bounds == nil || r.bounds == nil:
		return lacking(noBounds)
	}
	a, b, neverNull := *l.bounds, *r.bounds, l.nulls.Sign() == 0 && r.nulls.Sign() == 0
	common := interval{max(a.low, b.low), min(a.high, b.high)}
	var never, always bool
	switch op {
	case logical.Less, logical.LessEqual:
		never = a.low > b.high || a.low == b.high && op == logical.Less
		always = a.high < b.low || a.high == b.low && op == logical.LessEqual
		l.bounds, r.bounds = &interval{a.low, common.high}, &interval{common.low, b.high}
	default:
		never = (a.high < b.low || b.high < a.low) && (op == logical.Equal || neverNull)
		always = a == b && l.distinct.Cmp(r.distinct) == 0
		l.bounds, r.bounds = &common, &common
	}
	switch {
	case never:
		return guess{}
	case always && neverNull:
		return guess{share: 1}
	}
	l.distinct, r.distinct = shareOf(l.distinct, overlapShare), shareOf(r.distinct, overlapShare)
	return guess{share: overlapShare, narrowed: statistics{left: l, right: r}}
}
