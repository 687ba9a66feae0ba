package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/lake"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// namesLoggedPath reports whether the name of a new table is delta.`path` or iceberg.`path`, and not one in a database that is so called.
func (st *Statement) namesLoggedPath(ctx context.Context, name *syntax.Name) (isPath bool, err error) {
	if len(name.Parts) != 2 || !lake.IsFormat(name.Parts[0]) {
		return false, nil
	} else if !warehouse.IsValidName(name.Last()) {
		return true, nil
	}
	err = st.warehouse().Read(ctx, func(c warehouse.Contents) error {
		database, err := st.findDatabase(c, st.Viewpoint().Fold(name.Parts[0])[0])
		isPath = database == nil
		return err
	})
	return isPath, err
}

// placeAtPath takes the table's format and location from its name.
func (c *creation) placeAtPath(ctx context.Context) error {
	where, err := bind.TableStorage(c.Env(ctx), c.tree)
	if err != nil {
		return err
	}
	c.kind, c.format = catalog.KindExternal, strings.ToLower(c.tree.Name.Parts[0])
	switch path := c.tree.Name.Last(); {
	case c.format == catalog.Iceberg:
		return errWritesIceberg("CREATE TABLE at a path")
	case where.Format != "" && where.Format != c.format:
		return fmt.Errorf("%s names a Delta table, which cannot be USING %s", c.tree.Name, where.Format)
	case where.Location != "" && storage.Absolute(where.Location) != storage.Absolute(path):
		return fmt.Errorf("%s names the table's folder, so it cannot have another LOCATION", c.tree.Name)
	default:
		c.location, err = storage.Locate(storage.Absolute("."), path)
		return err
	}
}

// placeOverOld keeps a Delta table that is replaced where it is, since its history goes on.
func (c *creation) placeOverOld(where catalog.Storage) error {
	if c.format != catalog.Delta {
		return fmt.Errorf("%s is a Delta table, and one in another format would lose its history: add USING delta, or drop it first", c.tree.Name)
	} else if where.Location != "" && storage.Canonical(c.location) != storage.Canonical(c.old.Location) {
		return fmt.Errorf("%s is in %s, and replacing a Delta table cannot move it: leave out LOCATION, or drop it first", c.tree.Name, c.old.Location)
	}
	c.kind, c.location = c.old.Kind, c.old.Location
	return checkExternalProperty(c.kind, c.tree.Properties)
}

func (c creation) locationNotEmpty() error {
	return diag.DeltaLocationNotEmpty.With(diag.Parts(c.tree.Name.Parts), c.location).Errorf("a new Delta table needs an empty folder, and %s is not", c.location)
}

func errWritesIceberg(what string) error {
	return fmt.Errorf("writing Iceberg is not supported, and %s would: Tenon reads a table that exists, by iceberg.`path` or USING iceberg LOCATION", what)
}
