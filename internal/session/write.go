package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// write runs a query whose root is a write.
func (st *Statement) write(ctx context.Context, query *logical.Query) error {
	result, err := st.resultOf(ctx, query)
	if err != nil {
		return err
	}
	return result.read(ctx, discard)
}

func (st *Statement) insert(ctx context.Context, tree *syntax.Insert) error {
	if _, err := st.nameToChange(tree.Table); err != nil {
		return err
	}
	query, err := bind.Insert(st.Env(ctx), tree)
	if err != nil {
		return err
	}
	return st.write(ctx, query)
}

func (st *Statement) createTableAs(ctx context.Context, c catalog.Creation, tree *syntax.CreateTable) error {
	query, err := bind.CreateTableAs(st.Env(ctx), tree, func(t catalog.Table) catalog.Target { return c.Filling(st.session.WithNoRows(t)) })
	if err != nil {
		return err
	}
	return st.write(ctx, query)
}
