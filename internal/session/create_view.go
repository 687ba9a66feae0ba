package session

import (
	"context"
	"fmt"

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

// newView describes the view that a CREATE VIEW makes.
func (st *Statement) newView(ctx context.Context, name catalog.Identifier, tree *syntax.CreateView) (*catalog.Table, error) {
	view, err := bind.NewView(st.Env(ctx), name, tree)
	if err != nil {
		return nil, err
	}
	view.Comment, view.Created, view.Properties = tree.Comment, st.settings.Now, map[string]string{}
	for _, property := range tree.Properties {
		if property.Key != catalog.CommentProperty {
			view.Properties[property.Key] = property.Value
		}
	}
	return view, nil
}

func (st *Statement) createView(ctx context.Context, tree *syntax.CreateView) error {
	if tree.Temporary {
		if name, err := st.TemporaryName(tree.Name, tree.Global); err != nil || tree.IfNotExists && st.session.tables.Find(name, st.Viewpoint()) != nil {
			return err
		}
		return st.CreateTemporary(tree.Name, tree.Global, tree.Replace, func(name catalog.Identifier) (*catalog.Table, error) {
			return st.newView(ctx, name, tree)
		})
	}
	name, err := st.newName(tree.Name)
	if err != nil {
		return err
	}
	view, err := st.newView(ctx, name, tree)
	if err != nil {
		return err
	}
	return diag.Place(tree.Pos(), st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		switch old, err := st.lastingTable(c.Contents, name); {
		case err != nil, old != nil && tree.IfNotExists:
			return err
		case old != nil && !tree.Replace:
			return alreadyExists(name, tree.Name.Pos())
		case old != nil && old.Kind != catalog.KindView:
			return notAView(old, tree.Name, "CREATE OR REPLACE VIEW")
		}
		c.PutTable(*view)
		_, err := st.databaseToFill(c, name[0], tree.Name.Pos())
		return err
	}))
}

func notAView(t *catalog.Table, name *syntax.Name, operation string) error {
	return diag.ExpectViewNotTable.With(fullName(t), operation).At(name.Pos(), "%s is a table, and %s is for views", name, operation)
}

func (st *Statement) alterView(ctx context.Context, tree *syntax.AlterView) error {
	old, err := st.table(ctx, tree.Name)
	switch {
	case err != nil:
		return err
	case old.IsLastingTable(), old.Given:
		return notAView(old, tree.Name, "ALTER VIEW")
	case old.Temporary && tree.Query == nil:
		return diag.TemporaryViewWithSchemaMode.With().At(tree.Pos(), "a temporary view cannot have WITH SCHEMA")
	}
	altered, err := st.alteredView(ctx, old, tree)
	if err != nil {
		return err
	} else if old.Temporary {
		st.session.tables.Put(altered)
		return nil
	}
	return diag.Place(tree.Pos(), st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		now, err := c.Current(old)
		if err != nil {
			return err
		} else if now.Revision != old.Revision {
			return fmt.Errorf("the view %s was changed while this statement ran", old.Name)
		}
		c.PutTable(*altered)
		return nil
	}))
}

func (st *Statement) alteredView(ctx context.Context, old *catalog.Table, tree *syntax.AlterView) (*catalog.Table, error) {
	if tree.Query == nil {
		now, err := bind.EvolvedView(st.Env(ctx), old, tree.Name)
		if err != nil {
			return nil, err
		}
		altered, view := *now, *now.View
		view.Mode, altered.View = catalog.SchemaMode(tree.Mode), &view
		return &altered, nil
	}
	create := &syntax.CreateView{Place: tree.Place, Name: tree.Name, Replace: true, Temporary: old.Temporary, Collation: old.Collation, ViewQuery: tree.ViewQuery}
	if !old.Temporary {
		create.Mode = string(old.View.Mode)
	}
	altered, err := bind.NewView(st.Env(ctx), old.Name, create)
	if err == nil {
		altered.Stored = old.Stored
	}
	return altered, err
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
