package warehouse

import (
	"context"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Overlay returns a warehouse that starts as this one is, and keeps its changes to itself. It only ever reads this one.
// Its store, which the caller closes, must be an overlay too.
func (w *Warehouse) Overlay(store *storage.Store) *Warehouse {
	options := w.options
	options.Store = store
	return &Warehouse{options: options, root: w.root, entries: newLayer(nil), beneath: w}
}

// readOverlay is Read for an overlay.
func (w *Warehouse) readOverlay(ctx context.Context, look func(Contents) error) error {
	w.mutex.RLock()
	defer w.mutex.RUnlock()
	return w.beneath.peek(ctx, func(real Contents) error { return look(Contents{w, &layer{real.shelf, w.entries.entries}}) })
}

// changeOverlay is Change for an overlay, which has no other process and no crash to allow for.
func (w *Warehouse) changeOverlay(ctx context.Context, edit func(*Change) error) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.beneath.peek(ctx, func(real Contents) error {
		pending := newLayer(&layer{real.shelf, w.entries.entries})
		change := &Change{Contents: Contents{w, pending}, pending: pending}
		if err := edit(change); err != nil {
			return err
		}
		w.Store().Apply(&change.Files)
		w.entries.absorb(pending)
		return nil
	})
}

// peek is Read, but does not even undo a statement that was cut short.
func (w *Warehouse) peek(ctx context.Context, look func(Contents) error) error {
	if w.beneath != nil {
		return w.readOverlay(ctx, look)
	}
	return w.site.Peek(ctx, w.showing(look))
}
