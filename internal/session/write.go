package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// write runs a query whose root is a write.
func (st *Statement) write(ctx context.Context, query *logical.Query) error {
	result, err := st.resultOf(ctx, query)
	if err != nil {
		return err
	}
	return result.read(ctx, discard)
}

func (st *Statement) target(t *catalog.Table) warehouse.Target {
	return warehouse.Target{Warehouse: st.warehouse(), Table: t, Options: st.withSpelling(sink.Options{})}
}

func (st *Statement) insert(ctx context.Context, tree *syntax.Insert) error {
	query, err := bind.Insert(st.Env(ctx), tree, func(t *catalog.Table) catalog.Target { return st.target(t) })
	if err != nil {
		return err
	}
	return st.write(ctx, query)
}

// fromQuery carries out CREATE TABLE AS.
func (c creation) fromQuery(ctx context.Context) error {
	query, err := bind.CreateTableAs(c.Env(ctx), c.tree, func(t catalog.Table) catalog.Target {
		target := c.target(c.placed(t))
		target.Create = func(change *warehouse.Change) (*catalog.Table, error) { return c.put(change, target.Table) }
		return target
	})
	if err != nil {
		return err
	}
	return c.write(ctx, query)
}
