package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Spark lets a sort add to an aggregation only if nothing but a filter is between them.

// sealedBy names what else is between k's aggregation and a sort of its rows, or returns "".
func (k *selection) sealedBy() string {
	switch {
	case k.windows != nil:
		return "a window function"
	case k.generators != nil:
		return "a generator"
	case k.arranged.partitionings != nil:
		return "a repartitioning"
	case k.having != nil && !k.selects(k.having):
		return "a HAVING that uses an aggregate or a key which is not selected"
	}
	return ""
}

// selects reports whether each aggregate and key in e is a whole item, or part of e that is one. Else a projection must drop it.
func (k *selection) selects(e logical.Expr) bool {
	if _, constant := e.(*logical.Literal); constant {
		return true
	}
	if slices.ContainsFunc(k.items, func(i *item) bool { return e == i.column || k.sameResult(e, i.value) }) {
		return true
	}
	switch e := e.(type) {
	case *logical.Column:
		return !k.isAggregated(e) && k.groups.keyOf(e) < 0
	case *logical.Subquery:
		return !slices.ContainsFunc(columnsUsed(e), func(column *logical.Column) bool { return !k.selects(column) })
	}
	return k.groups.keyOf(e) < 0 && !slices.ContainsFunc(logical.Operands(e), func(operand logical.Expr) bool { return !k.selects(operand) })
}

// sameResult is sameValue that also knows one aggregate in two spellings, as count(*) and count(1).
func (k *selection) sameResult(x, y logical.Expr) bool {
	return k.groups.sameValue(mapColumns(x, k.firstSpelling), mapColumns(y, k.firstSpelling))
}

// firstSpelling returns the column of the first call that computes what a column's call does.
func (k *selection) firstSpelling(column *logical.Column) *logical.Column {
	sameAll := func(xs, ys []logical.Expr) bool { return slices.EqualFunc(xs, ys, k.groups.sameValue) }
	if i := slices.IndexFunc(k.groupings, func(c groupingCall) bool { return c.column == column }); i >= 0 {
		call := k.groupings[i]
		return k.groupings[slices.IndexFunc(k.groupings, func(c groupingCall) bool {
			return c.column == column || c.call.Name == call.call.Name && (c.call.Name == "grouping_id" || sameAll(c.args, call.args))
		})].column
	}
	if i := slices.IndexFunc(k.aggregates, func(c logical.AggregateCall) bool { return c.Column == column }); i >= 0 {
		call := k.aggregates[i]
		return k.aggregates[slices.IndexFunc(k.aggregates, func(c logical.AggregateCall) bool {
			return c.Column == column || c.Function == call.Function && c.Distinct == call.Distinct && c.IgnoreNulls == call.IgnoreNulls &&
				logical.SameExpr(c.Filter, call.Filter) && (countsRows(c) && countsRows(call) || sameAll(c.Args, call.Args))
		})].Column
	}
	return column
}

func countsRows(call logical.AggregateCall) bool {
	return call.Op == logical.Count && !slices.ContainsFunc(call.Args, logical.UsesColumns)
}

// argumentScope is what the arguments of an aggregate function in s can name. They are over rows, so an alias is
// there only to be refused, as Spark finds it in the same place.
func (s *scope) argumentScope() *scope {
	arguments := s.within(aggregateArgument, s.input)
	switch g := s.grouped; {
	case g != nil && g.first != nil:
		arguments.before = [][]slot{g.first}
	case g != nil:
		arguments.after = [][]slot{s.selection.output()}
	case s.selection != nil:
		arguments.after = s.after
	}
	if s.outer != nil && s.outer.lendsAggregates {
		arguments.outer = s.outer.within(s.outer.clause, s.outer.input)
	}
	return arguments
}

// checkAggregate refuses a call that s cannot add to its aggregation.
func (b *binder) checkAggregate(call *syntax.Call, operands []logical.Expr, s *scope) error {
	k, g := s.selection, s.grouped
	if g != nil && g.sealedBy != "" {
		if column := g.ungroupedColumn(operands...); column != nil {
			return b.sealedOff(call, []string{column.Name}, s)
		}
		return b.raise(call, diag.UnsupportedExprForOperator.With(b.columnName(call)), sealedAdvice, s.clause, g.sealedBy)
	}
	alias := k.aliasIn(operands...)
	if alias == nil {
		return nil
	}
	c, input := diag.LateralAliasInAggregate.With(alias.Name, b.columnName(call)), slotNames(k.input.slots)
	if g != nil && b.indexOf(input, alias.Name) >= 0 {
		c = diag.AttributeShadowsInput.With(alias.Name, input, "Aggregate", alias.Name)
	} else if g != nil {
		c = diag.AttributeNotInInput.With(alias.Name, input, "Aggregate")
	}
	return b.raise(call, c, "%s here is an alias of the select list, which an aggregate function cannot use", alias.Name)
}

// aliasIn returns the column of an item that the expressions use and the input lacks, or nil.
func (k *selection) aliasIn(exprs ...logical.Expr) *logical.Column {
	for _, e := range exprs {
		for _, column := range columnsUsed(e) {
			if k.pending[column] != nil || k.isGenerated(column) {
				return column
			}
		}
	}
	return nil
}

// overSelectedKeys makes a call in ORDER BY read the selected keys as they are selected: NULL in the grouping sets without them.
func (g *groupedNames) overSelectedKeys(call logical.AggregateCall) logical.AggregateCall {
	if g == nil || g.selection.groups.sets == nil {
		return call
	}
	groups := g.selection.groups
	return logical.MapAggregateCalls([]logical.AggregateCall{call}, func(e logical.Expr) logical.Expr {
		return mapColumns(e, func(column *logical.Column) *logical.Column {
			if i := groups.keyOf(column); i >= 0 && slices.Contains(slotColumns(g.first), column) {
				return groups.keys[i].Column
			}
			return column
		})
	})[0]
}
