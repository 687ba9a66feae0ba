package session

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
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
	// written is a view's query as it was bound when it was cached, and nil for a table.
	written logical.Node
	// content is nil from a refresh until the next use, and for a view that Spark never finds in its cache.
	content *content
}

func newCached(t *catalog.Table, query *logical.Query, uses bind.Uses) *cached {
	entry := &cached{table: t, uses: uses}
	if t.Kind == catalog.KindView {
		entry.written = withoutCachedRows(query.Root)
	}
	return entry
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
	if old := c.entries[key]; old != nil {
		old.content.free()
	}
	c.entries[key] = entry
}

// all goes by name, so that a plan is the same in each run.
func (c *cache) all() (entries []*cached) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, key := range slices.Sorted(maps.Keys(c.entries)) {
		entries = append(entries, c.entries[key])
	}
	return entries
}

// remove forgets the entries that match.
func (c *cache) remove(match func(*cached) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for key, entry := range c.entries {
		if match(entry) {
			entry.content.free()
			delete(c.entries, key)
		}
	}
}

// forget, as in Spark, also removes what was made from a table or a stored view, but not from a temporary one.
func (c *cache) forget(t *catalog.Table) {
	isIt := func(other *catalog.Table) bool { return sameTable(t, other) }
	c.remove(func(e *cached) bool { return isIt(e.table) || (!t.Temporary || t.Given) && e.reads(isIt) })
}

// refresh has the entries that match filled again at their next use.
func (c *cache) refresh(match func(*cached) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for key, entry := range c.entries {
		if match(entry) {
			entry.content.free()
			c.entries[key] = &cached{table: entry.table, uses: entry.uses, written: entry.written}
		}
	}
}

// outlast keeps what was made from a table current through a change that leaves its rows alone, and gives it the next revision.
func (c *cache) outlast(changed *catalog.Table) {
	isChanged := func(t *catalog.Table) bool { return t.ID == changed.ID && t.Revision == changed.Revision }
	revised := func(t *catalog.Table) *catalog.Table {
		if !isChanged(t) {
			return t
		}
		return logical.Edited(t, func(t *catalog.Table) { t.Revision++ })
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for key, entry := range c.entries {
		if entry.reads(isChanged) {
			c.entries[key] = entry.withTables(entry.content, revised)
		}
	}
}

// borrow starts a dry run's cache as another is. The dry run has copies of the temporary tables.
func (c *cache) borrow(from *cache, copies map[*catalog.Table]*catalog.Table) {
	for _, entry := range from.all() {
		c.put(entry.withTables(entry.content.lent(), func(t *catalog.Table) *catalog.Table { return cmp.Or(copies[t], t) }))
	}
}

func (e *cached) withTables(content *content, replace func(*catalog.Table) *catalog.Table) *cached {
	other := &cached{table: replace(e.table), uses: e.uses, content: content}
	other.uses.Tables = make([]*catalog.Table, len(e.uses.Tables))
	for i, t := range e.uses.Tables {
		other.uses.Tables[i] = replace(t)
	}
	if e.written != nil {
		other.written = rewriteEverywhere(e.written, func(n logical.Node) logical.Node {
			if scan, ok := n.(*logical.Scan); ok && scan.Of != nil {
				return logical.Edited(scan, func(s *logical.Scan) { s.Of = replace(s.Of) })
			}
			return n
		})
	}
	return other
}

func (e *cached) reads(match func(*catalog.Table) bool) bool {
	return match(e.table) || slices.ContainsFunc(e.uses.Tables, match)
}

// repeats reports whether the entry is a view of a query, which may be nil.
func (e *cached) repeats(query logical.Node) bool {
	return e.written != nil && query != nil && logical.SamePlan(e.written, query, sameTable)
}

// contains is repeats for any part of the view's query.
func (e *cached) contains(query logical.Node) (found bool) {
	if e.written != nil && query != nil {
		logical.Visit(e.written, func(n logical.Node) { found = found || logical.SamePlan(n, query, sameTable) })
	}
	return found
}

// sameQuery reports whether the view's names still stand for what they did.
func (e *cached) sameQuery(now bind.Uses) bool {
	return slices.EqualFunc(e.uses.Tables, now.Tables, sameTable) && slices.Equal(e.uses.Variables, now.Variables) &&
		slices.EqualFunc(e.uses.Functions, now.Functions, func(a, b *catalog.Function) bool { return reflect.DeepEqual(a, b) })
}

// isCurrent reports whether the entry has content, and no statement has since changed it or a table below it.
func (e *cached) isCurrent(view *catalog.Table, now bind.Uses) bool {
	sameRevision := func(a, b *catalog.Table) bool { return a.Revision == b.Revision }
	return e.content != nil && sameRevision(e.table, view) && slices.EqualFunc(e.uses.Tables, now.Tables, sameRevision)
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
