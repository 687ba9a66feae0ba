// Package warehouse keeps databases, tables, views and functions. A table's rows are in an ordinary folder.
//
// Everything is read through Read and changed through Change, which alters descriptions and files together or not at all.
package warehouse

import (
	"context"
	"maps"
	"sync"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Options say how a warehouse's tables are read.
type Options struct {
	Store *storage.Store
	// Memory and Warn are those of source.Spec.
	Memory int64
	Warn   func(message string)
	// OnFirstUse, if set, is called when a temporary warehouse is first given something to keep.
	OnFirstUse func()
}

// Warehouse is a catalog.Catalog that can be changed. Its methods may be called from several goroutines.
type Warehouse struct {
	options Options
	// root is the folder of the default database.
	root string
	site *storage.Site

	// A warehouse that lasts has its descriptions in records, and any other in entries.
	records  *records
	entries  *layer
	firstUse sync.Once
	// own goes by a table's ID, and is guarded by the site's lock.
	own map[string]ownChanges

	// An overlay has no site, but a warehouse beneath it and a mutex for its entries.
	beneath *Warehouse
	mutex   sync.RWMutex
	// managedFolders has the canonical paths of tables, by their IDs and locations.
	managedFolders map[[2]string]string
}

// Open returns the warehouse in a folder, which is not made before something is to be kept in it.
func Open(folder string, options Options) (*Warehouse, error) {
	site, err := options.Store.NewSite(folder)
	if err != nil {
		return nil, err
	}
	return &Warehouse{options: options, root: site.Root(), site: site, records: newRecords(site), own: map[string]ownChanges{}}, nil
}

// NewTemporary returns a warehouse that lasts until Close. It makes no folder before it needs one.
func NewTemporary(options Options) *Warehouse {
	site := options.Store.NewTemporarySite()
	return &Warehouse{options: options, root: site.Root(), site: site, entries: newLayer(nil), own: map[string]ownChanges{}}
}

// Close frees the warehouse. Nothing may be using it.
func (w *Warehouse) Close() error { return w.site.Close() }

// Root returns the warehouse's folder.
func (w *Warehouse) Root() string { return w.root }

// IsFleeting reports whether what is at an absolute path goes at Close.
func (w *Warehouse) IsFleeting(path string) bool {
	if w.beneath != nil || w.records != nil {
		return false
	}
	_, inside := w.site.Inside(path)
	return inside
}

// Store returns the way to the tables' files.
func (w *Warehouse) Store() *storage.Store { return w.options.Store }

func (w *Warehouse) shelf() shelf {
	if w.records != nil {
		return w.records
	}
	return w.entries
}

// Read shows look what the warehouse holds. Until look returns, no change is made to that or to the tables' files.
func (w *Warehouse) Read(ctx context.Context, look func(Contents) error) error {
	if w.beneath != nil {
		return w.readOverlay(ctx, look)
	}
	return w.site.Read(ctx, w.showing(look))
}

// showing adapts look to the site's Read and Peek.
func (w *Warehouse) showing(look func(Contents) error) func(made bool) error {
	return func(made bool) error {
		if !made { // and so not locked, though another process may be making it
			return look(Contents{w, newLayer(nil)})
		}
		return look(Contents{w, w.shelf()})
	}
}

// Change makes all that edit asks for, or after an error none of it. No other reader or writer runs meanwhile,
// so edit must be brief, check again what was read before, and call none of Read, Change and NewStage.
func (w *Warehouse) Change(ctx context.Context, edit func(*Change) error) error {
	if w.beneath != nil {
		return w.changeOverlay(ctx, edit)
	}
	kept := false
	err := w.site.Change(ctx, func() (revision storage.Revision, err error) {
		pending := newLayer(w.shelf())
		change := &Change{Contents: Contents{w, pending}, pending: pending}
		if err := edit(change); err != nil {
			return revision, err
		}
		own := w.changesIn(pending)
		revision.Files, revision.Committed = &change.Files, func() {
			maps.Copy(w.own, own)
			if w.entries != nil {
				w.entries.absorb(pending)
				kept = len(pending.entries) > 0
			}
		}
		if w.records != nil {
			revision.Records, err = w.records.encodeAll(pending)
		}
		return revision, err
	})
	if kept && w.options.OnFirstUse != nil {
		w.firstUse.Do(w.options.OnFirstUse)
	}
	return err
}

// NewStage returns a place for new files that a Change is to move below a location.
func (w *Warehouse) NewStage(ctx context.Context, location string) (*storage.Stage, error) {
	if w.beneath != nil {
		return w.Store().NewStage()
	}
	return w.site.NewStage(ctx, location)
}
