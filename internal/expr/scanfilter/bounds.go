package scanfilter

import (
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// boundOn returns a range that column is in whenever condition is true. Strict comparisons are taken as inclusive.
func boundOn(column *logical.Column, condition logical.Expr) (reading.Bound, bool) {
	open := reading.Bound{Min: types.NullValue, Max: types.NullValue}
	call, ok := condition.(*logical.Call)
	if !ok || len(column.Type.Fields) > 0 {
		return open, false
	}
	switch t := column.Type; call.Op {
	case logical.And, logical.Or:
		a, aKnown := boundOn(column, call.Args[0])
		b, bKnown := boundOn(column, call.Args[1])
		if call.Op == logical.And {
			return overlap(t, a, b), aKnown || bKnown
		}
		return hull(t, a, b), aKnown && bKnown
	case logical.IsNotNull:
		return open, derive.StoredAs(call.Args[0]) == column
	case logical.Equal, logical.In:
		if value, ok := constant(call.Args[0]); ok && call.Op == logical.Equal && derive.StoredAs(call.Args[1]) == column {
			return reading.Bound{Min: value, Max: value}, true
		}
		if derive.StoredAs(call.Args[0]) == column {
			return listBound(t, call.Args[1:]), true
		}
	case logical.Less, logical.LessEqual:
		return orderBound(column, call.Args[0], call.Args[1])
	case logical.Greater, logical.GreaterEqual:
		return orderBound(column, call.Args[1], call.Args[0])
	}
	return open, false
}

// constant returns the value of a literal, and otherwise NULL, which leaves a bound's end open.
func constant(e logical.Expr) (types.Value, bool) {
	if literal, ok := e.(*logical.Literal); ok {
		return literal.Value, true
	}
	return types.NullValue, false
}

func orderBound(column *logical.Column, lesser, greater logical.Expr) (reading.Bound, bool) {
	bound := reading.Bound{Min: types.NullValue, Max: types.NullValue}
	switch column {
	case derive.StoredAs(lesser):
		bound.Max, _ = constant(greater)
	case derive.StoredAs(greater):
		bound.Min, _ = constant(lesser)
	default:
		return bound, false
	}
	return bound, true
}

func listBound(t types.Type, list []logical.Expr) reading.Bound {
	first, _ := constant(list[0])
	bound := reading.Bound{Min: first, Max: first}
	for _, e := range list[1:] {
		value, _ := constant(e)
		bound = hull(t, bound, reading.Bound{Min: value, Max: value})
	}
	return bound
}

// overlap returns the range that is in both a and b.
func overlap(t types.Type, a, b reading.Bound) reading.Bound {
	if a.Min.Null || !b.Min.Null && t.Compare(b.Min, a.Min) > 0 {
		a.Min = b.Min
	}
	if a.Max.Null || !b.Max.Null && t.Compare(b.Max, a.Max) < 0 {
		a.Max = b.Max
	}
	return a
}

// hull returns the least range that holds a and b.
func hull(t types.Type, a, b reading.Bound) reading.Bound {
	if b.Min.Null || !a.Min.Null && t.Compare(b.Min, a.Min) < 0 {
		a.Min = b.Min
	}
	if b.Max.Null || !a.Max.Null && t.Compare(b.Max, a.Max) > 0 {
		a.Max = b.Max
	}
	return a
}
