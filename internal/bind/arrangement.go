package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// arrangement is a repartition of some rows and then a sort, each with its bound keys. Either may be nil.
type arrangement struct {
	repartition  *syntax.Repartition
	distribution []logical.Expr
	sort         *syntax.Sort
	order        []logical.SortKey
}

// mapKeys replaces each key with what f makes of it.
func (a *arrangement) mapKeys(f func(key logical.Expr, at placed) logical.Expr) {
	for i, key := range a.distribution {
		a.distribution[i] = f(key, a.repartition.Keys[i])
	}
	for i, key := range a.order {
		// ORDER BY ALL is one key as it is written.
		a.order[i].Expr = f(key.Expr, a.sort.Keys[min(i, len(a.sort.Keys)-1)].Expr)
	}
}

// over projects items and arranges the rows. What else the keys need travels along and is dropped at the end.
func (a *arrangement) over(input logical.Node, items []logical.Item) logical.Node {
	output := (&logical.Project{Items: items}).Output()
	known := logical.NewColumnSet(output)
	a.mapKeys(func(key logical.Expr, _ placed) logical.Expr {
		for _, column := range columnsUsed(key) {
			if !known[column] {
				known.Add(column)
				items = append(items, logical.Item{Column: column, Expr: column})
			}
		}
		if i := slices.IndexFunc(items, func(item logical.Item) bool { return logical.SameExpr(item.Expr, key) }); i >= 0 {
			return items[i].Column
		}
		return key
	})
	node := project(input, items)
	if a.repartition != nil {
		node = &logical.Repartition{Input: node, Keys: a.distribution}
	}
	if a.sort != nil {
		var extra extension
		for i, key := range a.order {
			if logical.HasSubquery(key.Expr) || !expr.Deterministic(key.Expr) {
				a.order[i].Expr = extra.add("_order", key.Expr)
			}
		}
		node = &logical.Sort{Input: extra.over(node), Keys: a.order, Local: !a.sort.Global}
	}
	return project(node, logical.PassThrough(output))
}
