package session

import (
	"context"
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (st *Statement) cacheTable(ctx context.Context, tree *syntax.Cache) (err error) {
	if tree.View != nil {
		if err := st.createView(ctx, tree.View); err != nil {
			return err
		}
		defer func() {
			if made := st.session.tables.Find(tree.Name.Parts, st.Viewpoint()); err != nil && made != nil {
				st.session.tables.Remove(made)
			}
		}()
	}
	t, query, uses, err := bind.TableToCache(st.Env(ctx), tree.Name)
	if errors.As(err, new(opaque.Error)) { // later statements are planned with the query in its place
		return nil
	} else if err != nil {
		return err
	}
	cache := &st.session.cache
	entry := cache.find(t)
	isNew := !tree.Nowhere && (entry == nil || !entry.sameQuery(uses))
	if isNew {
		cache.put(newCached(t, query, uses))
	}
	found, _, err := st.newCacheView().Find(ctx, t, query, uses)
	if found == nil && err == nil && !tree.Lazy && !st.session.forked {
		err = st.RunBound(ctx, query, discard)
	}
	if err != nil && isNew {
		cache.remove(func(e *cached) bool { return sameTable(e.table, t) })
	}
	return diag.Place(tree.Pos(), err)
}

// drawsAnew reports whether a query gets a new seed at each use. Spark then never finds it in its cache.
func drawsAnew(query *logical.Query) (random bool) {
	unseeded := func(e logical.Expr) bool {
		call, ok := e.(*logical.Call)
		return ok && call.Is(logical.Random) && call.Seed() == nil
	}
	logical.Visit(query.Root, func(n logical.Node) {
		sample, isSample := n.(*logical.Sample)
		random = random || isSample && sample.Seed == nil ||
			slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return logical.ContainsExpr(e, unseeded) })
	})
	return random
}

// readsRows reports whether Spark would run the queries that the statement binds, and so fill the caches that they use.
func (st *Statement) readsRows() bool {
	switch tree := st.Tree().(type) {
	case *syntax.Cache:
		return !tree.Lazy
	case *syntax.Explain:
		return tree.Mode == "ANALYZE"
	case *syntax.CreateTable:
		return tree.Query != nil
	case *syntax.Query, *syntax.SetVariables, *syntax.Analyze, syntax.Edit:
		return true
	}
	return len(syntax.InsertsIn(st.Tree())) > 0
}

// computesViews reports whether the rows of cached views are sure to be needed. In a dry run that is only where they are asked for by name.
func (st *Statement) computesViews() bool {
	_, caches := st.Tree().(*syntax.Cache)
	return st.readsRows() && (caches || !st.session.forked)
}

// cacheView is the bind.Cache of one statement. All its uses of a view get one snapshot.
type cacheView struct {
	*Statement
	found map[*content]foundView
}

type foundView struct {
	cached *logical.Cached
	rows   catalog.Snapshot
}

func (st *Statement) newCacheView() cacheView { return cacheView{st, map[*content]foundView{}} }

func (c cacheView) Find(ctx context.Context, t *catalog.Table, query *logical.Query, uses bind.Uses) (_ *logical.Cached, _ catalog.Snapshot, err error) {
	entry := c.session.cache.find(t)
	if entry == nil || !entry.sameQuery(uses) || drawsAnew(query) {
		return nil, nil, nil
	}
	if !entry.isCurrent(t, uses) {
		entry = newCached(t, query, uses)
		if entry.content, err = c.toFill(t).newContent(ctx, t, query); err != nil {
			return nil, nil, err
		}
		c.session.cache.put(entry)
	}
	if t.Kind != catalog.KindView {
		return entry.content.useTable(ctx, c.Statement, query.Root.(*logical.Scan).Table), nil, nil
	}
	view, seen := c.found[entry.content]
	if !seen {
		if view.cached, view.rows, err = entry.content.useView(ctx, c.toFill(t), query); err != nil {
			return nil, nil, err
		}
		c.found[entry.content] = view
	}
	return view.cached, view.rows, nil
}
