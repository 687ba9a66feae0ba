package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
)

// TemporaryFunctions holds a session's functions, by names in which letter case never counts. As in Spark, a scalar
// function and a table function may share a name. The zero value is empty, and is safe for concurrent use.
type TemporaryFunctions struct {
	mutex  sync.Mutex
	byName map[functionKey]*Function
}

type functionKey struct {
	name       string
	yieldsRows bool
}

// Find returns the function of a name and a kind, or nil.
func (t *TemporaryFunctions) Find(name string, yieldsRows bool) *Function {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.byName[functionKey{strings.ToLower(name), yieldsRows}]
}

// Named returns the function of a name, or the scalar one of two, or nil.
func (t *TemporaryFunctions) Named(name string) *Function {
	return cmp.Or(t.Find(name, false), t.Find(name, true))
}

// Put adds f, unless allow returns an error for the function that it would replace.
func (t *TemporaryFunctions) Put(f *Function, allow func(old *Function) error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	key := functionKey{strings.ToLower(f.Name.Last()), f.YieldsRows()}
	if old := t.byName[key]; old != nil {
		if err := allow(old); err != nil {
			return err
		}
	}
	if t.byName == nil {
		t.byName = map[functionKey]*Function{}
	}
	t.byName[key] = f
	return nil
}

// Remove drops the function of a name, or the scalar one of two, and reports whether there was any.
func (t *TemporaryFunctions) Remove(name string) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, yieldsRows := range [...]bool{false, true} {
		if key := (functionKey{strings.ToLower(name), yieldsRows}); t.byName[key] != nil {
			delete(t.byName, key)
			return true
		}
	}
	return false
}

// CopyFrom replaces all the functions with another set's.
func (t *TemporaryFunctions) CopyFrom(other *TemporaryFunctions) {
	other.mutex.Lock()
	copied := maps.Clone(other.byName)
	other.mutex.Unlock()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.byName = copied
}

// Names lists the names in order, in lower case.
func (t *TemporaryFunctions) Names() (names []string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for key := range t.byName {
		names = append(names, key.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
