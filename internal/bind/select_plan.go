package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// close gives r its plan, if it is an open selection.
func (b *binder) close(r *relation) error {
	k := r.selection
	if k == nil {
		return nil
	}
	node, err := b.computeRows(k)
	if err != nil {
		return err
	}
	node, items := k.finalItems(node)
	if k.arranged.sort != nil || k.arranged.partitionings != nil {
		node = k.arranged.over(node, items)
	} else {
		node = &logical.Project{Input: node, Items: items}
	}
	*r = relation{node: withHints(node, k.hints), slots: k.output(), dropped: k.dropped()}
	return nil
}

// computeRows stacks up the nodes under a selection's projection.
func (b *binder) computeRows(k *selection) (logical.Node, error) {
	b.supply(k.input)
	node, err := b.withTimeWindow(k.input.node, k)
	if err != nil {
		return nil, err
	}
	switch {
	case k.groups != nil:
		if err := b.regroup(k); err != nil {
			return nil, err
		}
		node = k.groups.plan(node, k.aggregates)
	case k.groupings != nil:
		return nil, b.misplacedGrouping(k.groupings[0].call)
	}
	if k.having != nil {
		node = &logical.Filter{Input: k.provide(node, k.having), Condition: k.having}
	}
	node = stackWindows(node, k.windows)
	for _, generator := range k.generators {
		node = generator.over(node)
	}
	return node, nil
}

// provide computes, beside the node's columns, the pending items that exprs refer to by alias.
func (k *selection) provide(node logical.Node, exprs ...logical.Expr) logical.Node {
	var needed extension
	var values []logical.Expr
	listed := logical.ColumnSet{}
	for _, e := range exprs {
		for _, column := range columnsUsed(e) {
			if item := k.pending[column]; item != nil && !listed[column] {
				listed.Add(column)
				needed.items = append(needed.items, logical.Item{Column: column, Expr: item.value})
				values = append(values, item.value)
			}
		}
	}
	if values == nil {
		return node
	}
	// The items that those depend on go lower, and some of them may be listed here too.
	node = k.provide(node, values...)
	needed.items = slices.DeleteFunc(needed.items, func(i logical.Item) bool { return k.pending[i.Column] == nil })
	for _, computed := range needed.items {
		k.pending[computed.Column].value = computed.Column
		delete(k.pending, computed.Column)
	}
	return needed.over(node)
}

// finalItems returns the select list's projection, and the input that it needs.
func (k *selection) finalItems(node logical.Node) (logical.Node, []logical.Item) {
	values := make([]logical.Expr, len(k.items))
	for i, item := range k.items {
		values[i] = item.value
	}
	node = k.provide(node, values...)
	items := make([]logical.Item, len(k.items))
	for i, item := range k.items {
		items[i] = logical.Item{Column: item.column, Expr: item.value}
	}
	return node, items
}
