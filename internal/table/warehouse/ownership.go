package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// A managed table owns its folder, which was empty when it got it. It owns nothing outside that or behind a link,
// and no folder inside it that is the location of another table or of a database.

// CheckVacant refuses a folder for a managed table if anything is in it.
func (w *Warehouse) CheckVacant(ctx context.Context, name catalog.Identifier, folder string) error {
	found, err := w.Store().OccupancyOf(ctx, folder)
	if found == storage.EmptyFolder && w.isSpelledOtherwise(ctx, folder) {
		return diag.LocationAlreadyExists.With(diag.Parts(name.InCatalog()), folder).Errorf(
			"the table %s would own %s, which this file system takes for a folder whose name differs in letter case", name, folder)
	}
	if found == storage.Occupied {
		return diag.LocationAlreadyExists.With(diag.Parts(name.InCatalog()), folder).Errorf(
			"the table %s would own %s, which is not empty: move that away, or choose another name", name, folder)
	}
	return err
}

// checkUnowned refuses a folder for a managed table if it is that of another, which has no rows yet.
func (c *Change) checkUnowned(ctx context.Context, t *catalog.Table, folder string) error {
	// A managed table's folder is there from the start, so most statements need not read the claims.
	if found, err := c.warehouse.Store().OccupancyOf(ctx, folder); found != storage.EmptyFolder || err != nil {
		return err
	}
	all, err := c.allClaims()
	path := storage.Canonical(folder)
	for other := range all.from(path) {
		if other.path != path {
			break
		} else if other.owns && other.table != t.Name.String() {
			return diag.LocationAlreadyExists.With(diag.Parts(t.Name.InCatalog()), folder).Errorf("the table %s would own %s, which belongs to %s", t.Name, folder, other.by)
		}
	}
	return err
}

// isSpelledOtherwise reports whether a folder is found only because the file system ignores case.
func (w *Warehouse) isSpelledOtherwise(ctx context.Context, folder string) (otherwise bool) {
	name := filepath.Base(folder)
	entries, _ := w.Store().Children(ctx, strings.TrimSuffix(folder, name))
	for _, entry := range entries {
		if entry.Name == name {
			return false
		}
		otherwise = otherwise || strings.EqualFold(entry.Name, name)
	}
	return otherwise
}

// CreateTable adds a table in place of old, which may be nil. A managed one gets its folder.
func (c *Change) CreateTable(ctx context.Context, t catalog.Table, old *catalog.Table) error {
	if old != nil {
		if t.Kind == catalog.KindExternal {
			if err := c.claim(t); err != nil {
				return err
			}
		}
		if err := c.DropTable(ctx, old); err != nil {
			return err
		}
	}
	if t.Kind == catalog.KindManaged {
		if !Frees(old, t.Location) || c.spared {
			if err := c.warehouse.CheckVacant(ctx, t.Name, t.Location); err != nil {
				return err
			}
		}
		if !Frees(old, t.Location) {
			if err := c.checkUnowned(ctx, &t, t.Location); err != nil {
				return err
			}
		}
		c.makeFolder(t.Location)
	}
	c.PutTable(t)
	return nil
}

// Frees reports whether dropping a table, which may be nil, is to delete a folder.
func Frees(t *catalog.Table, folder string) bool {
	return t != nil && t.Kind == catalog.KindManaged && t.Location == folder
}

// claim keeps the change from deleting the files of a table that it adds.
func (c *Change) claim(t catalog.Table) error {
	all, err := c.allClaims()
	c.claims = append(all, claim{path: storage.Canonical(t.Location), by: "the new table " + t.Name.String()}).sorted()
	return err
}

// DropTable removes a table or a view, with the files that it owns.
func (c *Change) DropTable(ctx context.Context, t *catalog.Table) error {
	if c.RemoveTable(t.Name); t.Kind != catalog.KindManaged {
		return nil
	}
	c.ownLog(t)
	return c.discard(ctx, t, t.Location, nil)
}

// Clear deletes a folder whose rows a statement replaces, among them those of some partitions' folders inside it.
// Another table of those very folders, or of a file in them, loses its rows too, as they would otherwise stay in this one.
func (c *Change) Clear(ctx context.Context, t *catalog.Table, folder string, partitions ...string) error {
	replaced := map[string]bool{folder: true}
	for _, path := range partitions {
		for ; len(path) > len(folder); path = path[:strings.LastIndexAny(path, `/\`)] {
			replaced[path] = true
		}
	}
	return c.discard(ctx, t, folder, replaced)
}

// discard deletes a path of a table's, but for what others claim there outside the replaced folders.
func (c *Change) discard(ctx context.Context, t *catalog.Table, path string, replaced map[string]bool) error {
	all, err := c.allClaims()
	if err != nil {
		return err
	}
	at := place(path)
	if replaced[path] {
		at = storage.Canonical(path) // a link is emptied
	}
	same, inside := all.on(at, t.Name.String())
	switch {
	case same != "" && !replaced[path]:
		c.spared = true
		c.warn("%s is not deleted, since %s has its files there", path, same)
		return nil
	case inside == "":
		c.Files.Delete(path)
		return nil
	}
	// The commit's guard will see only the entries.
	if err := storage.CheckRemovable(path, c.warehouse.root); err != nil {
		return err
	}
	entries, err := c.warehouse.Store().Children(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	c.spared = true
	for _, entry := range entries {
		if replaced[path] && !entry.IsFolder {
			c.Files.Delete(entry.Path)
		} else {
			err = cmp.Or(err, c.discard(ctx, t, entry.Path, replaced))
		}
	}
	return err
}

// move renames a folder of a table's. Its new name must be vacant.
func (c *Change) move(ctx context.Context, t *catalog.Table, from, to string) error {
	all, err := c.allClaims()
	if err != nil {
		return err
	} else if other := cmp.Or(all.on(place(from), t.Name.String())); other != "" {
		return fmt.Errorf("cannot move %s, since %s has its files there", from, other)
	}
	found, err := c.warehouse.Store().OccupancyOf(ctx, from)
	if found == storage.Absent {
		c.makeFolder(to)
	} else {
		c.Files.Delete(to)
		c.Files.Move(from, to)
	}
	return err
}

func (c *Change) makeFolder(path string) {
	if !storage.IsRemote(path) {
		c.Files.MakeFolder(path)
	}
}

func (c *Change) warn(format string, args ...any) {
	if warn := c.warehouse.options.Warn; warn != nil {
		warn(fmt.Sprintf(format, args...))
	}
}
