package physical

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

func (p *planner) filter(n *logical.Filter, d demand) Node {
	if scan := p.filteredScan(n, d); scan != nil {
		return scan
	}
	return p.filterBy(n, n.Input, n.Condition, d)
}

// filterBy plans the rows of input that meet a condition.
func (p *planner) filterBy(origin, input logical.Node, condition logical.Expr, d demand) Node {
	d.first, d.wanted = 0, condition
	planned := p.input(input, []logical.Expr{condition}, d)
	return &Filter{step: p.step(origin, logical.Among(planned.Output(), d.columns), planned), Condition: condition, Limited: d.limited}
}

// project computes the items that are demanded, once each.
func (p *planner) project(origin, input logical.Node, items []logical.Item, d demand) Node {
	needed, wanted := &logical.Project{}, logical.NewColumnSet(d.columns)
	for _, item := range items {
		if wanted[item.Column] {
			needed.Items = append(needed.Items, item)
			delete(wanted, item.Column)
		}
	}
	d.columns, d.keys, d.wanted = nil, keysThrough(d.keys, items), nil
	return &Project{step: p.step(origin, needed.Output(), p.input(input, logical.Exprs(needed), d)), Items: needed.Items, Limited: d.limited}
}

func (p *planner) expand(n *logical.Expand) Node {
	return &Expand{step: p.step(n, n.Columns, p.input(n.Input, logical.Exprs(n), demand{})), Projections: n.Projections}
}

func (p *planner) aggregate(n *logical.Aggregate, d demand) Node {
	input := p.input(n.Input, logical.Exprs(n), demand{keys: keysThrough(d.keys, n.Keys)})
	return p.groupByKeys(&Aggregate{step: p.step(n, n.Output(), input), Keys: n.Keys, Calls: n.Calls})
}

func (p *planner) sort(origin, input logical.Node, keys []logical.SortKey, d demand) Node {
	planned := p.input(input, logical.Exprs(&logical.Sort{Keys: keys}), demand{columns: d.columns, keys: d.keys})
	keys = p.sortByKeys(&planned, keys)
	s := p.step(origin, planned.Output(), planned)
	if d.first > 0 {
		return &TopN{step: s, Keys: keys, Count: d.first}
	}
	return &Sort{step: s, Keys: keys}
}

func (p *planner) repartition(n *logical.Repartition, d demand) Node {
	input := p.plan(n.Input, d)
	return &Repartition{p.step(n, input.Output(), input)}
}

func (p *planner) limit(n *logical.Limit, d demand) Node {
	end, below := int64(math.MaxInt64), demand{columns: d.columns, ordered: true, repeatable: d.repeatable}
	if n.Count != logical.NoLimit && n.Count < math.MaxInt64-n.Offset {
		end = n.Offset + n.Count
		below.first, below.limited = end, true
	}
	input := p.plan(n.Input, below)
	return &Limit{step: p.step(n, input.Output(), input), Offset: n.Offset, End: end}
}

func (p *planner) window(n *logical.Window, d demand) Node {
	var partitionColumns []*logical.Column
	for _, e := range n.PartitionBy {
		if column, ok := e.(*logical.Column); ok {
			partitionColumns = append(partitionColumns, column)
		}
	}
	input := p.input(n.Input, logical.Exprs(n), demand{columns: d.columns, keys: keysOn(d.keys, partitionColumns)})
	output := slices.Clone(input.Output())
	for _, call := range n.Calls {
		output = append(output, call.Column)
	}
	return &Window{
		step:        p.step(n, output, input),
		PartitionBy: expr.CollationKeys(n.PartitionBy), OrderBy: logical.MapSortKeys(n.OrderBy, expr.CollationKey), Calls: n.Calls, Wanted: d.wanted,
	}
}

func (p *planner) generate(n *logical.Generate, d demand) Node {
	d.first, d.wanted = 0, nil
	input := p.input(n.Input, logical.Exprs(n), d)
	return &Generate{
		step:       p.step(n, slices.Concat(input.Output(), n.Columns), input),
		Collection: n.Collection, Generated: n.Columns, WithPosition: n.WithPosition, Outer: n.Outer, Limited: d.limited,
	}
}

func (p *planner) union(n *logical.Union, d demand) Node {
	inputs := make([]Node, len(n.Inputs))
	for i, input := range n.Inputs {
		items := logical.PassThrough(n.Columns)
		for k, column := range input.Output() {
			items[k].Expr = column
		}
		inputs[i] = p.project(nil, input, items, d)
	}
	return &Union{p.step(n, logical.Among(n.Columns, d.columns), inputs...)}
}

// recursion hands no demand on, since any row and column of a level may count for the next.
func (p *planner) recursion(n *logical.Recursion, d demand) Node {
	return &Recursion{p.step(n, logical.Among(n.Columns, d.columns), p.result(n.Anchor), p.result(n.Step))}
}

func (p *planner) share(n *logical.Shared) Node {
	columns := n.Output()
	return &Shared{step: p.step(n, columns, exactly(p.plan(n.Input, demand{columns: columns}), columns)), ID: n.ID}
}
