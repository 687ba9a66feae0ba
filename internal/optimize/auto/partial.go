package auto

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// staged is a list of aggregate calls, split so that groups can be summed up further.
type staged struct {
	// partial is over the input's rows.
	partial []logical.AggregateCall
	// results gives each original call's column from the partial calls' columns, once their groups are complete.
	results []logical.Item
}

// stage splits calls, if all can be split.
func stage(calls []logical.AggregateCall) (staged, bool) {
	var s staged
	for _, call := range calls {
		if call.Distinct {
			return s, false
		}
		var result logical.Expr
		switch resultType := call.Column.Type; call.Op {
		case logical.Min, logical.Max, logical.Count:
			result = s.add(call, call.Op, resultType)
		case logical.Sum:
			if !resultType.IsNumeric() {
				return s, false
			}
			result = s.add(call, logical.Sum, resultType)
		case logical.Average:
			if result = s.average(call); result == nil {
				return s, false
			}
		default:
			return s, false
		}
		s.results = append(s.results, logical.Item{Column: call.Column, Expr: result})
	}
	return s, true
}

// add returns the column of a partial call over the arguments of call.
func (s *staged) add(call logical.AggregateCall, op logical.Op, t types.Type) *logical.Column {
	call.Function = builtin.Registry().Function(op)
	call.Column = logical.NewColumn(call.Name, t)
	if i := slices.IndexFunc(s.partial, func(other logical.AggregateCall) bool { return sameCall(call, other) }); i >= 0 {
		return s.partial[i].Column
	}
	s.partial = append(s.partial, call)
	return call.Column
}

func sameCall(a, b logical.AggregateCall) bool {
	return a.Function == b.Function && a.Mode.Agrees(b.Mode) && a.Distinct == b.Distinct && a.IgnoreNulls == b.IgnoreNulls && a.Column.Type.Equal(b.Column.Type) &&
		slices.EqualFunc(a.Args, b.Args, logical.SameExpr) && logical.SameExpr(a.Filter, b.Filter)
}

// countType is a count as a decimal.
var countType = types.Decimal(20, 0)

// average returns a sum over a count, or nil if that would not be exactly the average.
func (s *staged) average(call logical.AggregateCall) logical.Expr {
	argument := call.Args[0].DataType()
	sumType, divisorType := types.Float64, types.Float64
	switch {
	case argument.Kind == types.KindDecimal && !argument.IsWide():
		sumType, divisorType = types.Decimal(argument.Precision+aggregates.SumDigits, argument.Scale), countType
	case argument.IsIntegral() || argument.IsFloating():
		call.Args = []logical.Expr{expr.Coerce(call.Args[0], types.Float64, 0)}
	default:
		return nil
	}
	// With no values the sum is NULL, so nothing is divided by zero.
	sum, count := s.add(call, logical.Sum, sumType), s.add(call, logical.Count, types.Int64)
	return &logical.Call{Function: builtin.Registry().Function(logical.Divide), Args: []logical.Expr{sum, expr.Coerce(count, divisorType, 0)}, Type: call.Column.Type, Mode: call.Mode}
}

// merge groups input further. It has the columns of the partial calls under the given names.
// The result has the keys, and then the merged partial calls, with the types that they had.
func (s staged) merge(input logical.Node, keys []logical.Item, names map[*logical.Column]logical.Expr) *logical.Project {
	merged := &logical.Aggregate{Input: input, Keys: keys}
	items := logical.PassThrough(merged.Output())
	for _, partial := range s.partial {
		t := partial.Column.Type
		call := logical.AggregateCall{Function: partial.Function, Column: partial.Column.Fresh(), Args: []logical.Expr{logical.Substitute(partial.Column, names)}, Mode: partial.Mode}
		if partial.Op == logical.Sum && t.Kind == types.KindDecimal {
			call.Column.Type = types.Decimal(min(call.Args[0].DataType().Precision+aggregates.SumDigits, types.MaxPrecision), t.Scale)
		}
		value := expr.CoerceIn(call.Mode, call.Column, t, 0)
		if partial.Op == logical.Count {
			call.Function = builtin.Registry().Function(logical.Sum)
			value = &logical.Call{Function: logical.Coalesce.Function(), Args: []logical.Expr{call.Column, logical.Int(t, 0)}, Type: t}
		}
		merged.Calls = append(merged.Calls, call)
		items = append(items, logical.Item{Column: partial.Column.Fresh(), Expr: value})
	}
	return &logical.Project{Input: merged, Items: items}
}

// namesIn returns the substitution from the partial calls' columns to the last ones of n.
func (s staged) namesIn(n logical.Node) map[*logical.Column]logical.Expr {
	columns := n.Output()
	names := map[*logical.Column]logical.Expr{}
	for i, column := range columns[len(columns)-len(s.partial):] {
		names[s.partial[i].Column] = column
	}
	return names
}

// complete returns the columns of the original aggregate, from input. That has the columns of the partial calls,
// apart from those that late gives.
func (s staged) complete(input logical.Node, keys []logical.Item, late map[*logical.Column]logical.Expr) logical.Node {
	merged := s.merge(input, keys, late)
	items := logical.PassThrough(merged.Output()[:len(keys)])
	names := s.namesIn(merged)
	for _, result := range s.results {
		items = append(items, logical.Item{Column: result.Column, Expr: logical.Substitute(result.Expr, names)})
	}
	return &logical.Project{Input: merged, Items: items}
}

// split divides the partial calls between an aggregate of some early relations and the rows that its groups are then
// joined to. It returns the calls of the former, and for each of the latter its value for a row that stands for a group.
func (s staged) split(r *region, relations relationSet) (early []logical.AggregateCall, late map[*logical.Column]logical.Expr, ok bool) {
	// A row of an outer join that has no group stands for one row, of NULLs.
	optional := r.relations[relations.first()].attached != nil
	var own staged
	var later []logical.AggregateCall
	for _, call := range s.partial {
		switch used := r.used(callExprs(call)...); {
		case used&relations == 0 && (used != 0 || optional):
			later = append(later, call)
		case !used.within(relations), slices.ContainsFunc(callExprs(call), mayRaise), optional && !ignoresNullRows(call):
			return nil, nil, false
		default:
			own.partial = append(own.partial, call)
		}
	}
	late = map[*logical.Column]logical.Expr{}
	for _, call := range later {
		var value logical.Expr
		if call.Op == logical.Min || call.Op == logical.Max {
			value = call.Args[0]
		} else {
			var copies logical.Expr = own.add(logical.AggregateCall{}, logical.Count, types.Int64)
			if optional {
				copies = &logical.Call{Function: logical.Coalesce.Function(), Args: []logical.Expr{copies, logical.Int(types.Int64, 1)}, Type: types.Int64}
			}
			if value = weighted(call, copies); value == nil {
				return nil, nil, false
			}
		}
		late[call.Column] = when(call.Filter, value)
	}
	return own.partial, late, true
}

func ignoresNullRows(call logical.AggregateCall) bool {
	return slices.ContainsFunc(call.Args, isColumn)
}

// weighted returns a sum or a count over some copies of one row, or nil if its type is too narrow for that.
func weighted(call logical.AggregateCall, copies logical.Expr) logical.Expr {
	if call.Op == logical.Count {
		var counted logical.Expr
		for _, arg := range call.Args {
			counted = logical.AllOf(counted, logical.Test(logical.IsNotNull, arg))
		}
		return when(counted, copies)
	}
	t, value := call.Column.Type, call.Args[0]
	if t.Kind != types.KindDecimal {
		return &logical.Call{Function: builtin.Registry().Function(logical.Multiply), Args: []logical.Expr{expr.Coerce(value, t, 0), expr.Coerce(copies, t, 0)}, Type: t, Mode: call.Mode}
	}
	product := value.DataType().Precision + countType.Precision + 1
	if product > types.MaxPrecision {
		return nil
	}
	return &logical.Call{Function: builtin.Registry().Function(logical.Multiply), Args: []logical.Expr{value, expr.Coerce(copies, countType, 0)}, Type: types.Decimal(product, t.Scale)}
}

// when returns value where a condition holds, and NULL elsewhere. A nil condition always holds.
func when(condition, value logical.Expr) logical.Expr {
	if condition == nil {
		return value
	}
	return &logical.Call{Function: logical.Case.Function(), Args: []logical.Expr{condition, value, logical.Null(value.DataType())}, Type: value.DataType()}
}
