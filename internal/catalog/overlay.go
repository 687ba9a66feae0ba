package catalog

// Overlay gives some of a store's names other meanings for a while.
type Overlay struct {
	store *Store
	// hidden holds what each name stood for, which may be nil.
	hidden map[slot]*Table
}

// NewOverlay returns an overlay that hides nothing yet.
func (s *Store) NewOverlay() *Overlay { return &Overlay{s, map[slot]*Table{}} }

// Hide frees a folded name until Lift, and keeps what it stood for.
func (o *Overlay) Hide(name Identifier) {
	o.store.mutex.Lock()
	defer o.store.mutex.Unlock()
	if old := o.store.find(name); old != nil {
		o.hide(slotOf(old))
	}
	o.hide(slot(name.String()))
}

func (o *Overlay) hide(at slot) {
	if _, kept := o.hidden[at]; !kept {
		o.hidden[at] = o.store.tables[at]
		delete(o.store.tables, at)
	}
}

// Put adds t to the store until Lift.
func (o *Overlay) Put(t *Table) {
	o.Hide(t.Name)
	o.store.mutex.Lock()
	defer o.store.mutex.Unlock()
	o.hide(slotOf(t))
	o.store.set(slotOf(t), t)
}

// Lift drops what has come to have the hidden names, and brings back what had them.
func (o *Overlay) Lift() {
	o.store.mutex.Lock()
	defer o.store.mutex.Unlock()
	for at, old := range o.hidden {
		o.store.set(at, old)
	}
	clear(o.hidden)
}
