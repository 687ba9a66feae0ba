package bind

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) query(query *syntax.Query, in enclosing) (*relation, error) {
	defer func() { b.depth-- }()
	if err := b.spend(query, &b.depth, MaxQueryDepth, "levels of queries"); err != nil {
		return nil, err
	}
	inner, err := b.define(query.With, in)
	if err != nil {
		return nil, err
	}
	r, err := b.orderedBody(query, inner)
	if err != nil {
		return nil, err
	}
	if err := b.checkUnused(inner.with, in.with); err != nil {
		return nil, err
	}
	return b.limit(query, r)
}

// orderedBody binds a query's body and its ORDER BY, which can use more than the output of a SELECT.
func (b *binder) orderedBody(query *syntax.Query, in enclosing) (*relation, error) {
	if sel, ok := withoutParentheses(query.Body).(*syntax.Select); ok && !sel.Distinct {
		return b.selectQuery(sel, query, in)
	}
	r, err := b.body(query.Body, in)
	if err != nil {
		return nil, err
	}
	s := in.within("ORDER BY", r.slots)
	keys, err := b.orderBy(query, r.slots, s)
	if err != nil || keys == nil {
		return r, err
	}
	return r.over(sorted(r.node, logical.PassThrough(r.node.Output()), keys)), nil
}

func withoutParentheses(body syntax.Body) syntax.Body {
	for {
		q, ok := body.(*syntax.Query)
		if !ok || q.With != nil || q.OrderBy != nil || q.DistributeBy != nil || q.Limit != nil || q.Offset != nil {
			return body
		}
		body = q.Body
	}
}

func (b *binder) body(body syntax.Body, in enclosing) (*relation, error) {
	switch body := body.(type) {
	case *syntax.Query:
		return b.query(body, in)
	case *syntax.Select:
		return b.selectQuery(body, &syntax.Query{}, in)
	case *syntax.SetOp:
		return b.setOperation(body, in)
	case *syntax.Values:
		return b.values(body, in)
	}
	return nil, b.errorf(body, "%T is not supported", body)
}

// orderBy binds the sort keys of a query whose result is output.
func (b *binder) orderBy(query *syntax.Query, output []slot, s *scope) ([]logical.SortKey, error) {
	// One machine has nothing to distribute, but the expressions must be valid.
	if _, err := b.exprs(query.DistributeBy, s); err != nil {
		return nil, err
	}
	if b.settings.LateOrdinals && len(query.OrderBy) > 1 {
		output = b.withSortColumns(query, output, s)
	}
	var keys []logical.SortKey
	for _, item := range query.OrderBy {
		values, err := b.sortValues(item.Expr, len(query.OrderBy) == 1, output, s)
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
func (b *binder) withSortColumns(query *syntax.Query, output []slot, s *scope) []slot {
	output = slices.Clone(output)
	for _, item := range query.OrderBy {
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
			return nil, b.errorf(key, "[ORDER_BY_POS_OUT_OF_RANGE] ORDER BY %d is not in the select list, which has %d columns", position, len(output))
		}
		return []logical.Expr{output[position-1].column}, nil
	}
	value, err := b.expr(key, s)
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

// sorted projects items and sorts the rows. What else the keys need travels
// through the sort and is dropped after it.
func sorted(input logical.Node, items []logical.Item, keys []logical.SortKey) logical.Node {
	output := (&logical.Project{Items: items}).Output()
	known := logical.NewColumnSet(output)
	for i, key := range keys {
		for _, column := range columnsUsed(key.Expr) {
			if !known[column] {
				known.Add(column)
				items = append(items, logical.Item{Column: column, Expr: column})
			}
		}
		if j := slices.IndexFunc(items, func(item logical.Item) bool { return logical.SameExpr(item.Expr, key.Expr) }); j >= 0 {
			keys[i].Expr = items[j].Column
		}
	}
	var extra extension
	for i, key := range keys {
		if logical.HasSubquery(key.Expr) || !expr.Deterministic(key.Expr) {
			keys[i].Expr = extra.add("_order", key.Expr)
		}
	}
	sort := &logical.Sort{Input: extra.over(project(input, items)), Keys: keys}
	return project(sort, logical.PassThrough(output))
}

func (b *binder) limit(query *syntax.Query, r *relation) (*relation, error) {
	if query.LimitAll {
		allowRows(r.node, math.MaxInt)
	}
	if query.Limit == nil && query.Offset == nil {
		return r, nil
	}
	count, err := b.rowCount("LIMIT", query.Limit, logical.NoLimit)
	if err != nil {
		return nil, err
	}
	offset, err := b.rowCount("OFFSET", query.Offset, 0)
	if err != nil {
		return nil, err
	}
	if count+offset > math.MaxInt32 {
		return nil, b.errorf(query.Offset, "[SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT] LIMIT and OFFSET together cannot be over %d", math.MaxInt32)
	}
	if query.Limit != nil {
		// The level that reaches the limit is computed whole.
		allowRows(r.node, int(count+offset)+conf.DefaultRecursionRows)
	}
	return r.over(&logical.Limit{Input: r.node, Count: count, Offset: offset}), nil
}

func (b *binder) rowCount(clause string, e syntax.Expr, absent int64) (int64, error) {
	if e == nil {
		return absent, nil
	}
	count, err := b.constant(e, clause)
	if err != nil {
		return 0, err
	}
	// A Go program's integers arrive as BIGINT.
	_, isParam := e.(*syntax.Param)
	if count.Type.Kind != types.KindInt32 && (!isParam || !count.Type.IsIntegral()) {
		return 0, b.errorf(e, "[INVALID_LIMIT_LIKE_EXPRESSION] %s takes an int, not a %s", clause, count.Type)
	}
	if count.Value.Null || count.Value.Int < 0 || count.Value.Int > math.MaxInt32 {
		return 0, b.errorf(e, "[INVALID_LIMIT_LIKE_EXPRESSION] %s must be from 0 to %d, not %s", clause, math.MaxInt32, spell.Literal(count.Type, count.Value))
	}
	return count.Value.Int, nil
}
