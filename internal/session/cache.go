package session

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// cache records what CACHE TABLE has named. The zero value is empty.
type cache struct {
	mutex   sync.Mutex
	entries map[string]*cached
}

// cached is a table or a view in the cache. It never changes once it is there.
type cached struct {
	table *catalog.Table
	// uses is what a view's rows were made from.
	uses bind.Uses
	// rows is nil for a table, which is read from its files, and for a view that has yet to be computed.
	rows *scratch.Table
}

func (c *cache) find(t *catalog.Table) *cached {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.entries) == 0 {
		return nil
	}
	if entry := c.entries[cacheKey(t)]; entry != nil && sameTable(entry.table, t) {
		return entry
	}
	return nil
}

func cacheKey(t *catalog.Table) string {
	if t.Name == nil {
		return t.Format + ":" + t.Location
	}
	return t.Name.String()
}

func (c *cache) put(entry *cached) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil {
		c.entries = map[string]*cached{}
	}
	key := cacheKey(entry.table)
	c.entries[key].free()
	c.entries[key] = entry
}

func (c *cache) all() []*cached {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Collect(maps.Values(c.entries))
}

// remove forgets the entries that match.
func (c *cache) remove(match func(*cached) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for key, entry := range c.entries {
		if match(entry) {
			entry.free()
			delete(c.entries, key)
		}
	}
}

// refresh has the views that read a matching table, or are one, computed again at their next use.
func (c *cache) refresh(match func(*catalog.Table) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for key, entry := range c.entries {
		if entry.reads(match) {
			entry.free()
			c.entries[key] = &cached{table: entry.table, uses: entry.uses}
		}
	}
}

func (e *cached) free() {
	if e != nil && e.rows != nil {
		e.rows.Drop()
	}
}

func (e *cached) reads(match func(*catalog.Table) bool) bool {
	return match(e.table) || slices.ContainsFunc(e.uses.Tables, match)
}

// sameQuery reports whether the view's names still stand for what they did.
func (e *cached) sameQuery(now bind.Uses) bool {
	return slices.EqualFunc(e.uses.Tables, now.Tables, sameTable) && slices.Equal(e.uses.Variables, now.Variables) &&
		slices.EqualFunc(e.uses.Functions, now.Functions, func(a, b *catalog.Function) bool { return reflect.DeepEqual(a, b) })
}

// isCurrent reports whether the view has rows, and no statement has since changed it or a table below it.
func (e *cached) isCurrent(view *catalog.Table, now bind.Uses) bool {
	sameRevision := func(a, b *catalog.Table) bool { return a.Revision == b.Revision }
	return e.rows != nil && sameRevision(e.table, view) && slices.EqualFunc(e.uses.Tables, now.Tables, sameRevision)
}

// sameTable reports whether two descriptions are of one table, or of one view with one query.
func sameTable(a, b *catalog.Table) bool {
	switch {
	case a.ID != "":
		return a.ID == b.ID && (a.View == nil || b.View != nil && a.View.Text == b.View.Text)
	case a.Name == nil:
		return b.Name == nil && cacheKey(a) == cacheKey(b)
	}
	return a == b
}
