package session

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Create calls carryOut if a creation, which has yet to be given its name, has anything to make.
func (st *Statement) Create(name *syntax.Name, c catalog.Creation, carryOut func(catalog.Creation) error) (err error) {
	c.Store, c.Pos = &st.session.tables, name.Pos()
	if c.Name, err = st.nameToChange(name); err != nil {
		return err
	}
	if needed, err := c.IsNeeded(); !needed {
		return err
	}
	if err = carryOut(c); err == nil && !c.Temporary {
		st.session.noteScratch()
	}
	return err
}

// nameToChange resolves the name of a table that the statement makes, fills or drops. The catalog ignores letter case,
// so where case counts, a name that finds another spelling would change a table that was not meant.
func (st *Statement) nameToChange(name *syntax.Name) (catalog.Identifier, error) {
	id, err := bind.TableName(name)
	if err != nil || !st.Settings().CaseSensitive {
		return id, err
	}
	if t := st.session.tables.Find(id); t != nil && t.Name.Key() == id.Key() && !slices.Equal(t.Name, id) {
		return nil, diag.At(name.Pos(), "%s and %s differ only in letter case, which is not supported for tables and views "+
			"under spark.sql.caseSensitive", id, t.Name)
	}
	return id, nil
}

func (st *Statement) createView(ctx context.Context, tree *syntax.CreateView) error {
	how := catalog.Creation{Temporary: tree.Temporary, Replace: tree.Replace, IfNotExists: tree.IfNotExists}
	return st.Create(tree.Name, how, func(c catalog.Creation) error {
		view, err := bind.NewView(st.Env(ctx), tree)
		if err != nil {
			return err
		}
		return c.Add(&catalog.Table{Kind: catalog.KindView, View: view})
	})
}

func (st *Statement) createFileView(ctx context.Context, tree *syntax.CreateFileView) error {
	return st.Create(tree.Name, catalog.Creation{Temporary: true, Replace: tree.Replace}, func(c catalog.Creation) error {
		t := catalog.Table{Columns: tree.Schema, Storage: bind.Storage(tree.Storage)}
		if t.Columns == nil || t.Location != "" {
			return st.addFiles(ctx, c, t)
		}
		if err := checkProvider(tree.Pos(), tree.Format); err != nil {
			return err
		}
		// Spark finds no files, and so no rows.
		return c.Add(st.session.WithNoRows(catalog.Table{Columns: types.Plain(t.Columns)}))
	})
}

func (st *Statement) createTable(ctx context.Context, tree *syntax.CreateTable) error {
	return st.Create(tree.Name, catalog.Creation{Replace: tree.Replace, IfNotExists: tree.IfNotExists}, func(c catalog.Creation) error {
		switch where := bind.Storage(tree.Storage); {
		case where.Location != "" && tree.Query != nil:
			return diag.At(tree.Pos(), "CREATE TABLE AS with a location is not supported: use INSERT OVERWRITE DIRECTORY")
		case where.Location != "":
			return st.addFiles(ctx, c, catalog.Table{Columns: tree.Schema, Storage: where})
		}
		if err := checkProvider(tree.Pos(), tree.Format); err != nil {
			return err
		}
		if tree.Query != nil {
			return st.createTableAs(ctx, c, tree)
		}
		t, err := bind.NewTable(st.Env(ctx), tree)
		if err != nil {
			return err
		}
		return c.Add(st.session.WithNoRows(t))
	})
}

// addFiles opens a new table's files now, so that a fault shows at its statement.
func (st *Statement) addFiles(ctx context.Context, c catalog.Creation, described catalog.Table) error {
	if described.Location == "" {
		return diag.At(st.Tree().Pos(), "say where the files are, with OPTIONS (path '...')")
	}
	t := st.session.WithFiles(described)
	if _, err := t.Source.Open(ctx, st.Settings()); err != nil {
		return diag.Place(st.Tree().Pos(), err)
	}
	return c.Add(t)
}

func (s *Session) noteScratch() {
	s.scratchNotice.Do(func() {
		s.options.Note("tables and views last only until the process ends; to keep rows, use -o or INSERT OVERWRITE DIRECTORY")
	})
}

func (st *Statement) drop(tree *syntax.Drop) error {
	name, err := st.nameToChange(tree.Name)
	if err != nil {
		return err
	}
	switch t := st.session.tables.Find(name); {
	case t == nil && tree.IfExists:
	case t == nil:
		return st.unknownTable(tree.Name)
	case t.IsLastingTable() && tree.View:
		return diag.WrongCommandForObjectType.With("DROP VIEW", "VIEW", name, "MANAGED", "DROP TABLE").At(tree.Name.Pos(), "%s is a table: use DROP TABLE", name)
	case t.Kind == catalog.KindView && !t.Temporary && !tree.View:
		return diag.WrongCommandForObjectType.With("DROP TABLE", "EXTERNAL or MANAGED", name, "VIEW", "DROP VIEW").At(tree.Name.Pos(), "%s is a view: use DROP VIEW", name)
	default:
		st.session.tables.Remove(t)
	}
	return nil
}

func (st *Statement) unknownTable(name *syntax.Name) error {
	return diag.TableOrViewNotFound.With(diag.Parts(name.Parts)).At(name.Pos(), "there is no table or view %s%s", name, diag.Suggest(name.Last(), st.session.Tables()))
}
