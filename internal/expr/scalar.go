// Package expr holds the registry of functions, and all that scalar functions have in common: checking a call,
// casts, and computing expressions on batches. The functions themselves are in a package for each family.
//
// Registry.Resolve turns a name and arguments into a typed expression, and Compile turns that into code.
package expr

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Scalar defines a scalar function or an operator.
type Scalar struct {
	// usage shows a call. Its first word is the function's name, unless name or a primitive op gives that.
	// A function without one is hidden.
	usage, summary string
	name           string
	aliases        string // separated by spaces
	// op is set if rewrites look into the function. A primitive has its traits and its code already.
	op logical.Op

	resolve resolver
	// Lambda returns the types that are offered to a lambda that follows arguments of the given types,
	// and how many of them it must take. It returns none where no lambda belongs.
	Lambda func(before []types.Type) (offered []types.Type, least int)
	// Compares lists the arguments, of so many, that are compared with each other, if Spark pads a CHAR among them.
	Compares func(count int) []int

	// traits, fails and addsNulls are those of logical.Function.
	traits    logical.Traits
	fails     func(*logical.Call) bool
	addsNulls func(call *logical.Call, ansi bool) bool

	// A function has a kernel or a condition, unless it always resolves into others.
	kernel    builder
	condition func(*site) condition
	// evaluation is set if Spark does not compute the arguments as inTurn says.
	evaluation func(*logical.Call) evaluation
	// infix is set for an operator that is written between its operands.
	infix precedence

	function *logical.Function
}

// Kind implements logical.Definition.
func (*Scalar) Kind() logical.FunctionKind { return logical.ScalarFunction }

// Entry makes the function that s defines. Each one that it makes is distinct.
func (s Scalar) Entry() *Entry {
	if s.op.IsPrimitive() {
		s.function = s.op.Function()
	} else {
		if s.name == "" {
			s.name, _, _ = strings.Cut(s.usage, "(")
		}
		s.function = &logical.Function{Name: s.name, Op: s.op, Traits: s.traits, Fails: s.fails, AddsNulls: s.addsNulls, Definition: &s}
	}
	return &Entry{Name: s.function.Name, Aliases: strings.Fields(s.aliases), Usage: s.usage, Summary: s.summary, Definition: &s}
}

// Function is Entry for a function that needs no name, as only Go code calls it.
func (s Scalar) Function() *logical.Function { return s.Entry().Definition.(*Scalar).function }

// Scalars makes a family of scalar functions.
func Scalars(title string, lists ...[]Scalar) Family {
	family := Family{Title: title}
	for _, list := range lists {
		for _, s := range list {
			family.Entries = append(family.Entries, s.Entry())
		}
	}
	return family
}

// scalarOf returns the definition of a call's function, or nil if the compiler computes that itself.
func scalarOf(call *logical.Call) *Scalar {
	f, _ := call.Definition.(*Scalar)
	return f
}
