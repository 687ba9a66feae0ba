package warehouse

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// DatabaseLocation returns the folder that a database's LOCATION means. As in Spark, a relative one is in the warehouse.
func (c Contents) DatabaseLocation(written string) (string, error) {
	if storage.IsRemote(written) {
		return strings.TrimRight(written, "/"), nil
	}
	local, err := storage.LocalPath(written)
	if !filepath.IsAbs(local) {
		local = c.warehouse.root + "/" + local
	}
	return storage.Absolute(local), err
}

// CreateDatabase adds a database, with its folder.
func (c *Change) CreateDatabase(d catalog.Database) {
	if c.PutDatabase(d); !storage.IsRemote(d.Location) {
		c.Files.MakeFolder(d.Location)
	}
}

// IsEmptyDatabase reports whether a database has no table, view or function.
func (c Contents) IsEmptyDatabase(name string) (bool, error) {
	tables, err := c.Tables(name)
	functions, other := c.Functions(name)
	return len(tables)+len(functions) == 0, cmp.Or(err, other)
}

// DropDatabase removes a database with all that it has. Of files it deletes only those of the managed tables,
// and then the database's folder if that leaves it empty.
func (c *Change) DropDatabase(ctx context.Context, d *catalog.Database) error {
	tables, err := c.Descriptions(d.Name)
	functions, other := c.Functions(d.Name)
	if err := cmp.Or(err, other); err != nil {
		return err
	}
	deleted := map[string]bool{}
	for _, t := range tables {
		if err := c.DropTable(ctx, t); err != nil {
			return err
		}
		deleted[t.Location] = deleted[t.Location] || t.Kind == catalog.KindManaged
	}
	for _, name := range functions {
		c.RemoveFunction(catalog.Identifier{d.Name, name})
	}
	c.RemoveDatabase(d.Name)
	shared, err := c.isDatabaseFolder(d.Location)
	if err == nil && !shared && !c.spared && c.warehouse.Store().HoldsOnly(ctx, d.Location, deleted) {
		c.Files.Delete(d.Location)
	}
	return err
}

func (c Contents) isDatabaseFolder(folder string) (bool, error) {
	names, err := c.Databases()
	for _, name := range names {
		if d, err := c.Database(name); err != nil || d.Location == folder {
			return true, err
		}
	}
	return folder == c.warehouse.root, err
}
