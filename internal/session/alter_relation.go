package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// alteredRelation returns what ALTER TABLE or ALTER VIEW names. It leaves a temporary view to the caller.
func (st *Statement) alteredRelation(ctx context.Context, name *syntax.Name, view bool) (*catalog.Table, error) {
	t, err := st.tableOrLoggedPath(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case t.Given:
		return nil, cannotChangeGiven(name)
	case view && t.IsLastingTable():
		return nil, diag.UseAlterTable.With(fullName(t), "ALTER VIEW").At(name.Pos(), "%s is a table: use ALTER TABLE", name)
	case !view && !t.Temporary && t.Kind == catalog.KindView:
		return nil, useAlterView(t, name)
	}
	return t, nil
}

func useAlterView(t *catalog.Table, name *syntax.Name) error {
	return diag.UseAlterView.With("ALTER TABLE", fullName(t)).At(name.Pos(), "%s is a view: use ALTER VIEW", name)
}

func (st *Statement) setProperties(ctx context.Context, tree *syntax.SetProperties) error {
	t, err := st.alteredRelation(ctx, tree.Name, tree.View)
	switch {
	case err != nil:
		return err
	case t.Temporary && tree.View:
		return diag.ExpectPermanentView.With("ALTER VIEW ... SET TBLPROPERTIES", fullName(t)).At(tree.Name.Pos(), "%s is a temporary view, which has no properties", tree.Name)
	case t.Temporary:
		return useAlterView(t, tree.Name)
	}
	if err := checkExternalProperty(t.Kind, tree.Set); err != nil {
		return err
	} else if t.KeepsLog() {
		return diag.Place(tree.Pos(), st.setLoggedProperties(ctx, t, tree.Set, tree.Unset))
	}
	if err = st.editTable(ctx, t, propertiesEdit(tree.Set, tree.Unset)); err == nil {
		st.session.cache.outlast(t)
	}
	return diag.Place(tree.Pos(), err)
}

func propertiesEdit(set, unset []syntax.Option) tableEdit {
	return func(_ *warehouse.Change, t *catalog.Table) error {
		t.Properties = editable(t.Properties)
		t.Properties[catalog.CommentProperty] = t.Comment
		for _, property := range set {
			t.Properties[property.Key] = property.Value
		}
		for _, property := range unset {
			delete(t.Properties, property.Key)
		}
		t.Comment = t.Properties[catalog.CommentProperty]
		delete(t.Properties, catalog.CommentProperty)
		return nil
	}
}

func (st *Statement) renameTable(ctx context.Context, tree *syntax.RenameTable) (err error) {
	t, err := st.alteredRelation(ctx, tree.Name, tree.View)
	if err != nil {
		return err
	}
	if t.Name == nil {
		return diag.At(tree.Name.Pos(), "%s is a path, and RENAME TO is for a table that has a name", tree.Name)
	}
	// The new name is in the database of the old one, and not in the current one.
	database, to := t.Name[:len(t.Name)-1], st.Viewpoint().WithoutCatalog(tree.To.Parts...)
	if len(to) > 1 && to[:len(to)-1].String() != database.String() {
		return diag.At(tree.To.Pos(), "RENAME TO cannot move %s to another database: write only its new name", tree.Name)
	}
	name := append(database[:len(database):len(database)], to.Last())
	defer func() {
		if err == nil {
			st.recacheAs(ctx, t, name)
		}
	}()
	if t.Temporary {
		if !st.session.tables.Rename(t, name) {
			return diag.TableOrViewAlreadyExists.With(diag.Parts(name)).At(tree.To.Pos(), "%s exists already", name)
		}
		return nil
	}
	if err := warehouse.CheckName(name.Last()); err != nil {
		return diag.Place(tree.To.Pos(), err)
	}
	return diag.Place(tree.Pos(), st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		now, err := c.Current(t)
		if err != nil {
			return err
		}
		if other, err := st.lastingTable(c.Contents, name); err != nil {
			return err
		} else if other != nil {
			return diag.TableOrViewAlreadyExists.With(diag.Parts(name)).At(tree.To.Pos(), "%s exists already", name)
		}
		database, err := st.database(c.Contents, name[0], tree.To.Pos())
		if err != nil {
			return err
		}
		return c.Rename(ctx, *now, name, database.FolderFor(name[1]))
	}))
}
