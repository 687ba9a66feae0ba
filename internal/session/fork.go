package session

import (
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/lake"
)

// fork is a session that starts as another is, over overlays of that one's files and warehouse.
// Whatever runs in it changes nothing that lasts, and nothing that the other can see.
type fork struct {
	*Session
	parent *Session
	// atStart has the parent's settings, and originals its table for each of the fork's copies.
	atStart   settings
	originals map[*catalog.Table]*catalog.Table
	// release ends the hold by which listed files outlive what the parent does to them.
	release func()
}

func (s *Session) fork() *fork {
	own := &Session{options: s.options, store: s.store.Overlay(), space: s.space, functions: s.functions, backend: s.backend, forked: true}
	own.warehouse, own.adopted = s.warehouse.Overlay(own.store), map[catalog.Key]catalog.Identifier{}
	s.mutex.Lock()
	own.initial, own.settings, own.variables, own.resources = s.initial, s.settings, s.variables, slices.Clone(s.resources)
	s.mutex.Unlock()
	own.unpaired = s.describedByName()
	own.routines.CopyFrom(&s.routines)
	f := &fork{own, s, own.settings, map[*catalog.Table]*catalog.Table{}, s.store.Hold()}
	copies := map[*catalog.Table]*catalog.Table{}
	for _, t := range s.tables.Tables() {
		copied := own.rehome(t)
		if _, owned := copied.Source.(catalog.Owner); owned {
			copied.Source = borrowed{t.Source}
		}
		f.originals[copied], copies[t] = t, copied
		own.tables.Put(copied)
	}
	own.cache.borrow(&s.cache, copies)
	return f
}

// borrowed is rows that can be neither changed nor dropped.
type borrowed struct{ catalog.Source }

// rehome returns a copy of another session's temporary table, which sees files as this one does.
func (s *Session) rehome(t *catalog.Table) *catalog.Table {
	switch t.Source.(type) {
	case *lake.Source, imaginable:
		return s.WithFiles(*t)
	}
	return new(*t)
}

// discard removes the overlays.
func (f *fork) discard() error {
	defer f.release()
	f.cache.remove(func(*cached) bool { return true })
	return f.store.Close()
}

// end discards the fork. It hands on to the parent the changes to settings and to temporary views, and no others.
func (f *fork) end() (err error) {
	for key, value := range f.settings.given {
		if old, had := f.atStart.given[key]; !had || old != value {
			f.parent.mutex.Lock()
			err = errors.Join(err, f.parent.settings.apply(Setting{key, value}))
			f.parent.mutex.Unlock()
		}
	}
	for key := range f.atStart.given {
		if _, kept := f.settings.given[key]; !kept {
			err = errors.Join(err, f.parent.reset(key))
		}
	}
	for _, t := range f.tables.Tables() {
		if f.originals[t] == nil && !t.Given {
			f.parent.tables.Put(f.parent.rehome(t))
		}
		delete(f.originals, t)
	}
	for _, dropped := range f.originals {
		if !dropped.Given {
			f.parent.tables.Remove(dropped)
		}
	}
	return errors.Join(err, f.discard())
}
