package advise

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// use is the first step above a join to which it matters how often a row comes out.
type use struct {
	observed.Use
	// totalled has the columns, of the join's sides or from elsewhere, that each sum is made of. groups has those of the GROUP BY.
	totalled [][]*logical.Column
	groups   []*logical.Column
}

// origins maps a column that is computed above a join to those that it is made from.
type origins map[*logical.Column][]*logical.Column

func (o origins) of(exprs ...logical.Expr) (columns []*logical.Column) {
	for _, column := range logical.ColumnsIn(exprs...) {
		from, computed := o[column]
		if !computed {
			from = []*logical.Column{column}
		}
		for _, c := range from {
			if !slices.Contains(columns, c) {
				columns = append(columns, c)
			}
		}
	}
	return columns
}

func parentsIn(root physical.Node) map[physical.Node]physical.Node {
	parents := map[physical.Node]physical.Node{}
	physical.Visit(root, func(n physical.Node) {
		for _, input := range n.Inputs() {
			parents[input] = n
		}
	})
	return parents
}

// use follows the join's rows up the plan, for as long as a repeated row stays repeated.
func (s *subject) use() use {
	if s.LogicalJoin().Origin.Construct == "MERGE" {
		return use{Use: useOfMerge(s.q.Parsed.Statement)}
	}
	// A CASE's conditions choose among values, and are not themselves added up.
	all, values := origins{}, origins{}
	define := func(column *logical.Column, from ...logical.Expr) {
		all[column], values[column] = all.of(from...), values.of(resultsOf(from...)...)
	}
	n := physical.Node(s.Join)
	for ; s.parents[n] != nil; n = s.parents[n] {
		position := slices.Index(s.parents[n].Inputs(), n)
		switch above := s.parents[n].Logical().(type) {
		case *logical.Project:
			for _, item := range above.Items {
				define(item.Column, item.Expr)
			}
		case *logical.Union:
			for i, column := range above.Columns {
				define(column, above.Inputs[position].Output()[i])
			}
		case *logical.Expand:
			for i, column := range above.Columns {
				define(column, nth(above.Projections, i)...)
			}
		case *logical.Join:
			if position == 1 && !above.YieldsRight() {
				return use{}
			}
		case *logical.Window:
			if found, ends := useOfWindow(above, all, values); ends {
				return found
			}
		case *logical.Aggregate:
			found := useOfCalls(above.Calls, values)
			for _, key := range above.Keys {
				found.groups = append(found.groups, all.of(key.Expr)...)
			}
			return found
		}
	}
	if n == s.q.Plan.Root && writes(s.q.Parsed.Statement) {
		return use{Use: observed.Written}
	}
	return use{}
}

func nth(lists [][]logical.Expr, i int) (exprs []logical.Expr) {
	for _, list := range lists {
		exprs = append(exprs, list[i])
	}
	return exprs
}

// resultsOf returns the columns in expressions, but for those in the conditions of a CASE.
func resultsOf(exprs ...logical.Expr) (columns []logical.Expr) {
	for _, e := range exprs {
		if _, ok := e.(*logical.Column); ok {
			columns = append(columns, e)
		}
		_, chooses := logical.AsCall(e, logical.Case)
		operands := logical.Operands(e)
		for i, operand := range operands {
			if !chooses || i%2 == 1 || i == len(operands)-1 {
				columns = append(columns, resultsOf(operand)...)
			}
		}
	}
	return columns
}

// useOfWindow takes a rank for the usual way to keep one row of several.
func useOfWindow(window *logical.Window, all, values origins) (_ use, ends bool) {
	var calls []logical.AggregateCall
	for _, call := range window.Calls {
		calls = append(calls, call.AggregateCall)
	}
	if slices.ContainsFunc(calls, logical.AggregateCall.IsRank) {
		return use{}, true
	}
	found := useOfCalls(calls, values)
	found.groups = all.of(window.PartitionBy...)
	return found, found.Use != observed.NoUse
}

func useOfCalls(calls []logical.AggregateCall, values origins) (found use) {
	for _, call := range calls {
		if call.Distinct || !call.Is(logical.Tallies) {
			continue
		}
		adds := call.Op != logical.Count && call.Args[0].DataType().Kind != types.KindBool
		if columns := values.of(resultsOf(call.Args...)...); adds && len(columns) > 0 {
			found.Use, found.totalled = observed.Summed, append(found.totalled, columns)
		} else if found.Use == observed.NoUse {
			found.Use = observed.CountedUp
		}
	}
	return found
}

// useOfMerge follows Delta, which allows several matches only if all that is done with a match is to delete it.
func useOfMerge(statement syntax.Statement) observed.Use {
	if merge, ok := statement.(*syntax.Merge); ok && slices.ContainsFunc(merge.Clauses, func(c syntax.MergeClause) bool {
		return c.Kind == syntax.Matched && (c.Verb != "DELETE" || c.Condition != nil)
	}) {
		return observed.Merged
	}
	return observed.NoUse
}

func writes(statement syntax.Statement) bool {
	switch statement.(type) {
	case *syntax.CreateTable, *syntax.Insert, *syntax.MultiInsert, *syntax.InsertDirectory, *syntax.Merge, *syntax.Cache:
		return true
	}
	return false
}

// totals reports whether some sum is of one side's columns alone.
func (s *subject) totals(u use, side joinselect.Side) bool {
	return slices.ContainsFunc(u.totalled, func(columns []*logical.Column) bool {
		return len(logical.Among(s.input(side).Output(), columns)) == len(columns)
	})
}
