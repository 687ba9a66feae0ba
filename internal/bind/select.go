package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// block is one SELECT while it is bound. Its expressions are first written over
// the FROM clause's columns, with a column in place of each aggregate, window and
// generator call. The nodes that compute those are stacked up afterwards.
type block struct {
	in    enclosing
	input *relation
	items []*item

	aggregates []logical.AggregateCall
	groupings  []groupingCall
	windows    []*window
	generators []*generator
	// knownCalls finds a call among aggregates.
	knownCalls logical.Lookalikes

	// pending holds the items that no node computes yet, by their column.
	pending map[*logical.Column]*item
}

// item is one column of the select list. Its column is its value when it merely repeats one.
type item struct {
	slot
	value   logical.Expr
	aliased bool
	at      placed
	// depth is the length of the longest chain of aliases that the value uses.
	depth int
}

func (i *item) isStar() bool {
	_, ok := i.at.(*syntax.Star)
	return ok
}

func (k *block) scope(clause string) *scope {
	s := k.in.within(clause, k.input.slots)
	s.block = k
	return s
}

func (k *block) output() []slot {
	slots := make([]slot, len(k.items))
	for i, item := range k.items {
		slots[i] = item.slot
	}
	return slots
}

// selectQuery binds a SELECT together with the ORDER BY of query.
func (b *binder) selectQuery(sel *syntax.Select, query *syntax.Query, in enclosing) (*relation, error) {
	hints, err := b.readHints(sel)
	if err != nil {
		return nil, err
	}
	k := &block{in: in, pending: map[*logical.Column]*item{}}
	if k.input, err = b.filteredInput(sel, hints, in); err != nil {
		return nil, err
	}
	if err := b.selectList(sel, k); err != nil {
		return nil, err
	}
	node, keys, err := b.computeRows(sel, query, k)
	if err != nil {
		return nil, err
	}
	node, items := k.finalItems(node)
	r := &relation{slots: k.output()}
	switch {
	case keys != nil:
		r.node = sorted(node, items, keys)
	case sel.Distinct:
		r.node, err = distinct(&logical.Project{Input: node, Items: items}), b.checkComparable(sel, "DISTINCT", r.slots)
	default:
		r.node = &logical.Project{Input: node, Items: items}
	}
	r.node = b.finishHints(hints, r.node)
	return r, err
}

func (b *binder) filteredInput(sel *syntax.Select, hints *hintSet, in enclosing) (*relation, error) {
	input, err := b.from(sel.From, hints, in)
	if err != nil {
		return nil, err
	}
	conditions := []syntax.Expr{sel.Where}
	if b.havingIsWhere(sel) {
		conditions = append(conditions, sel.Having)
	}
	for _, written := range conditions {
		condition, err := b.condition(written, in.within("WHERE", input.slots))
		if err != nil {
			return nil, err
		}
		if condition != nil {
			input = input.over(&logical.Filter{Input: input.node, Condition: condition})
		}
	}
	return input, nil
}

func (b *binder) havingIsWhere(sel *syntax.Select) bool {
	return b.settings.LegacyHaving && sel.GroupBy == nil
}

func (b *binder) selectList(sel *syntax.Select, k *block) error {
	s := k.scope("the select list")
	s.windows, s.namedWindows, s.after = true, sel.Windows, [][]slot{nil}
	for _, written := range sel.Items {
		items, err := b.selectItem(written, s)
		if err != nil {
			return err
		}
		for _, item := range items {
			item.at = written.Expr
			if err := b.checkAliasChain(item, k); err != nil {
				return err
			}
			k.items = append(k.items, item)
			if item.value != item.column {
				k.pending[item.column] = item
			}
			if item.aliased && !b.settings.NoLateralAliases {
				s.after[0] = append(s.after[0], item.slot)
			}
		}
	}
	return nil
}

func (b *binder) selectItem(written syntax.SelectItem, s *scope) ([]*item, error) {
	if call, ok := written.Expr.(*syntax.Call); ok && slices.Contains(Generators(), call.Name) {
		return b.generatorItems(call, written.Aliases, s)
	}
	if star, ok := written.Expr.(*syntax.Star); ok {
		if written.Aliases != nil {
			return nil, b.errorf(written.Aliases[0], "a * cannot have an alias")
		}
		columns, err := b.star(star, s)
		if err != nil {
			return nil, err
		}
		return mapAll(columns, func(n named) (*item, error) { return b.plainItem(n, star) })
	}
	if len(written.Aliases) > 1 {
		return nil, b.errorf(written.Aliases[0], "only a generator such as explode can have several aliases")
	}
	value, err := b.expr(written.Expr, s)
	if err != nil {
		return nil, err
	}
	if written.Aliases != nil {
		named := computedItem(written.Aliases[0].Name, value)
		named.aliased = true
		return []*item{named}, nil
	}
	n := named{name: b.columnName(written.Expr), value: value}
	if name, ok := written.Expr.(*syntax.Name); ok {
		found, _, _ := b.find(name, s)
		n.table = found.slot.table
	}
	plain, err := b.plainItem(n, written.Expr)
	return []*item{plain}, err
}

func computedItem(name string, value logical.Expr) *item {
	return &item{slot: slot{name: name, column: logical.NewAlias(name, value)}, value: value}
}

// plainItem passes a column through, and gives any other expression a column.
func (b *binder) plainItem(n named, at placed) (*item, error) {
	column, ok := n.value.(*logical.Column)
	if !ok {
		return computedItem(n.name, n.value), nil
	}
	return &item{slot: slot{table: n.table, name: n.name, column: column}, value: column}, b.spendExpressions(at, 1)
}

func (b *binder) generatorItems(call *syntax.Call, aliases []syntax.Ident, s *scope) ([]*item, error) {
	arguments := *s
	arguments.after = nil
	g, err := b.generator(call, aliases, &arguments)
	if err != nil {
		return nil, err
	}
	s.block.generators = append(s.block.generators, g)
	return mapAll(g.columns, func(column *logical.Column) (*item, error) {
		return &item{slot: slot{name: column.Name, column: column}, value: column, aliased: true}, nil
	})
}

// computeRows binds the clauses after the select list, and stacks up the nodes under its projection.
func (b *binder) computeRows(sel *syntax.Select, query *syntax.Query, k *block) (logical.Node, []logical.SortKey, error) {
	g, err := b.groupBy(sel, k)
	if err != nil {
		return nil, nil, err
	}
	having, err := b.having(sel, g, k)
	if err != nil {
		return nil, nil, err
	}
	s := k.scope("ORDER BY")
	s.before, s.windows, s.namedWindows = [][]slot{k.output()}, true, sel.Windows
	keys, err := b.orderBy(query, k.output(), s)
	if err != nil {
		return nil, nil, err
	}
	node := k.input.node
	switch {
	case g != nil:
		if having, err = b.regroupBlock(g, k, having, sel.Having, keys, query); err != nil {
			return nil, nil, err
		}
		node = g.plan(node, k.aggregates)
	case k.aggregates != nil:
		return nil, nil, b.errorf(query.OrderBy[0].Expr, "an aggregate function in ORDER BY needs an aggregate query")
	case k.groupings != nil:
		return nil, nil, b.misplacedGrouping(k.groupings[0].call)
	}
	if having != nil {
		node = &logical.Filter{Input: k.provide(node, having), Condition: having}
	}
	node = stackWindows(node, k.windows)
	for _, generator := range k.generators {
		node = generator.over(node)
	}
	return node, keys, nil
}

// provide computes, beside the node's columns, the pending items that exprs refer to by alias.
func (k *block) provide(node logical.Node, exprs ...logical.Expr) logical.Node {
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
func (k *block) finalItems(node logical.Node) (logical.Node, []logical.Item) {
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

// expanded replaces the aliases in e with what they stand for.
func (k *block) expanded(e logical.Expr) logical.Expr {
	if column, ok := e.(*logical.Column); ok && k.pending[column] != nil {
		return k.expanded(k.pending[column].value)
	}
	return e
}

// reaches reports whether e uses a column that satisfies match, directly or through aliases.
func (k *block) reaches(e logical.Expr, match func(*logical.Column) bool) bool {
	seen := logical.ColumnSet{}
	for queue := columnsUsed(e); len(queue) > 0; queue = queue[1:] {
		column := queue[0]
		if match(column) {
			return true
		}
		if item := k.pending[column]; item != nil && !seen[column] {
			seen.Add(column)
			queue = append(queue, columnsUsed(item.value)...)
		}
	}
	return false
}

// isAggregated reports whether a column is computed by aggregation.
func (k *block) isAggregated(column *logical.Column) bool {
	return slices.ContainsFunc(k.aggregates, func(call logical.AggregateCall) bool { return call.Column == column }) ||
		slices.ContainsFunc(k.groupings, func(call groupingCall) bool { return call.column == column })
}

// isLate reports whether a column is computed after aggregation, by a window or a generator.
func (k *block) isLate(column *logical.Column) bool {
	return slices.ContainsFunc(k.windows, func(w *window) bool { return w.call.Column == column }) || k.isGenerated(column)
}

func (k *block) isGenerated(column *logical.Column) bool {
	return slices.ContainsFunc(k.generators, func(g *generator) bool { return slices.Contains(g.columns, column) })
}
