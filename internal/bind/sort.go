package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) sort(sort *syntax.Sort, in enclosing) (*relation, error) {
	r, err := b.open(sort.Input, in)
	if err != nil {
		return nil, err
	}
	keys, err := b.orderBy(sort.Keys, visible(r.slots), b.keyScope(r, in))
	if err != nil || keys == nil {
		return r, err
	}
	if k := r.selection; k != nil {
		if err := b.checkKeyAggregates(k, sort.Keys[0].Expr); err != nil {
			return nil, err
		}
		k.arranged.sort, k.arranged.order = sort, keys
		return r, b.close(r)
	}
	return b.arrange(r, arrangement{sort: sort, order: keys}), nil
}

func (b *binder) repartition(repartition *syntax.Repartition, in enclosing) (*relation, error) {
	r, err := b.open(repartition.Input, in)
	if err != nil || len(repartition.Keys) == 0 {
		return r, err
	}
	s := b.partitionScope(r, in)
	keys, err := mapAll(repartition.Keys, func(key syntax.Expr) (logical.Expr, error) { return b.arrangementKey(key, s) })
	if err != nil {
		return nil, err
	}
	for i, key := range keys {
		if err := b.checkDistributable(repartition.Keys[i], key); err != nil {
			return nil, err
		}
	}
	if k := r.selection; k != nil {
		if err := b.checkKeyAggregates(k, repartition.Keys[0]); err != nil {
			return nil, err
		}
	}
	return b.repartitioned(r, partitioning{keys: keys, written: repartition.Keys}), nil
}

// repartitioned leaves a select list open, since a sort above may add to it.
func (b *binder) repartitioned(r *relation, step partitioning) *relation {
	if k := r.selection; k != nil {
		k.arranged.partitionings = append(k.arranged.partitionings, step)
		return r
	}
	return b.arrange(r, arrangement{partitionings: []partitioning{step}})
}

// arrange applies an arrangement to a relation that has its plan.
func (b *binder) arrange(r *relation, a arrangement) *relation {
	output := logical.PassThrough(r.node.Output())
	b.supply(r)
	return r.over(a.over(r.node, output))
}

// keyScope is what the keys that order r can use: its columns, and then those under it.
func (b *binder) keyScope(r *relation, in enclosing) *scope {
	k := r.selection
	switch {
	case k == nil:
		return r.scopeWithDropped("ORDER BY", in)
	case k.groups == nil:
		s := k.scope("ORDER BY")
		s.before, s.dropped = [][]slot{r.slots}, k.input.dropped
		return s
	}
	s := b.groupedScope("ORDER BY", k, r.slots)
	s.grouped.first, s.grouped.sealedBy = r.slots, k.sealedBy()
	return s
}

// partitionScope is keyScope for the keys that distribute r, which can add nothing to an aggregation.
func (b *binder) partitionScope(r *relation, in enclosing) *scope {
	s := b.keyScope(r, in)
	if s.clause = "DISTRIBUTE BY"; s.grouped != nil {
		s.grouped.sealedBy = "an aggregation"
	}
	return s
}

// arrangementKey binds a key. One that asks a selected column for a part that it lacks is read over the columns below.
func (b *binder) arrangementKey(key syntax.Expr, s *scope) (logical.Expr, error) {
	value, err := b.wholeExpr(key, s)
	if name, ok := key.(*syntax.Name); ok && diag.Is(err, diag.AmbiguousReference) { // Spark reports only that it found none
		return nil, b.raise(key, unresolvedColumn(name.Parts, slotNames(s.input)), "%s is ambiguous: several columns have that name", name)
	}
	if err == nil {
		return value, b.checkKeySubqueries(value, key, s)
	} else if !lacksPart(err) {
		return nil, err
	}
	below := *s
	if below.before = nil; s.selection == nil {
		below.input = nil
	} else if s.grouped != nil {
		below.grouped = logical.Edited(s.grouped, func(g *groupedNames) { g.first = []slot{} })
	}
	if value, err := b.wholeExpr(key, &below); err == nil {
		return value, nil
	}
	return nil, err
}

// checkKeySubqueries refuses a subquery that would need a join, unless the aggregation below computes it.
func (b *binder) checkKeySubqueries(value logical.Expr, at placed, s *scope) error {
	if !logical.HasSubquery(value) {
		return nil
	}
	if k := s.selection; s.grouped != nil && (k.groups.keyOf(value) >= 0 || slices.ContainsFunc(k.items, func(i *item) bool { return k.sameResult(value, i.value) })) {
		return nil
	}
	if subquery, ok := value.(*logical.Subquery); ok && subquery.Parameters == nil {
		const advice = "%s cannot use %s: select it, and use its alias"
		if subquery.Kind != logical.ScalarSubquery {
			return b.raise(at, diag.MisplacedInOrExists.With(""), advice, s.clause, "IN or EXISTS with a subquery")
		} else if isCorrelated(subquery.Plan) {
			return b.raise(at, diag.MisplacedCorrelatedScalar.With(""), advice, s.clause, "a correlated subquery")
		}
	}
	for _, operand := range logical.Operands(value) {
		if err := b.checkKeySubqueries(operand, at, s); err != nil {
			return err
		}
	}
	return nil
}

func (b *binder) checkKeyAggregates(k *selection, at placed) error {
	if k.groups == nil && k.aggregates != nil {
		return b.raise(at, diag.UnsupportedExprForOperator.With(""), "an aggregate function in ORDER BY needs an aggregate query")
	}
	return nil
}

// orderBy binds sort keys over rows whose columns are output.
func (b *binder) orderBy(items []syntax.SortItem, output []slot, s *scope) ([]logical.SortKey, error) {
	if b.settings.LateOrdinals && len(items) > 1 {
		output = b.withSortColumns(items, output, s)
	}
	var keys []logical.SortKey
	for _, item := range items {
		values, err := b.sortValues(item.Expr, len(items) == 1, output, s)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			key, err := b.sortKey(item, value)
			if err != nil {
				return nil, err
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// withSortColumns adds to output the other columns that the sort keys use. Faults are left for the keys' own binding.
func (b *binder) withSortColumns(items []syntax.SortItem, output []slot, s *scope) []slot {
	output = slices.Clone(output)
	for _, item := range items {
		value, err := b.expr(item.Expr, s)
		if err != nil {
			continue
		}
		for _, column := range columnsUsed(value) {
			if !slices.Contains(slotColumns(output), column) {
				output = append(output, slot{column: column})
			}
		}
	}
	return output
}

func (b *binder) sortValues(key syntax.Expr, alone bool, output []slot, s *scope) ([]logical.Expr, error) {
	if alone && b.isAll(key, slices.Concat(output, s.input)) {
		return mapAll(output, func(s slot) (logical.Expr, error) { return s.column, nil })
	}
	if position, ok := ordinal(key); ok && b.settings.OrderByOrdinal {
		if position < 1 || position > len(output) {
			return nil, b.raise(key, diag.OrderByPosOutOfRange.With(position, len(output)), "ORDER BY %d is not in the select list, which has %d columns", position, len(output))
		}
		return []logical.Expr{output[position-1].column}, nil
	}
	value, err := b.arrangementKey(key, s)
	return []logical.Expr{value}, err
}

// isAll reports whether e is the keyword ALL, which a column of that name outranks.
func (b *binder) isAll(e syntax.Expr, slots []slot) bool {
	name, ok := e.(*syntax.Name)
	return ok && strings.EqualFold(name.String(), "all") && b.matches(name.Parts, slots) == nil
}

// ordinal reads an INT literal as a position in the select list.
func ordinal(e syntax.Expr) (int, bool) {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Kind != syntax.NumberLiteral {
		return 0, false
	}
	position, err := strconv.ParseInt(literal.Text, 10, 32)
	return int(position), err == nil
}
