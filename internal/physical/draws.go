package physical

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// drawsFromSeed reports whether the values of exprs depend on how many rows came before.
func drawsFromSeed(exprs []logical.Expr) bool { return slices.ContainsFunc(exprs, expr.Seeded) }

// sample keeps the rows that draw less than the fraction. Spark's sampler draws the numbers of rand.
func (p *planner) sample(n *logical.Sample, d demand) Node {
	var seed []logical.Expr
	if n.Seed != nil {
		seed = append(seed, logical.Int(types.Int64, *n.Seed))
	}
	draw, err := builtin.Registry().Resolve("rand", seed, 0, p.settings)
	if err != nil {
		p.err = err
		return &Scan{}
	}
	fraction := &logical.Literal{Type: types.Float64, Value: types.Value{Float: n.Fraction}}
	return p.filterBy(n, n.Input, logical.Test(logical.Less, draw, fraction), d)
}

// inSequence plans input so that one worker gets all its rows, in an order that depends only on the data.
func (p *planner) inSequence(input logical.Node, columns []*logical.Column) Node {
	planned := p.plan(input, demand{columns: columns, ordered: true, repeatable: true})
	return &Gather{added(planned.Output(), planned)}
}

// sortedFully plans a node whose order varies with threads, memory and strategies. It sorts by every column
// that is used, after the node's own keys if it is a sort, so that rows which tie cannot be told apart.
func (p *planner) sortedFully(n logical.Node, d demand) Node {
	var origin logical.Node
	var keys []logical.SortKey
	input := n
	if written, ok := n.(*logical.Sort); ok {
		origin, input, keys = n, written.Input, slices.Clone(written.Keys)
	}
	used := logical.Among(n.Output(), d.columns)
	switch n.(type) {
	case *logical.Scan, *logical.Recursion:
		used = n.Output() // so that every query draws the same sample of it
	}
	// Columns are numbered as the query is written, whatever order its joins run in.
	byID := func(a, b *logical.Column) int { return cmp.Compare(a.ID, b.ID) }
	for _, column := range slices.SortedFunc(slices.Values(used), byID) {
		keys = append(keys, logical.SortKey{Expr: column, NullsFirst: true})
	}
	if len(keys) == 0 {
		return p.plan(n, demand{})
	}
	return p.sort(origin, input, keys, demand{columns: d.columns, first: d.first})
}
