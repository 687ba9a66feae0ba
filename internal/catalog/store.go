package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Store is the Catalog of a session's temporary views and given tables. The zero value is empty, and its methods
// may be called from several goroutines. It drops a table that it loses.
type Store struct {
	mutex  sync.Mutex
	tables map[slot]*Table
	// aliases holds where each alias was last given. Another table may be there by now.
	aliases map[Key]slot
}

// slot is the place of a name as it is spelled. A given table's is that of its name in lower case.
type slot string

func slotOf(t *Table) slot {
	if t.Given {
		return slot(t.Name.Key())
	}
	return slot(t.Name.String())
}

// Find returns the table that a name stands for, or nil.
func (s *Store) Find(name Identifier, from Viewpoint) *Table {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if t := s.find(from.Fold(name...)); t != nil && (t.Given || !from.Lasting) {
		return t
	}
	if t := s.tables[s.aliases[name.Key()]]; t != nil && t.Alias != nil {
		return t
	}
	return s.given(from.Qualify(name))
}

func (s *Store) find(folded Identifier) *Table {
	if t := s.tables[slot(folded.String())]; t != nil {
		return t
	}
	return s.given(folded)
}

func (s *Store) given(name Identifier) *Table {
	if t := s.tables[slot(name.Key())]; t != nil && t.Given {
		return t
	}
	return nil
}

// Lookup implements Catalog.
func (s *Store) Lookup(_ context.Context, name Identifier, from Viewpoint) (*Table, error) {
	return s.Find(name, from), nil
}

// Tables lists every table and view, ordered by name.
func (s *Store) Tables() []*Table {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Values(s.tables), func(a, b *Table) int { return slices.CompareFunc(a.Name, b.Name, strings.Compare) })
}

// TablesIn lists those whose names put them in a database: given tables, or the global temporary views.
func (s *Store) TablesIn(database string) []*Table {
	return slices.DeleteFunc(s.Tables(), func(t *Table) bool { return len(t.Name) != 2 || !strings.EqualFold(t.Name[0], database) })
}

// Names implements Catalog.
func (s *Store) Names(context.Context, Viewpoint) (names []Identifier) {
	for _, t := range s.Tables() {
		names = append(names, t.Name)
	}
	return names
}

// Databases lists, in lower case and in order, those that the names of given tables mention.
func (s *Store) Databases() (names []string) {
	for _, t := range s.Tables() {
		if t.Given && len(t.Name) == 2 {
			names = append(names, strings.ToLower(t.Name[0]))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Put adds t, in place of any table with its name.
func (s *Store) Put(t *Table) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if old := s.find(t.Name); old != nil {
		s.set(slotOf(old), nil)
	}
	s.set(slotOf(t), t)
}

// Add is Put, but reports false and changes nothing if the name is taken.
func (s *Store) Add(t *Table) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	free := s.find(t.Name) == nil
	if free {
		s.set(slotOf(t), t)
	}
	return free
}

// Rename gives t another name, and reports false and changes nothing if that is taken.
func (s *Store) Rename(t *Table, name Identifier) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	free := s.find(name) == nil
	if free && s.tables[slotOf(t)] == t {
		renamed := *t
		renamed.Name = name
		delete(s.tables, slotOf(t))
		s.set(slotOf(&renamed), &renamed)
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

// InDefault is the Catalog in which the store's given tables of one part are those of the default database.
func (s *Store) InDefault() Catalog { return inDefault{s} }

type inDefault struct{ store *Store }

func (d inDefault) Lookup(_ context.Context, name Identifier, from Viewpoint) (*Table, error) {
	if name = from.Qualify(name); name == nil || name[0] != DefaultDatabase {
		return nil, nil
	}
	d.store.mutex.Lock()
	defer d.store.mutex.Unlock()
	return d.store.given(name[1:]), nil
}

func (inDefault) Names(context.Context, Viewpoint) []Identifier { return nil }
