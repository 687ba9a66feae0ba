// Package expr holds Spark's operators and scalar functions: their signatures, their casts and the kernels that
// compute them on batches.
//
// Resolve turns a name and arguments into a typed expression, and Compile turns that into code.
package expr

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/logical"
)

// function is one entry of the registry.
type function struct {
	// usage shows a call. Its first word is the function's name, unless name is set.
	usage, summary string
	name, group    string
	aliases        string // separated by spaces
	resolve        resolver
	// A function has one of these, unless it resolves into others or the compiler knows it by name.
	kernel    builder
	condition func(*site) condition
	traits    traits
}

type traits uint16

const (
	takesNulls traits = 1 << iota // a NULL argument does not simply make the result NULL
	mayBeNull                     // the result may be NULL when no argument is
	nullIfLax                     // mayBeNull, but only with ANSI mode off
	neverNull
	safe        // it raises no error
	cheap       // computing it for every row costs about as much as picking some out
	random      // the same arguments may give another result
	trying      // it gives NULL in place of an error
	internal    // SQL cannot call it by name
	readsShared // its first argument may be a shared list
)

func (f *function) is(t traits) bool { return f.traits&t != 0 }

var registry struct {
	once   sync.Once
	all    []*function
	byName map[string]*function
}

func loadRegistry() {
	registry.byName = make(map[string]*function, 400)
	for _, group := range groups() {
		for i := range group.functions {
			f := &group.functions[i]
			if f.group = group.title; f.name == "" {
				f.name, _, _ = strings.Cut(f.usage, "(")
			}
			registry.all = append(registry.all, f)
			registry.byName[f.name] = f
			for alias := range strings.FieldsSeq(f.aliases) {
				registry.byName[alias] = f
			}
		}
	}
}

type group struct {
	title     string
	functions []function
}

func groups() []group {
	return []group{
		{"Logic and comparison", logicFunctions()},
		{"Arithmetic", arithmeticFunctions()},
		{"Conditions", append(conditionalFunctions(), letFunctions()...)},
		{"Casts", append(castFunctions(), declaredFunctions()...)},
		{"Rounding", roundingFunctions()},
		{"Mathematics", mathFunctions()},
		{"Bits", bitFunctions()},
		{"Random values", randomFunctions()},
		{"Hashes", hashFunctions()},
		{"Strings", stringFunctions()},
		{"Parts of strings", substringFunctions()},
		{"Searching strings", searchFunctions()},
		{"Regular expressions", regexFunctions()},
		{"Numbers as text", numberTextFunctions()},
		{"Encodings", encodingFunctions()},
		{"URLs", urlFunctions()},
		{"JSON", jsonFunctions()},
		{"Fields of dates and timestamps", dateFieldFunctions()},
		{"Date arithmetic", dateArithmeticFunctions()},
		{"Dates as text", dateTextFunctions()},
		{"Clocks and zones", clockFunctions()},
		{"Making dates and intervals", makingFunctions()},
		{"Structs and elements", accessFunctions()},
		{"Arrays", arrayFunctions()},
		{"Arrays in order and as sets", arraySetFunctions()},
		{"Maps", append(mapFunctions(), sortMapsFunction())},
		{"Lambdas", lambdaFunctions()},
	}
}

// lookup returns nil for an unknown name.
func lookup(name string) *function {
	registry.once.Do(loadRegistry)
	return registry.byName[name]
}

// Exists reports whether Resolve knows a name.
func Exists(name string) bool {
	f := lookup(strings.ToLower(name))
	return f != nil && !f.is(internal)
}

// Names lists all that Exists is true of, in order.
func Names() []string {
	registry.once.Do(loadRegistry)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(registry.byName)), func(name string) bool { return !Exists(name) })
}

// Info describes a function or an operator.
type Info struct {
	Name           string
	Aliases        []string
	Usage, Summary string
	Group          string
}

// Functions lists the functions and operators, group by group.
func Functions() []Info {
	registry.once.Do(loadRegistry)
	var list []Info
	for _, f := range registry.all {
		if !f.is(internal) {
			list = append(list, Info{f.name, strings.Fields(f.aliases), f.usage, f.summary, f.group})
		}
	}
	return list
}

// hasTrait reports whether e is a call of a function with any of the given traits.
func hasTrait(e logical.Expr, t traits) bool {
	call, ok := e.(*logical.Call)
	if !ok {
		return false
	}
	f := lookup(call.Name)
	return f != nil && f.is(t)
}
