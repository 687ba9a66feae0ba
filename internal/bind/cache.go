package bind

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Uses lists what a query names, through its views and functions too, in the order of binding.
type Uses struct {
	Tables    []*catalog.Table
	Functions []*catalog.Function
	Variables []*Variable
}

func (u Uses) since(earlier Uses) Uses {
	return Uses{slices.Clip(u.Tables[len(earlier.Tables):]), slices.Clip(u.Functions[len(earlier.Functions):]), slices.Clip(u.Variables[len(earlier.Variables):])}
}

// Cache has the tables and views that CACHE TABLE has named.
type Cache interface {
	// Find takes the query of all the rows of a table or a view. It returns nil unless they are cached,
	// and for a view also what is to be read in place of the query.
	Find(ctx context.Context, table *catalog.Table, query *logical.Query, uses Uses) (*logical.Cached, catalog.Snapshot, error)
}

// TableToCache binds all the rows of a table or a view, as they are without a cache of its own.
func TableToCache(env Env, name *syntax.Name) (table *catalog.Table, query *logical.Query, uses Uses, err error) {
	b := newBinder(env)
	if table, err = b.lookup(name, enclosing{}); err != nil {
		return nil, nil, uses, err
	}
	before := b.uses
	r, err := b.uncachedRows(table, name)
	if err != nil {
		return nil, nil, uses, err
	}
	if query = b.result(r); env.Review != nil {
		query.Root, err = opaque.ReachIn(r.node).Blanked(r.node)
	}
	return table, query, b.uses.since(before), err
}

// rowsOf binds a view's query even if its rows are cached, since that shows whether they still are its rows.
func (b *binder) rowsOf(table *catalog.Table, name *syntax.Name) (*relation, error) {
	before := b.uses
	r, err := b.uncachedRows(table, name)
	if err == nil && b.env.Cache != nil {
		r, err = b.throughCache(table, r, b.uses.since(before))
	}
	if err != nil || table.Kind == catalog.KindView {
		return r, b.locate(name, err)
	}
	columns := table.Columns
	if logged, _ := b.logged(table, name); logged != nil {
		columns = logged.Definition().Columns
	}
	if r, err = b.asDeclared(name, r, columns); err == nil && b.env.Review != nil {
		r = b.masked(r, b.env.Review.Blanks(table), b.pos(name))
	}
	return r, err
}

func (b *binder) throughCache(table *catalog.Table, r *relation, uses Uses) (*relation, error) {
	query, blanks, computable := b.toCache(r)
	if !computable {
		return r, nil
	}
	cached, rows, err := b.env.Cache.Find(b.ctx, table, query, uses)
	if cached == nil || err != nil {
		return r, err
	}
	if rows == nil {
		return relationOf(logical.Edited(r.node.(*logical.Scan), func(s *logical.Scan) { s.Cached = cached })), nil
	}
	kept := scan(table.Name.Last(), table, rows)
	kept.Cached = cached
	for i, column := range kept.Columns {
		column.Declared = r.slots[i].column.Declared
	}
	return relationOf(UnderHintsOf(r.node, b.masked(relationOf(kept), blanks, 0).node)), nil
}

// toCache returns the query of a relation, with blanks for the values that cannot be computed.
func (b *binder) toCache(r *relation) (_ *logical.Query, blanks []Blank, computable bool) {
	query := &logical.Query{Root: r.node, Names: r.names()}
	if b.env.Review == nil {
		return query, nil, true
	}
	reach := opaque.ReachIn(r.node)
	blanked, err := reach.Blanked(r.node)
	query.Root = blanked
	return query, BlanksOf(reach, r.node.Output(), query.Names), err == nil
}

// UnderHintsOf gives the scan that stands for a cached query the hints that reach the top of that.
func UnderHintsOf(query, scan logical.Node) logical.Node {
	_, hints := WithoutOuterHints(query)
	for _, hint := range hints {
		scan = &logical.Hinted{Input: scan, Hint: hint}
	}
	return scan
}

// WithoutOuterHints takes from a plan the hints that no join in it gets, innermost first.
func WithoutOuterHints(n logical.Node) (_ logical.Node, hints []logical.JoinHint) {
	switch n := n.(type) {
	case *logical.Hinted:
		input, hints := WithoutOuterHints(n.Input)
		return input, append(hints, n.Hint)
	case *logical.SetOperation:
		return logical.Edited(n, func(op *logical.SetOperation) { op.Left, hints = WithoutOuterHints(op.Left) }), hints
	case *logical.Shared:
		return n, nil
	}
	inputs := logical.Inputs(n)
	if len(inputs) != 1 {
		return n, nil
	}
	input, hints := WithoutOuterHints(inputs[0])
	return logical.WithInput(n, input), hints
}
