package warehouse

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Rename gives a table or a view a name that is free. A managed table moves to folder, with the partitions in it.
func (c *Change) Rename(ctx context.Context, t catalog.Table, name catalog.Identifier, folder string) error {
	if t.Kind == catalog.KindManaged && t.Location != folder {
		if err := cmp.Or(c.warehouse.CheckVacant(ctx, name, folder), c.checkUnowned(ctx, &t, folder)); err != nil {
			return err
		}
		c.ownLog(&t)
		if err := c.move(ctx, &t, t.Location, folder); err != nil {
			return err
		}
		t.Location = folder
	}
	c.RemoveTable(t.Name)
	t.Name = name
	c.PutTable(t)
	return nil
}

// SetLocation points a table at another folder. As in Spark, no file moves, and its partitions stay where they are.
// A managed table becomes external if files are there, since it may not own them.
func (c *Change) SetLocation(ctx context.Context, t *catalog.Table, location string) error {
	old := *t
	if location == old.Location {
		return nil
	}
	t.Location, t.Partitions = location, slices.Clone(t.Partitions)
	for i, p := range t.Partitions {
		t.Partitions[i] = located(t, p, old.FolderOf(p))
	}
	if t.Kind != catalog.KindManaged {
		return nil
	}
	found, err := c.warehouse.Store().OccupancyOf(ctx, location)
	if found == storage.Occupied {
		t.Kind = catalog.KindExternal
		c.warn("%s holds files, so %s is now an external table: DROP TABLE will keep them", location, t.Name)
	}
	return cmp.Or(err, c.checkUnowned(ctx, t, location))
}

// Relocated returns a partition with the LOCATION that was written. A relative one starts from the table's.
func Relocated(t *catalog.Table, p catalog.Partition, written string) (catalog.Partition, error) {
	folder, err := storage.Locate(t.Location, written)
	return located(t, p, folder), err
}

// located returns a partition whose files are in a folder. One below the table's own moves with that.
func located(t *catalog.Table, p catalog.Partition, folder string) catalog.Partition {
	if below, ok := strings.CutPrefix(folder, t.Location+"/"); ok && fs.ValidPath(below) {
		p.Folder, p.Location = below, ""
	} else {
		p.Location = folder
	}
	return p
}
