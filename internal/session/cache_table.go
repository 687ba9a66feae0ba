package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/storage"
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
	if err != nil {
		return err
	}
	entry := st.session.cache.find(t)
	if entry == nil || !entry.sameQuery(uses) || !entry.isCurrent(t, uses) {
		entry = &cached{table: t, uses: uses}
	}
	switch {
	case tree.Lazy || t.Kind != catalog.KindView || !st.computesViews():
	case isRandom(query):
		if !st.session.forked {
			err = st.RunBound(ctx, query, discard)
		}
	case entry.rows != nil:
		return nil
	default:
		entry, err = st.computed(ctx, t, query, uses)
		if st.session.forked && errors.Is(err, catalog.ErrNoRows) {
			entry, err = &cached{table: t, uses: uses}, nil // later statements are planned with the view's query
		}
	}
	if err == nil && st.session.cache.find(t) != entry {
		st.session.cache.put(entry)
	}
	return diag.Place(tree.Pos(), err)
}

// isRandom reports whether a query draws values anew for each use. Spark then never finds it in its cache.
func isRandom(query *logical.Query) (random bool) {
	logical.Visit(query.Root, func(n logical.Node) {
		random = random || slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return !expr.Deterministic(e) })
	})
	return random
}

// computesViews reports whether the statement reads rows, and so is worth filling the cache for.
// A dry run fills it only where Spark learns the size of the rows before it plans their next use.
func (st *Statement) computesViews() bool {
	switch tree := st.Tree().(type) {
	case *syntax.Cache:
		return !tree.Lazy
	case *syntax.Query, *syntax.SetVariables, *syntax.CreateTable:
		return !st.session.forked
	}
	return len(syntax.InsertsIn(st.Tree())) > 0 && !st.session.forked
}

// computed runs a view's query, and keeps its rows.
func (st *Statement) computed(ctx context.Context, view *catalog.Table, query *logical.Query, uses bind.Uses) (*cached, error) {
	rows, err := st.session.space.NewTable(types.Nullable(derive.Fields(query, st.Settings())), func(emit func(*vector.Batch) error) error {
		return st.RunBound(ctx, query, emit)
	})
	return &cached{view, uses, rows}, err
}

// viewCache is the bind.Cache of one statement.
type viewCache struct{ *Statement }

func (c viewCache) Rows(ctx context.Context, view *catalog.Table, query *logical.Query, uses bind.Uses) (_ catalog.Snapshot, err error) {
	cache := &c.session.cache
	entry := cache.find(view)
	if entry == nil || !entry.sameQuery(uses) {
		return nil, nil
	}
	if !entry.isCurrent(view, uses) {
		if !c.computesViews() || isRandom(query) {
			return nil, nil
		}
		if entry, err = c.computed(ctx, view, query, uses); err != nil {
			return nil, err
		}
		cache.put(entry)
	}
	return entry.rows, nil
}

// uncache, as in Spark, also forgets what was made from a table or a stored view, but not from a temporary one.
func (st *Statement) uncache(ctx context.Context, tree *syntax.Uncache) error {
	if tree.Name == nil {
		st.session.cache.remove(func(*cached) bool { return true })
		return nil
	}
	t, err := bind.Table(st.Env(ctx), tree.Name)
	if tree.IfExists && diag.Is(err, diag.TableOrViewNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	isNamed := func(other *catalog.Table) bool { return sameTable(t, other) }
	st.session.cache.remove(func(e *cached) bool { return isNamed(e.table) || (!t.Temporary || t.Given) && e.reads(isNamed) })
	return nil
}

func (st *Statement) refresh(ctx context.Context, tree *syntax.Refresh) error {
	if tree.Name == nil {
		st.refreshPath(tree.Path)
		return nil
	}
	t, err := bind.Table(st.Env(ctx), tree.Name)
	if err == nil {
		st.session.cache.refresh(func(other *catalog.Table) bool { return sameTable(t, other) })
	}
	return err
}

// refreshPath refreshes what was made from files in a folder, or above it.
func (st *Statement) refreshPath(path string) {
	folder := strings.TrimSuffix(storage.Absolute(path), "/") + "/"
	st.session.cache.refresh(func(t *catalog.Table) bool {
		at := storage.Absolute(t.Location)
		if pattern := strings.IndexAny(at, "*?[{"); pattern >= 0 {
			at = at[:max(0, strings.LastIndexByte(at[:pattern], '/'))]
		}
		return t.Location != "" && (strings.HasPrefix(at+"/", folder) || strings.HasPrefix(folder, at+"/"))
	})
}

// tendCache follows a command. It frees the rows of views that are gone, and refreshes those whose files the command wrote.
func (st *Statement) tendCache(ctx context.Context) {
	entries := st.session.cache.all()
	if len(entries) == 0 {
		return
	}
	gone := slices.DeleteFunc(entries, func(e *cached) bool {
		if e.table.Name == nil {
			return true
		}
		now, err := st.catalogs().Lookup(ctx, e.table.Name, st.Viewpoint())
		return err != nil || now != nil && sameTable(e.table, now)
	})
	st.session.cache.remove(func(e *cached) bool { return slices.Contains(gone, e) })
	for _, branch := range syntax.InsertsIn(st.Tree()) {
		switch branch := branch.(type) {
		case *syntax.InsertDirectory:
			st.refreshPath(bind.Storage(branch.Storage).Location)
		case *syntax.Insert:
			if t, _ := st.findTable(ctx, branch.Table); t != nil {
				st.refreshPath(t.Location)
			}
		}
	}
}
