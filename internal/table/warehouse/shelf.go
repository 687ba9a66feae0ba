package warehouse

import (
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// kind is a set of names. Tables and views share one.
type kind uint8

const (
	databases kind = iota
	tables
	functions
)

// key names an entry. A database's has no database.
type key struct {
	kind           kind
	database, name string
}

// entry has the one description that its kind calls for. The zero value says that there is none.
type entry struct {
	database *catalog.Database
	table    *catalog.Table
	function *catalog.Function
}

// shelf holds entries.
type shelf interface {
	get(at key) (entry, error)
	// names are in order.
	names(of kind, database string) ([]string, error)
}

// layer is a shelf in memory, which hides the entries of the same keys below it.
type layer struct {
	// below may be nil.
	below   shelf
	entries map[key]entry
}

func newLayer(below shelf) *layer { return &layer{below, map[key]entry{}} }

func (l *layer) get(at key) (entry, error) {
	if found, ok := l.entries[at]; ok || l.below == nil {
		return found, nil
	}
	return l.below.get(at)
}

func (l *layer) names(of kind, database string) (names []string, err error) {
	if l.below != nil {
		if names, err = l.below.names(of, database); err != nil {
			return nil, err
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		_, hidden := l.entries[key{of, database, name}]
		return hidden
	})
	for at, found := range l.entries {
		if at.kind == of && at.database == database && found != (entry{}) {
			names = append(names, at.name)
		}
	}
	slices.Sort(names)
	return names, nil
}

// absorb takes over the entries of a layer that was above this one.
func (l *layer) absorb(above *layer) { maps.Copy(l.entries, above.entries) }
