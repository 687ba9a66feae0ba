package warehouse

import (
	"iter"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// claim is a place whose files something in the warehouse needs.
type claim struct {
	// path is canonical. A database's ends in a slash, and so counts as inside its folder.
	path string
	// table is the claimant's name, as a copied description repeats an ID. By is for messages.
	table, by string
	// owns says that it is the folder of a managed table.
	owns bool
}

// claims are ordered by path.
type claims []claim

func (cs claims) sorted() claims {
	slices.SortFunc(cs, func(a, b claim) int { return strings.Compare(a.path, b.path) })
	return cs
}

// from yields the claims from a path on.
func (cs claims) from(path string) iter.Seq[claim] {
	at, _ := slices.BinarySearchFunc(cs, path, func(c claim, path string) int { return strings.Compare(c.path, path) })
	return slices.Values(cs[at:])
}

// on returns who claims a folder itself and who something inside it, or "". Those of one table do not count.
func (cs claims) on(folder, except string) (same, inside string) {
	for c := range cs.from(folder) {
		if c.path != folder {
			break
		} else if c.table == "" || c.table != except {
			same = c.by
		}
	}
	below := strings.TrimSuffix(folder, "/") + "/"
	for c := range cs.from(below) {
		if !strings.HasPrefix(c.path, below) {
			break
		} else if c.table == "" || c.table != except {
			return same, c.by
		}
	}
	return same, ""
}

// allClaims returns those that there were before the change, so that the order of its drops does not matter.
func (c *Change) allClaims() (claims, error) {
	if c.claims != nil {
		return c.claims, nil
	}
	before := Contents{c.warehouse, c.pending.below}
	databases, err := before.Databases()
	if err != nil {
		return nil, err
	}
	all := claims{{path: storage.Canonical(c.warehouse.root) + "/", by: "the warehouse"}}
	for _, name := range databases {
		if all, err = before.appendClaims(all, name); err != nil {
			return nil, err
		}
	}
	c.claims = all.sorted()
	return c.claims, nil
}

func (c Contents) appendClaims(all claims, database string) (claims, error) {
	d, err := c.Database(database)
	if err != nil {
		return nil, err
	} else if d != nil {
		all = append(all, claim{path: storage.Canonical(d.Location) + "/", by: "the database " + database})
	}
	tables, err := c.Descriptions(database)
	for _, t := range tables {
		if t.Kind == catalog.KindView {
			continue
		}
		name := t.Name.String()
		by := "the table " + name
		all = append(all, claim{c.warehouse.canonicalFolder(t), name, by, t.Kind == catalog.KindManaged})
		for _, p := range t.Partitions {
			if p.Location != "" {
				all = append(all, claim{storage.Canonical(p.Location), name, by, false})
			}
		}
	}
	return all, err
}

// canonicalFolder follows the links to a managed table's folder only once, since each deletion asks about every table.
// It is called within a Change.
func (w *Warehouse) canonicalFolder(t *catalog.Table) string {
	if t.Kind != catalog.KindManaged {
		return storage.Canonical(t.Location)
	}
	at := [2]string{t.ID, t.Location}
	if w.managedFolders == nil {
		w.managedFolders = map[[2]string]string{}
	}
	if w.managedFolders[at] == "" {
		w.managedFolders[at] = storage.Canonical(t.Location)
	}
	return w.managedFolders[at]
}

// place returns the canonical path of what deleting or moving a path acts on, which for a link is the link.
func place(path string) string {
	at := strings.LastIndexByte(path, '/')
	if at <= 0 || storage.IsRemote(path) {
		return storage.Canonical(path)
	}
	return strings.TrimSuffix(storage.Canonical(path[:at]), "/") + path[at:]
}
