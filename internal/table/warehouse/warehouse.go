// Package warehouse keeps databases, tables, views and functions. A table's rows are in an ordinary folder.
//
// Everything is read through Read and changed through Change, which alters descriptions and files together or not at all.
package warehouse

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Options say where a warehouse is and how its tables are read.
type Options struct {
	Store *storage.Store
	// Memory and Warn are those of source.Spec.
	Memory int64
	Warn   func(message string)
}

// Warehouse is a catalog.Catalog that can be changed. Its methods may be called from several goroutines.
type Warehouse struct {
	options Options
	// root is the folder of the default database.
	root string

	mutex   sync.RWMutex
	entries *layer
	made    bool
	// beneath is set in an overlay.
	beneath *Warehouse
}

// NewTemporary returns a warehouse that lasts until Close. It makes no folder before it needs one.
func NewTemporary(options Options) *Warehouse {
	root := filepath.Join(cmp.Or(options.Store.TempDir, os.TempDir()), "tenon-warehouse-"+rand.Text())
	return &Warehouse{options: options, root: storage.Absolute(root), entries: newLayer(nil)}
}

// Close frees the warehouse. Nothing may be using it.
func (w *Warehouse) Close() error {
	if !w.made {
		return nil
	}
	return os.RemoveAll(w.root)
}

// Store returns the way to the tables' files.
func (w *Warehouse) Store() *storage.Store { return w.options.Store }

// Read shows look what the warehouse holds. Until look returns, no change is made to that or to the tables' files.
func (w *Warehouse) Read(ctx context.Context, look func(Contents) error) error {
	if w.beneath != nil {
		return w.readOverlay(ctx, look)
	}
	w.mutex.RLock()
	defer w.mutex.RUnlock()
	return look(Contents{w, w.entries})
}

// Change makes all that edit asks for, or after an error none of it. No other reader or writer runs meanwhile,
// so edit must be brief, check again what was read before, and call neither Read nor Change.
func (w *Warehouse) Change(ctx context.Context, edit func(*Change) error) error {
	if w.beneath != nil {
		return w.changeOverlay(ctx, edit)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	pending := newLayer(w.entries)
	change := &Change{Contents: Contents{w, pending}, pending: pending}
	if err := edit(change); err != nil {
		return err
	}
	if err := w.makeRoot(); err != nil {
		return err
	}
	if err := w.Store().Apply(ctx, &change.Files); err != nil {
		return err
	}
	w.entries.absorb(pending)
	return nil
}

// NewStage returns a place for new files that a Change is to move below a location.
func (w *Warehouse) NewStage(ctx context.Context, location string) (*storage.Stage, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err := w.makeRoot(); err != nil {
		return nil, err
	}
	return w.Store().NewStage(ctx, location)
}

func (w *Warehouse) makeRoot() (err error) {
	if !w.made && w.beneath == nil {
		err = os.Mkdir(w.root, 0o700)
		w.made = err == nil
	}
	return err
}
