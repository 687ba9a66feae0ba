package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// piped closes the left side of a |>. Of what that has dropped, only the keys that a USING join hides can still be named.
func (b *binder) piped(node *syntax.Piped, in enclosing) (*relation, error) {
	defer func() { b.depth-- }()
	if err := b.spendLevel(node); err != nil {
		return nil, err
	}
	in.namedWindows = in.namedWindows[node.OwnWindows:]
	r, err := b.open(node.Input, in)
	if err != nil {
		return nil, err
	}
	var hidden []slot
	if k := r.selection; k != nil && k.groups == nil {
		for _, s := range k.input.slots {
			if s.hidden && !slices.ContainsFunc(r.slots, func(shown slot) bool { return shown.column == s.column }) {
				hidden = append(hidden, s)
			}
		}
	}
	if err := b.close(r); err != nil {
		return nil, err
	}
	if node.Uncorrelated && in.outer != nil && in.outer.clause != functionBody && isCorrelated(r.node) {
		return nil, b.raise(node, diag.OuterColumnNotAllowed.With("PipeOperator"), "no column of the enclosing query may be used before this operator: use it after, or write the clause without |>")
	}
	return &relation{node: r.node, slots: append(hidden, r.slots...)}, nil
}

func (b *binder) pipeProject(node *syntax.PipeProject, in enclosing) (*relation, error) {
	r, err := b.project(&node.Project, in)
	if err != nil {
		return nil, err
	}
	k := r.selection
	// As in Spark, the arguments of a window function may aggregate.
	for _, item := range k.items {
		if k.aggregatesIn(item) {
			c := diag.PipeContainsAggregate.With(item.name, node.Operator)
			return nil, b.raise(item.at, c, "|> %s takes no aggregate function: use |> AGGREGATE", node.Operator)
		}
	}
	if node.Operator != "SET" {
		return r, nil
	}
	return b.replaceColumn(k, node.Items[len(node.Items)-1].Aliases[0])
}

// aggregatesIn reports whether an item itself holds an aggregate function, outside any window function.
func (k *selection) aggregatesIn(i *item) bool {
	return k.aggregates != nil && (k.isGenerated(i.column) || slices.ContainsFunc(columnsUsed(i.value), k.isAggregated))
}

// replaceColumn moves a selection's last item to the place of the input's column that it is named after.
func (b *binder) replaceColumn(k *selection, column syntax.Ident) (*relation, error) {
	name, s := &syntax.Name{Place: column.Place, Parts: []string{column.Name}}, enclosing{}.within("SET", k.input.slots)
	found, ok, err := b.find(name, s)
	if err != nil {
		return nil, err
	} else if !ok {
		return nil, b.unresolved(name, s)
	}
	last := len(k.items) - 1
	at := slices.IndexFunc(k.items, func(i *item) bool { return i.column == found.slot.column })
	k.items[at], k.items = k.items[last], k.items[:last]
	return k.opened(), nil
}

// boundRelation is an input that has been bound ahead of the node that reads it.
type boundRelation struct {
	syntax.Node
	bound *relation
}

func (b *binder) pipeAggregate(node *syntax.PipeAggregate, in enclosing) (*relation, error) {
	input, err := b.relation(node.Input, in)
	if err != nil {
		return nil, err
	}
	items, clause := slices.Concat(node.Keys, node.Items), &syntax.GroupBy{Place: node.Place}
	columns, counted := visible(input.slots), map[int]slot{}
	for i, key := range node.Keys {
		if position, ok := ordinal(key.Expr); ok && key.Aliases == nil && b.settings.GroupByOrdinal {
			if position < 1 || position > len(columns) {
				return nil, b.raise(key.Expr, diag.GroupByPosOutOfRange.With(position, len(columns)), "GROUP BY %d is not in the input, which has %d columns", position, len(columns))
			}
			counted[i] = columns[position-1]
			items[i].Expr = boundExpr{key.Expr, counted[i].column}
		}
		clause.Elements = append(clause.Elements, syntax.GroupElement{Exprs: []syntax.Expr{items[i].Expr}})
	}
	k, err := b.selectList(boundRelation{node.Input, input}, items, clause, in)
	if err != nil {
		return nil, err
	}
	for i, s := range counted {
		k.items[i].slot = s
	}
	err = b.groupByFirst(len(node.Keys), k, node)
	return k.opened(), err
}

// groupByFirst groups a selection by its first items, and checks that the others aggregate.
func (b *binder) groupByFirst(keys int, k *selection, at placed) (err error) {
	if k.windows != nil {
		return b.raise(at, diag.UnsupportedPipeAggregate.With("window functions"), "|> AGGREGATE does not take window functions: use |> EXTEND after it")
	}
	if k.groups, err = b.groupBy(nil, k); err != nil {
		return err
	}
	for _, key := range k.items[:keys] {
		if _, err := b.addKey(logical.RewriteExpr(key.value, k.expanded), key.name, key.at, k.groups, k); err != nil {
			return err
		}
	}
	for _, item := range k.items[keys:] {
		if !k.aggregatesIn(item) {
			return b.raise(item.at, diag.PipeAggregatesNothing.With(item.name), "%s has no aggregate function: the keys of GROUP BY are in the result already", item.name)
		}
	}
	return nil
}
