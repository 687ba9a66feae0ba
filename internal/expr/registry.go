package expr

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Entry is a function of any kind as SQL knows it. Its names are in lower case.
type Entry struct {
	Name    string
	Aliases []string
	// Usage shows a call, and Summary says what it yields. Without a Usage the function is hidden: only others apply it.
	Usage, Summary string
	Definition     logical.Definition
	// Parameters is nil unless a call may name its arguments.
	Parameters []NamedParameter
	// Function is what a call holds. It is nil for a function that yields rows, as a call of that becomes a plan.
	Function *logical.Function
}

// NamedParameter has Spark's name for a parameter, and its default as SQL if it has one.
type NamedParameter struct{ Name, Default string }

// Family is some functions that the reference lists under one title. Without a title it leaves them out.
type Family struct {
	Title   string
	Entries []*Entry
}

// Registry finds scalar, aggregate, window and table functions by name. The built-in one never changes, and each
// session extends it with one of its own. It is safe for concurrent use.
type Registry struct {
	parent *Registry
	// load lists the families when the first name is asked for, so that a statement without calls pays nothing.
	load   func() []Family
	loaded sync.Once

	mu     sync.RWMutex
	byName map[string]*Entry
	hidden map[string]*Entry
	byOp   map[logical.Op]*logical.Function
}

// NewRegistry returns a registry of the families that load lists.
func NewRegistry(load func() []Family) *Registry { return &Registry{load: load} }

// Extend returns an empty registry that falls back on r.
func (r *Registry) Extend() *Registry { return &Registry{parent: r} }

// Define adds a function to a registry that Extend returned. For a call that is written with one of its names it hides
// any other. Operators, and functions that are spelled with others, keep to the built-in ones.
func (r *Registry) Define(entry *Entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byName == nil {
		r.byName = map[string]*Entry{}
	}
	r.add(entry)
}

// Hidden returns the entry that a registry which Extend returned has under a key, and makes it the first time. No call can name it.
func (r *Registry) Hidden(key string, entry func() *Entry) *Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hidden == nil {
		r.hidden = map[string]*Entry{}
	}
	if r.hidden[key] == nil {
		r.hidden[key] = entry()
	}
	return r.hidden[key]
}

func (r *Registry) add(entry *Entry) {
	r.byName[entry.Name] = entry
	for _, alias := range entry.Aliases {
		r.byName[alias] = entry
	}
}

// builtin returns the registry that all the others extend, loaded.
func (r *Registry) builtin() *Registry {
	if r.parent != nil {
		return r.parent.builtin()
	}
	r.loaded.Do(func() {
		r.byName, r.byOp = make(map[string]*Entry, 512), map[logical.Op]*logical.Function{}
		for _, family := range r.load() {
			for _, entry := range family.Entries {
				r.add(entry)
				if f := entry.Function; f != nil && f.Op != logical.NoOp {
					r.byOp[f.Op] = f
				}
			}
		}
	})
	return r
}

// find is Lookup for a name in lower case, which may be that of a hidden function.
func (r *Registry) find(name string) *Entry {
	if r.parent == nil {
		return r.builtin().byName[name]
	}
	r.mu.RLock()
	entry := r.byName[name]
	r.mu.RUnlock()
	if entry == nil {
		return r.parent.find(name)
	}
	return entry
}

// Lookup finds a function by its name or an alias, in any letter case. It returns nil if there is none.
func (r *Registry) Lookup(name string) *Entry {
	if entry := r.find(strings.ToLower(name)); entry != nil && entry.Usage != "" {
		return entry
	}
	return nil
}

// Definition is Lookup for a function that has a definition of type D.
func Definition[D logical.Definition](r *Registry, name string) (definition D) {
	if entry := r.Lookup(name); entry != nil {
		definition, _ = entry.Definition.(D)
	}
	return definition
}

// Scalar is Lookup for a scalar function.
func (r *Registry) Scalar(name string) *Scalar { return Definition[*Scalar](r, name) }

// Function returns the built-in function that has an Op.
func (r *Registry) Function(op logical.Op) *logical.Function { return r.builtin().byOp[op] }

// Callable lists the names of the functions that a select list may call.
func (r *Registry) Callable() []string {
	return r.Names(logical.ScalarFunction, logical.AggregateFunction, logical.WindowFunction, logical.GeneratorFunction)
}

// Names lists what Lookup finds of each kind in turn, in order.
func (r *Registry) Names(kinds ...logical.FunctionKind) []string {
	names := slices.Collect(maps.Keys(r.builtin().byName))
	for own := r; own.parent != nil; own = own.parent {
		own.mu.RLock()
		names = slices.AppendSeq(names, maps.Keys(own.byName))
		own.mu.RUnlock()
	}
	slices.Sort(names)
	byKind := map[logical.FunctionKind][]string{}
	for _, name := range slices.Compact(names) {
		if entry := r.Lookup(name); entry != nil {
			byKind[entry.Definition.Kind()] = append(byKind[entry.Definition.Kind()], name)
		}
	}
	var listed []string
	for _, kind := range kinds {
		listed = append(listed, byKind[kind]...)
	}
	return listed
}
