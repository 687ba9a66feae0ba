package session

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/report/describe"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/lake"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// holdsLog reports whether a name is delta.`path` or iceberg.`path`, and such a table is there.
func (st *Statement) holdsLog(ctx context.Context, name *syntax.Name) bool {
	if isPath, _ := st.namesLoggedPath(ctx, name); !isPath {
		return false
	}
	found, _ := lake.FormatAt(ctx, st.session.store, name.Last())
	return found != ""
}

func (st *Statement) drop(ctx context.Context, tree *syntax.Drop) error {
	find := st.table
	if tree.IfExists {
		find = st.findTable
	}
	t, err := find(ctx, tree.Name)
	switch {
	case t == nil && !tree.View && st.holdsLog(ctx, tree.Name):
		st.warnAt(tree.Name.Pos(), "as in Spark, dropping a table by its path deletes no file")
		return nil
	case t == nil || err != nil:
		return err
	case t.Temporary:
		st.session.tables.Remove(t)
		return nil
	case t.IsLastingTable() && tree.View:
		return diag.WrongCommandForObjectType.With("DROP VIEW", "VIEW", t.Name.InCatalog().String(), describe.Of(t, st.Settings()).TypeName(), "DROP TABLE").At(tree.Name.Pos(), "%s is a table: use DROP TABLE", tree.Name)
	case t.Kind == catalog.KindView && !tree.View:
		return diag.WrongCommandForObjectType.With("DROP TABLE", "EXTERNAL or MANAGED", t.Name.InCatalog().String(), "VIEW", "DROP VIEW").At(tree.Name.Pos(), "%s is a view: use DROP VIEW", tree.Name)
	}
	return diag.Place(tree.Pos(), st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		now, err := c.Current(t)
		if tree.IfExists && errors.Is(err, warehouse.ErrGone) {
			return nil
		} else if err != nil {
			return err
		}
		return c.DropTable(ctx, now)
	}))
}
