package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Store is the Catalog of a session's own tables and views. The zero value is empty, and its methods may be called
// from several goroutines. It drops a table that it loses.
type Store struct {
	mutex  sync.Mutex
	tables map[slot]*Table
	// aliases holds where each alias was last given. Another table may be there by now.
	aliases map[Key]slot
}

// slot is a place for one table: a name may have a temporary one and a lasting one.
type slot struct {
	name      Key
	temporary bool
}

func slotOf(t *Table) slot { return slot{t.Name.Key(), t.Temporary} }

// Find returns the table that a name stands for, or nil.
func (s *Store) Find(name Identifier) *Table {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := name.Key()
	if t := s.tables[slot{key, true}]; t != nil {
		return t
	}
	if t := s.tables[slot{key, false}]; t != nil {
		return t
	}
	if t := s.tables[s.aliases[key]]; t != nil && t.Alias != nil {
		return t
	}
	return nil
}

// Lookup implements Catalog.
func (s *Store) Lookup(_ context.Context, name Identifier) (*Table, error) { return s.Find(name), nil }

// Tables lists every table and view, hidden or not, ordered by name.
func (s *Store) Tables() []*Table {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Values(s.tables), func(a, b *Table) int { return slices.CompareFunc(a.Name, b.Name, strings.Compare) })
}

// Names implements Catalog.
func (s *Store) Names() (names []Identifier) {
	for _, t := range s.Tables() {
		names = append(names, t.Name)
	}
	return slices.CompactFunc(names, slices.Equal)
}

// holds reports whether a name is taken among the temporary tables, or among the lasting ones.
func (s *Store) holds(name Identifier, temporary bool) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.tables[slot{name.Key(), temporary}] != nil
}

// Put adds t, in place of any table with its name and lifetime.
func (s *Store) Put(t *Table) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.set(slotOf(t), t)
}

// add is Put, but reports false and changes nothing if the name is taken.
func (s *Store) add(t *Table) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	free := s.tables[slotOf(t)] == nil
	if free {
		s.set(slotOf(t), t)
	}
	return free
}

// Remove drops t, unless another has taken its place.
func (s *Store) Remove(t *Table) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.tables[slotOf(t)] == t {
		s.set(slotOf(t), nil)
	}
}

// set drops what is at a place, and puts t there unless it is nil.
func (s *Store) set(at slot, t *Table) {
	if old := s.tables[at]; old != nil {
		delete(s.tables, at)
		old.Drop()
	}
	if t != nil {
		if s.tables == nil {
			s.tables, s.aliases = map[slot]*Table{}, map[Key]slot{}
		}
		s.tables[at] = t
		if t.Alias != nil {
			s.aliases[t.Alias.Key()] = at
		}
	}
}
