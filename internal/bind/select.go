package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// selection is the select list of a Project or an Aggregate, bound but not yet planned. Its expressions are written
// over the input's columns, with a column in place of each aggregate, window and generator call.
//
// It stays open to the nodes above it, since a Having or a Sort may name its input's columns and add calls to it.
// The first node that needs a plan closes it, which stacks up the nodes that compute the calls.
type selection struct {
	in    enclosing
	input *relation
	items []*item
	// groups is nil unless the selection aggregates.
	groups *groups

	aggregates []logical.AggregateCall
	groupings  []groupingCall
	windows    []*window
	generators []*generator
	// knownCalls finds a call among aggregates.
	knownCalls logical.Lookalikes

	// pending holds the items that no node computes yet, by their column.
	pending map[*logical.Column]*item

	// What the nodes above have added.
	having   logical.Expr
	havingAt placed
	arranged arrangement
	hints    []logical.JoinHint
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

// isNamedAfterValue reports whether later items can use one that has no alias: a field by its name, or an operation by its text.
func (i *item) isNamedAfterValue() bool {
	switch i.at.(type) {
	case *syntax.Name, *syntax.Field, *syntax.Star:
		return i.value != i.column && logical.UsesColumns(i.value)
	case *syntax.Binary, *syntax.Call:
		return i.value != i.column
	}
	return false
}

func (k *selection) scope(clause string) *scope {
	s := k.in.within(clause, k.input.slots)
	s.selection, s.rows = k, k.input
	return s
}

func (k *selection) output() []slot {
	slots := make([]slot, len(k.items))
	for i, item := range k.items {
		slots[i] = item.slot
	}
	return slots
}

func (k *selection) opened() *relation { return &relation{slots: k.output(), selection: k} }

func (b *binder) project(project *syntax.Project, in enclosing) (*relation, error) {
	k, err := b.selectList(project.Input, project.Items, nil, in)
	if err != nil {
		return nil, err
	}
	if k.aggregates != nil {
		k.groups, err = b.groupBy(nil, k)
	} else if b.env.Review != nil {
		b.doubtRows(k)
	}
	return k.opened(), err
}

func (b *binder) selectList(from syntax.Node, list []syntax.SelectItem, groupBy *syntax.GroupBy, in enclosing) (*selection, error) {
	input, err := b.relation(from, in)
	if err != nil {
		return nil, err
	}
	k := &selection{in: in, input: input, pending: map[*logical.Column]*item{}}
	if k.in.timeWindow = (&timeWindow{selection: k}); groupBy != nil {
		b.meetGroupedWindow(groupBy.Elements, k)
	}
	s := k.scope("the select list")
	s.windows, s.after = true, [][]slot{nil}
	for _, written := range list {
		items, err := b.selectItem(written, s)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			item.at = written.Expr
			if err := b.checkAliasChain(item, k); err != nil {
				return nil, err
			}
			k.items = append(k.items, item)
			if item.value != item.column {
				k.pending[item.column] = item
			}
			if (item.aliased || item.isNamedAfterValue()) && !b.settings.NoLateralAliases {
				s.after[0] = append(s.after[0], item.slot)
			}
		}
	}
	return k, nil
}

func (b *binder) selectItem(written syntax.SelectItem, s *scope) ([]*item, error) {
	if call, ok := written.Expr.(*syntax.Call); ok && (b.isGenerator(call) || len(written.Aliases) > 1 && b.isUnknown(call)) {
		return b.generatorItems(call, written.Aliases, s)
	}
	if star, ok := written.Expr.(*syntax.Star); ok {
		if written.Aliases != nil {
			return nil, b.raise(written.Aliases[0], diag.InvalidUsageOfStarOrRegex.With("'*'", "expression `alias`"), "a * cannot have an alias")
		}
		columns, err := b.star(star, s)
		if err != nil {
			return nil, err
		}
		return mapAll(columns, func(n named) (*item, error) { return b.plainItem(n, star) })
	}
	if len(written.Aliases) > 1 {
		return nil, b.raise(written.Aliases[0], diag.MultiAliasWithoutGenerator.With(identNames(written.Aliases), b.columnName(written.Expr)), "only a generator such as explode can have several aliases")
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
	b.env.Trace.item(written.Expr, n.name)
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
	s.selection.generators = append(s.selection.generators, g)
	return mapAll(g.columns, func(column *logical.Column) (*item, error) {
		return &item{slot: slot{name: column.Name, column: column}, value: column, aliased: true}, nil
	})
}

// expanded replaces the aliases in e with what they stand for.
func (k *selection) expanded(e logical.Expr) logical.Expr {
	if column, ok := e.(*logical.Column); ok && k.pending[column] != nil {
		return k.expanded(k.pending[column].value)
	}
	return e
}

// reaches reports whether e uses a column that satisfies match, directly or through aliases.
func (k *selection) reaches(e logical.Expr, match func(*logical.Column) bool) bool {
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
func (k *selection) isAggregated(column *logical.Column) bool {
	return slices.ContainsFunc(k.aggregates, func(call logical.AggregateCall) bool { return call.Column == column }) ||
		slices.ContainsFunc(k.groupings, func(call groupingCall) bool { return call.column == column })
}

// isLate reports whether a column is computed after aggregation, by a window or a generator.
func (k *selection) isLate(column *logical.Column) bool {
	return slices.ContainsFunc(k.windows, func(w *window) bool { return w.call.Column == column }) || k.isGenerated(column)
}

func (k *selection) isGenerated(column *logical.Column) bool {
	return slices.ContainsFunc(k.generators, func(g *generator) bool { return slices.Contains(g.columns, column) })
}
