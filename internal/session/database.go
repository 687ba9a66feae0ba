package session

import (
	"context"
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr/environment"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (st *Statement) createDatabase(ctx context.Context, tree *syntax.CreateDatabase) error {
	id, pos := st.Viewpoint().WithoutCatalog(tree.Name.Parts...), tree.Name.Pos()
	name := id[0]
	switch {
	case len(id) > 1:
		return diag.RequiresSinglePartNamespace.With(catalog.SessionCatalog, diag.Parts(id)).At(pos,
			"a database's name has one part, and the only catalog is %s", catalog.SessionCatalog)
	case name == catalog.GlobalDatabase, name == catalog.SessionCatalog:
		return diag.At(pos, "%s is a name of Spark's own, which no database can have", name)
	case !warehouse.IsValidName(name):
		return diag.Place(pos, warehouse.CheckName(name))
	}
	return diag.Place(tree.Pos(), st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		switch old, err := c.Database(name); {
		case err != nil, old != nil && tree.IfNotExists:
			return err
		case old != nil:
			return diag.SchemaAlreadyExists.With(name).At(pos, "the database %s exists already; drop it, or add IF NOT EXISTS", name)
		}
		database := catalog.Database{Name: name, Location: c.FolderForDatabase(name), Owner: environment.User()}
		if err := editDatabase(c.Contents, &database, tree.DatabaseEdit); err != nil {
			return err
		}
		c.CreateDatabase(database)
		return nil
	}))
}

func (st *Statement) alterDatabase(ctx context.Context, tree *syntax.AlterDatabase) error {
	name, err := st.databaseName(tree.Name)
	if err != nil {
		return err
	}
	return diag.Place(tree.Pos(), st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		old, err := st.database(c.Contents, name, tree.Name.Pos())
		if err != nil {
			return err
		}
		database := *old
		if err := editDatabase(c.Contents, &database, tree.DatabaseEdit); err != nil {
			return err
		}
		c.PutDatabase(database)
		return nil
	}))
}

func editDatabase(c warehouse.Contents, database *catalog.Database, edit syntax.DatabaseEdit) (err error) {
	properties := map[string]string{}
	maps.Copy(properties, database.Properties)
	for _, property := range edit.Set {
		if err := checkDatabaseProperty(property.Key); err != nil {
			return diag.Place(property.Pos(), err)
		}
		if property.Key == catalog.CommentProperty {
			database.Comment = property.Value
		} else {
			properties[property.Key] = property.Value
		}
	}
	for _, property := range edit.Unset {
		key := property.Key
		if err := checkDatabaseProperty(key); err != nil {
			return err
		} else if key == catalog.CommentProperty {
			return diag.CannotRemoveReservedProperty.With(key).Errorf("remove a comment with COMMENT ON DATABASE %s IS NULL", database.Name)
		}
		delete(properties, key)
	}
	if database.Properties = properties; edit.Location != "" {
		database.Location, err = c.DatabaseLocation(edit.Location)
	}
	return err
}

func checkDatabaseProperty(key string) error {
	reason, reserved := map[string]string{"location": "use the LOCATION clause", "owner": "the owner is the user who made the database"}[key]
	if !reserved {
		return nil
	}
	return diag.ReservedDatabaseProperty.With(key, reason).Errorf("the property %s is reserved: %s", key, reason)
}

func (st *Statement) dropDatabase(ctx context.Context, tree *syntax.DropDatabase) error {
	name, err := st.databaseName(tree.Name)
	pos := tree.Name.Pos()
	if name == catalog.DefaultDatabase {
		return diag.DropDefaultDatabase.With(diag.Parts(catalog.Identifier{name}.InCatalog())).At(pos, "the default database cannot be dropped")
	}
	given := st.givenIn(name)
	if err == nil {
		err = st.warehouse().Change(ctx, func(c *warehouse.Change) error {
			database, err := st.database(c.Contents, name, pos)
			if err != nil {
				return err
			}
			switch empty, err := c.IsEmptyDatabase(name); {
			case err != nil:
				return err
			case !tree.Cascade && (!empty || len(given) > 0):
				return diag.SchemaNotEmpty.With(name).At(pos, "the database %s has tables, views or functions; add CASCADE to drop them too", name)
			}
			return c.DropDatabase(ctx, database)
		})
	}
	if tree.IfExists && diag.Is(err, diag.SchemaNotFound) {
		return nil
	} else if err != nil {
		return diag.Place(tree.Pos(), err)
	}
	for _, t := range given {
		st.session.tables.Remove(t)
	}
	return nil
}

// givenIn lists the given tables whose names put them in a database.
func (st *Statement) givenIn(database string) []*catalog.Table {
	return slices.DeleteFunc(st.session.tables.TablesIn(database), func(t *catalog.Table) bool { return !t.Given })
}
