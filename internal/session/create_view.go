package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// TemporaryName returns the name that a new temporary view has in the session.
func (st *Statement) TemporaryName(name *syntax.Name, global bool) (catalog.Identifier, error) {
	if len(name.Parts) > 1 {
		return nil, diag.TempViewNameTooManyNameParts.With(diag.Parts(name.Parts)).At(name.Pos(), "a temporary view is in no database, so its name has one part")
	}
	if global {
		return st.Viewpoint().Fold(catalog.GlobalDatabase, name.Last()), nil
	}
	return st.Viewpoint().Fold(name.Last()), nil
}

// CreateTemporary adds the temporary view that describe returns.
func (st *Statement) CreateTemporary(name *syntax.Name, global, replace bool, describe func(catalog.Identifier) (*catalog.Table, error)) error {
	id, err := st.TemporaryName(name, global)
	if err != nil {
		return err
	}
	taken := diag.TempTableOrViewAlreadyExists.With(diag.Parts(id)).At(name.Pos(), "%s exists already; drop it, or add OR REPLACE", id)
	if old := st.session.tables.Find(id, st.Viewpoint()); old != nil && old.Name.Equal(id) && !replace {
		return taken
	}
	t, err := describe(id)
	if err != nil {
		return err
	}
	if t.Name, t.Temporary = id, true; replace {
		st.session.tables.Put(t)
	} else if !st.session.tables.Add(t) {
		t.Drop()
		return taken
	}
	return nil
}

func (st *Statement) createView(ctx context.Context, tree *syntax.CreateView) error {
	describe := func(name catalog.Identifier) (*catalog.Table, error) {
		view, err := bind.NewView(st.Env(ctx), name, tree)
		return &catalog.Table{Name: name, Kind: catalog.KindView, View: view}, err
	}
	if tree.Temporary {
		if tree.IfNotExists && st.session.tables.Find(tree.Name.Parts, st.Viewpoint()) != nil {
			return nil
		}
		return st.CreateTemporary(tree.Name, tree.Global, tree.Replace, describe)
	}
	name, err := st.newName(tree.Name)
	if err != nil {
		return err
	}
	view, err := describe(name)
	if err != nil {
		return err
	}
	return st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		switch old, err := st.lastingTable(c.Contents, name); {
		case err != nil, old != nil && tree.IfNotExists:
			return err
		case old != nil && (!tree.Replace || old.Kind != catalog.KindView):
			return alreadyExists(name, tree.Name.Pos())
		}
		c.PutTable(*view)
		_, err := st.databaseToFill(c, name[0], tree.Name.Pos())
		return err
	})
}

func (st *Statement) createFileView(ctx context.Context, tree *syntax.CreateFileView) error {
	return st.CreateTemporary(tree.Name, tree.Global, tree.Replace, func(catalog.Identifier) (*catalog.Table, error) {
		described := catalog.Table{Columns: tree.Schema, Storage: bind.Storage(tree.Storage)}
		if described.Location != "" {
			// The files are opened now, so that a fault shows at its statement.
			t := st.session.WithFiles(described)
			_, err := t.Source.Open(ctx, st.Settings())
			return t, diag.Place(tree.Pos(), err)
		}
		if tree.Schema == nil {
			return nil, diag.At(tree.Pos(), "say where the files are, with OPTIONS (path '...')")
		}
		// Spark finds no files, and so no rows.
		return st.session.WithNoRows(catalog.Table{Columns: types.Plain(tree.Schema)}), checkProvider(tree.Pos(), tree.Format)
	})
}
