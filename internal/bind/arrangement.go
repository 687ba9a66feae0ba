package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// arrangement is some repartitions of rows and then a sort, each with its bound keys. Either may be absent.
type arrangement struct {
	partitionings []partitioning
	sort          *syntax.Sort
	order         []logical.SortKey
}

// partitioning is a DISTRIBUTE BY, or a hint that sets partitions.
type partitioning struct {
	how     logical.Partitioning
	count   int64
	keys    []logical.Expr
	written []syntax.Expr
}

// mapKeys replaces each key with what f makes of it.
func (a *arrangement) mapKeys(f func(key logical.Expr, at placed) logical.Expr) {
	for _, step := range a.partitionings {
		for i, key := range step.keys {
			step.keys[i] = f(key, step.written[i])
		}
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
	for _, step := range a.partitionings {
		node = &logical.Repartition{Input: node, How: step.how, Keys: step.keys, Partitions: step.count}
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
