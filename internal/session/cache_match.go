package session

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// withCachedQueries reads from the cache each part of a query that repeats a cached view's without naming it, as Spark does.
func (st *Statement) withCachedQueries(ctx context.Context, query *logical.Query) (_ *logical.Query, err error) {
	entries := slices.DeleteFunc(st.session.cache.all(), func(e *cached) bool { return e.written == nil || slices.Contains(st.filling, cacheKey(e.table)) })
	if len(entries) == 0 {
		return query, nil
	}
	cache := st.newCacheView()
	root := rewriteEverywhere(query.Root, func(n logical.Node) logical.Node {
		for _, entry := range entries {
			if err != nil || isCachedScan(n) || !entry.repeats(n) {
				continue
			}
			var scan logical.Node
			if scan, err = cache.scanFor(ctx, n, entry.table); scan != nil {
				return scan
			}
		}
		return n
	})
	return logical.Edited(query, func(q *logical.Query) { q.Root = root }), err
}

func isCachedScan(n logical.Node) bool {
	scan, ok := n.(*logical.Scan)
	return ok && scan.Cached != nil
}

// scanFor returns what stands for a part of a plan, or nil if the view no longer means the same.
func (c cacheView) scanFor(ctx context.Context, part logical.Node, view *catalog.Table) (logical.Node, error) {
	columns := part.Output()
	now, query, uses, _ := bind.TableToCache(c.Env(ctx), &syntax.Name{Parts: view.Name})
	if query == nil || !sameTable(view, now) || !logical.SamePlan(part, query.Root, sameTable) || len(logical.NewColumnSet(columns)) < len(columns) {
		return nil, nil
	}
	cached, rows, err := c.Find(ctx, now, query, uses)
	if cached == nil || err != nil {
		return nil, err
	}
	return bind.UnderHintsOf(part, &logical.Scan{Name: view.Name.Last(), Of: now, Table: rows, Columns: columns, Cached: cached}), nil
}

// toFill returns the statement as it plans a view's own query, which must not be found in the cache.
func (st *Statement) toFill(view *catalog.Table) *Statement {
	return logical.Edited(st, func(st *Statement) { st.filling = append(slices.Clip(st.filling), cacheKey(view)) })
}

// rewriteEverywhere is logical.RewriteDown, through subqueries too.
func rewriteEverywhere(root logical.Node, f func(logical.Node) logical.Node) logical.Node {
	return logical.RewriteDown(root, func(n logical.Node) logical.Node {
		return logical.MapExprs(f(n), func(e logical.Expr) logical.Expr {
			return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
				if subquery, ok := part.(*logical.Subquery); ok {
					if plan := rewriteEverywhere(subquery.Plan, f); plan != subquery.Plan {
						return logical.Edited(subquery, func(s *logical.Subquery) { s.Plan = plan })
					}
				}
				return part
			})
		})
	})
}
