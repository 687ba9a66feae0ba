package session

import (
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// Viewpoint returns how the statement's names are read.
func (st *Statement) Viewpoint() catalog.Viewpoint { return bind.Viewpoint(st.Settings()) }

// warehouse returns the one that the statement reads and changes.
func (st *Statement) warehouse() *warehouse.Warehouse { return st.session.warehouse }

// findTable returns the temporary or lasting table or view of a name, or nil. It takes no name for a path.
func (st *Statement) findTable(ctx context.Context, name *syntax.Name) (*catalog.Table, error) {
	t, err := st.catalogs().Lookup(ctx, name.Parts, st.Viewpoint())
	if t == nil && err == nil {
		_, err = bind.LastingName(name, st.Settings())
	}
	return t, diag.Place(name.Pos(), err)
}

// table is findTable for one that must be there.
func (st *Statement) table(ctx context.Context, name *syntax.Name) (*catalog.Table, error) {
	t, err := st.findTable(ctx, name)
	if t == nil && err == nil {
		known := catalog.Spellings(st.catalogs().Names(ctx, st.Viewpoint()))
		err = diag.TableOrViewNotFound.With(diag.Parts(name.Parts)).At(name.Pos(), "there is no table or view %s%s", name, diag.Suggest(name.String(), known))
	}
	return t, err
}

// newName returns the database and the name of a table, view or function that the statement adds to the warehouse.
func (st *Statement) newName(name *syntax.Name) (catalog.Identifier, error) {
	id, err := bind.LastingName(name, st.Settings())
	if err != nil {
		return nil, err
	}
	return id, diag.Place(name.Pos(), warehouse.CheckName(id.Last()))
}

// databaseName returns the folded name of a database, which is the current one if name is nil.
func (st *Statement) databaseName(name *syntax.Name) (string, error) {
	if name == nil {
		return st.Viewpoint().Fold(st.settings.Database)[0], nil
	}
	id := st.Viewpoint().WithoutCatalog(name.Parts...)
	if len(id) > 1 {
		return "", diag.SchemaNotFound.With(diag.Parts(id.InCatalog())).At(name.Pos(),
			"there is no database %s: a database's name has one part, and the only catalog is %s", name, catalog.SessionCatalog)
	}
	return id[0], nil
}

// findDatabase returns a database or nil. One that the name of a given table mentions is there though the warehouse
// lacks it, and the statement that first stores anything in it must put it too.
func (st *Statement) findDatabase(c warehouse.Contents, name string) (*catalog.Database, error) {
	if !warehouse.IsValidName(name) {
		return nil, nil
	}
	database, err := c.Database(name)
	if database == nil && err == nil && name != catalog.GlobalDatabase && slices.Contains(st.session.tables.Databases(), name) {
		database = &catalog.Database{Name: name, Location: c.FolderForDatabase(name)}
	}
	return database, err
}

// database is findDatabase for one that must be there.
func (st *Statement) database(c warehouse.Contents, name string, pos diag.Pos) (*catalog.Database, error) {
	database, err := st.findDatabase(c, name)
	if database == nil && err == nil {
		known, _ := c.Databases()
		missing := diag.SchemaNotFound.With(diag.Parts(catalog.Identifier{name}.InCatalog()))
		err = missing.At(pos, "there is no database %s%s", catalog.Identifier{name}, diag.Suggest(name, append(known, st.session.tables.Databases()...)))
	}
	return database, err
}

// databaseToFill is database for a change that stores something in it.
func (st *Statement) databaseToFill(c *warehouse.Change, name string, pos diag.Pos) (*catalog.Database, error) {
	database, err := st.database(c.Contents, name, pos)
	if err != nil {
		return nil, err
	}
	stored, err := c.Database(name)
	if stored == nil && err == nil {
		c.PutDatabase(*database)
	}
	return database, err
}

// lastingTable returns what has a name of two parts in the warehouse or stands in for it there, or nil.
func (st *Statement) lastingTable(c warehouse.Contents, name catalog.Identifier) (*catalog.Table, error) {
	if given := st.session.tables.Find(name, st.Viewpoint()); given != nil && given.Given {
		return given, nil
	}
	if !warehouse.IsValidName(name[0]) {
		return nil, nil
	}
	return c.Table(name)
}

func alreadyExists(name catalog.Identifier, pos diag.Pos) error {
	return diag.TableOrViewAlreadyExists.With(diag.Parts(name.InCatalog())).At(pos, "%s exists already; drop it, or add OR REPLACE", name)
}

func (st *Statement) use(ctx context.Context, tree *syntax.Use) error {
	if len(tree.Name.Parts) == 1 && strings.EqualFold(tree.Name.Last(), catalog.SessionCatalog) {
		return nil
	} else if tree.Catalog {
		return diag.CatalogNotFound.With(tree.Name.String()).At(tree.Name.Pos(), "there is no catalog %s: only %s is supported", tree.Name, catalog.SessionCatalog)
	}
	name, err := st.databaseName(tree.Name)
	if err != nil {
		return err
	} else if name == catalog.GlobalDatabase {
		return diag.At(tree.Name.Pos(), "%s cannot be the current database: write %[1]s before the name of each of its views", name)
	}
	err = st.warehouse().Read(ctx, func(c warehouse.Contents) error {
		_, err := st.database(c, name, tree.Name.Pos())
		return err
	})
	if err == nil {
		st.session.Use(tree.Name.Last())
	}
	return err
}
