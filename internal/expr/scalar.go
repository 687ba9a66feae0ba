// Package expr holds the registry of functions, and all that scalar functions have in common: checking a call,
// casts, and computing expressions on batches. The functions themselves are in a package for each family.
//
// Registry.Resolve turns a name and arguments into a typed expression, and Compile turns that into code.
package expr

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Scalar defines a scalar function or an operator.
type Scalar struct {
	// Usage shows a call. Its first word is the function's name, unless Name or a primitive Op gives that.
	// A function without one is hidden.
	Usage, Summary string
	Name           string
	Aliases        string // separated by spaces
	// Parameters is nil unless a call may name its arguments.
	Parameters []NamedParameter
	// Op is set if rewrites look into the function. A primitive has its traits and its code already.
	Op logical.Op

	// Resolve may be nil for a hidden function, whose calls others make with CallOf.
	Resolve Resolver
	// Lambda returns the types that are offered to a lambda that follows arguments of the given types,
	// and how many of them it must take. It returns none where no lambda belongs.
	Lambda func(rules coerce.Rules, before []types.Type) (offered []types.Type, least int)
	// Compares lists the arguments, of so many, that are compared with each other, if Spark pads a CHAR among them.
	Compares func(count int) []int

	// Traits, Fails and Nulls are those of logical.Function.
	Traits logical.Traits
	Fails  func(*logical.Call) bool
	Nulls  logical.NullRule

	// A function has a kernel or a condition, unless it always resolves into others.
	Kernel    Builder
	Condition func(*Site) Condition
	// Evaluation is set if Spark does not compute the arguments as InTurn says.
	Evaluation func(*logical.Call) Evaluation
	// Infix is set for an operator that is written between its operands.
	Infix Precedence

	function *logical.Function
}

// Kind implements logical.Definition.
func (*Scalar) Kind() logical.FunctionKind { return logical.ScalarFunction }

// Entry makes the function that s defines. Each one that it makes is distinct.
func (s Scalar) Entry() *Entry {
	if s.Op.IsPrimitive() {
		s.function = s.Op.Function()
	} else {
		if s.Name == "" {
			s.Name, _, _ = strings.Cut(s.Usage, "(")
		}
		s.function = &logical.Function{Name: s.Name, Op: s.Op, Traits: s.Traits, Fails: s.Fails, Nulls: s.Nulls, Definition: &s}
	}
	return &Entry{
		Name: s.function.Name, Aliases: strings.Fields(s.Aliases), Usage: s.Usage, Summary: s.Summary,
		Parameters: s.Parameters, Definition: &s, Function: s.function,
	}
}

// Function is Entry for a function that needs no name, as only Go code calls it.
func (s Scalar) Function() *logical.Function { return s.Entry().Function }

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
