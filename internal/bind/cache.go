package bind

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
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

// Cache has the rows of the views that CACHE TABLE has named.
type Cache interface {
	// Rows returns what is to be read in place of a view's query, or nil.
	Rows(ctx context.Context, view *catalog.Table, query *logical.Query, uses Uses) (catalog.Snapshot, error)
}

// TableToCache binds all the rows of a table or a view, as they are without a cache of its own.
func TableToCache(env Env, name *syntax.Name) (table *catalog.Table, query *logical.Query, uses Uses, err error) {
	b := newBinder(env)
	if table, err = b.lookup(name, enclosing{}); err != nil {
		return nil, nil, uses, err
	}
	var r *relation
	before := b.uses
	if table.Kind == catalog.KindView {
		r, err = b.inlineView(table, name)
	} else {
		r, err = b.rowsOf(table, name)
	}
	if err != nil {
		return nil, nil, uses, err
	}
	return table, b.result(r), b.uses.since(before), nil
}

// useView binds a view's query even if its rows are cached, since that shows whether they still are its rows.
func (b *binder) useView(view *catalog.Table, at placed) (*relation, error) {
	before := b.uses
	r, err := b.inlineView(view, at)
	if err != nil || b.env.Cache == nil {
		return r, err
	}
	rows, err := b.env.Cache.Rows(b.ctx, view, &logical.Query{Root: r.node, Names: r.names()}, b.uses.since(before))
	if rows == nil || err != nil {
		return r, b.locate(at, err)
	}
	cached := scan(view.Name.Last(), rows)
	for i, s := range cached.slots {
		s.column.Declared = r.slots[i].column.Declared
	}
	return cached, nil
}
