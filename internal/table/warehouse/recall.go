package warehouse

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// A statement lists a table's files some time after it has looked the table up. If only this process has changed the table
// meanwhile, it can still list them as they were.

// ownChanges is the latest changes to a table, which were all made by this process.
type ownChanges struct {
	// from is the revision before them. Last is the table after them, or nil if they dropped it.
	from int64
	last *version
}

type version struct {
	name     catalog.Identifier
	revision int64
}

// changesIn returns what the process's own changes will come to once pending has been committed.
func (w *Warehouse) changesIn(pending *layer) map[string]ownChanges {
	changes := map[string]ownChanges{}
	for at := range pending.entries {
		if old, _ := pending.below.get(at); old.table != nil {
			earlier := w.own[old.table.ID]
			if earlier.last == nil || earlier.last.revision != old.table.Revision {
				earlier.from = old.table.Revision
			}
			changes[old.table.ID] = ownChanges{from: earlier.from}
		}
	}
	for _, put := range pending.entries {
		if t := put.table; t != nil {
			if change, existed := changes[t.ID]; existed {
				changes[t.ID] = ownChanges{change.from, &version{t.Name, t.Revision}}
			}
		}
	}
	return changes
}

// sighting is a table as it was at an edition of the store.
type sighting struct {
	table   *catalog.Table
	edition storage.Edition
}

func (s sighting) isLocal() bool {
	return !storage.IsRemote(s.table.Location) &&
		!slices.ContainsFunc(s.table.Partitions, func(p catalog.Partition) bool { return storage.IsRemote(p.Location) })
}

// store lists the files that the table then had.
func (s sighting) store(w *Warehouse) *storage.Store {
	if !s.isLocal() {
		return w.Store()
	}
	return w.Store().AsOf(s.edition)
}

// recalls reports whether a table that has changed can be listed as it was.
func (c Contents) recalls(s sighting) bool {
	own, changed := c.warehouse.own[s.table.ID]
	if !changed || own.from > s.table.Revision || !s.isLocal() || !c.warehouse.Store().Recalls(s.edition) {
		return false
	}
	if own.last == nil {
		return true
	}
	now, _ := c.Table(own.last.name)
	return now != nil && now.ID == s.table.ID && now.Revision == own.last.revision
}

// sightAgain returns an earlier sighting if its files can still be listed, and otherwise the table as it is now.
func (c Contents) sightAgain(earlier sighting) (sighting, error) {
	if c.recalls(earlier) {
		return earlier, nil
	}
	now, err := c.Current(earlier.table)
	return sighting{now, c.warehouse.Store().Edition()}, err
}

// checkListable fails if the files of a sighting can no longer be listed.
func (c Contents) checkListable(s sighting) error {
	again, err := c.sightAgain(s)
	if err == nil && again.table.Revision != s.table.Revision {
		return fmt.Errorf("the table %s changed while this statement was planned: run it again", s.table.Name)
	}
	return err
}
