package physical

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Operators compare bytes, so a plan gives them the keys of collated strings.

func isCollated(e logical.Expr) bool { return e.DataType().HasCollation() }

// drawnOnce returns a function that puts a new column of the input for a random collated value, whose key and spelling must agree.
func drawnOnce(input *Node) func(logical.Expr) logical.Expr {
	return func(e logical.Expr) logical.Expr {
		if isCollated(e) && !expr.Deterministic(e) {
			return compute(input, e)
		}
		return e
	}
}

// groupByKeys makes a group each set of strings that a collation holds equal, and has it show the first of them.
func (p *planner) groupByKeys(a *Aggregate) *Aggregate {
	hasCollatedKey := slices.ContainsFunc(a.Keys, func(key logical.Item) bool { return isCollated(key.Expr) })
	if !hasCollatedKey && !slices.ContainsFunc(a.Calls, aggregates.NeedsPlace) {
		return a
	}
	once := drawnOnce(&a.inputs[0])
	a.Keys, a.Calls = slices.Clone(logical.MapItems(a.Keys, once)), slices.Clone(logical.MapAggregateCalls(a.Calls, once))
	for i, call := range a.Calls {
		if aggregates.NeedsPlace(call) {
			a.Calls[i].Place = p.placeIn(&a.inputs[0], call.Args...)
		}
	}
	for i, key := range a.Keys {
		if isCollated(key.Expr) {
			a.Calls = append(a.Calls, aggregates.Representative(key, p.placeIn(&a.inputs[0], key.Expr)))
			keyed := expr.CollationKey(key.Expr)
			a.Keys[i] = logical.Item{Column: logical.NewColumn("key", keyed.DataType()), Expr: keyed}
		}
	}
	a.output = (&logical.Aggregate{Keys: a.Keys, Calls: a.Calls}).Output()
	return a
}

// sortByKeys returns the terms that sort an input by its collations. Equal strings stay in the order of their table.
func (p *planner) sortByKeys(input *Node, order []logical.SortKey) []logical.SortKey {
	var ties []logical.SortKey
	order = logical.MapSortKeys(order, drawnOnce(input))
	for _, key := range order {
		if !isCollated(key.Expr) {
			continue
		}
		if ties == nil {
			ties = append(ties, logical.SortKey{Expr: p.placeIn(input, key.Expr)})
		}
		ties = append(ties, logical.SortKey{Expr: expr.Spelling(key.Expr)})
	}
	return append(slices.Clip(logical.MapSortKeys(order, expr.CollationKey)), ties...)
}

// Compared is Matching for the operator, which finds more keys and ranges in the residual.
func (j *Join) Compared() (keys []logical.JoinKey, residual logical.Expr) {
	written, residual := j.Matching()
	for _, key := range written {
		keys = append(keys, logical.JoinKey{Left: expr.CollationKey(key.Left), Right: expr.CollationKey(key.Right), NullSafe: key.NullSafe})
	}
	return keys, expr.ComparingKeys(residual)
}

// CheckKeys fails if a node would hash or sort a collated value by its bytes.
func CheckKeys(n Node) error {
	var keyed logical.Node
	switch n := n.(type) {
	case *Aggregate:
		keyed = &logical.Aggregate{Keys: n.Keys}
	case *Sort:
		keyed = &logical.Sort{Keys: n.Keys}
	case *TopN:
		keyed = &logical.Sort{Keys: n.Keys}
	case *Window:
		keyed = &logical.Window{PartitionBy: n.PartitionBy, OrderBy: n.OrderBy}
	case *Scan:
		filtered := &logical.Project{}
		for _, key := range n.KeyFilters {
			filtered.Items = append(filtered.Items, logical.Item{Column: key.Column, Expr: key.Column})
		}
		keyed = filtered
	}
	keys := logical.Exprs(keyed)
	if at := slices.IndexFunc(keys, isCollated); at >= 0 {
		return fmt.Errorf("internal error: a %T would compare %s without its collation", n, expr.Excerpt(keys[at]))
	}
	return nil
}
