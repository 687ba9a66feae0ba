// Package opaque stands in for the functions that Tenon does not know, so that advice can check what does not depend on them.
// A call of one is never computed.
package opaque

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Error says that rows depend on the value of an unknown function.
type Error struct{ Function string }

func (e Error) Error() string { return "Tenon cannot run the function " + e.Function }

const (
	traits  = logical.Opaque | logical.TakesNulls | logical.MayBeNull | logical.Safe
	foreign = traits | logical.Foreign
)

// Scalar returns the unknown function of a name. A registry makes each function of this package once.
func Scalar(r *expr.Registry, name string) *logical.Function {
	return scalar(r, "opaque scalar", expr.Scalar{Name: name, Traits: foreign})
}

// OfAnyKind is Scalar for a call that could as well be of an aggregate function or a generator.
func OfAnyKind(r *expr.Registry, name string) *logical.Function {
	return scalar(r, "opaque of any kind", expr.Scalar{Name: name, Traits: foreign | logical.MayChangeRows})
}

// Derived stands for a known function or operator whose operands have no known type, so that its result has none.
func Derived(r *expr.Registry, name string) *logical.Function {
	s := expr.Scalar{Name: name, Traits: traits}
	if known := r.Scalar(name); known != nil {
		s.Infix = known.Infix
	}
	return scalar(r, "opaque derived", s)
}

func scalar(r *expr.Registry, kind string, s expr.Scalar) *logical.Function {
	s.Kernel = func(*expr.Site) expr.Kernel {
		return func(*vector.Vector, []*vector.Vector, int) error { return Error{s.Name} }
	}
	return r.Hidden(kind+" "+s.Name, s.Entry).Function
}

// Aggregate is Scalar for an aggregate or a window function. It has no reducer: a plan must go through Blanked before it runs.
func Aggregate(r *expr.Registry, name string) *logical.Function {
	f := aggregates.Function{Usage: name, Traits: logical.Opaque | logical.Foreign | logical.Safe, Most: math.MaxInt}
	return r.Hidden("opaque aggregate "+name, f.Entry).Function
}

// IsCall reports whether e itself is a call of a function of this package.
func IsCall(e logical.Expr) bool {
	call, ok := e.(*logical.Call)
	return ok && call.Is(logical.Opaque)
}

// In reports whether e holds such a call, outside its subqueries.
func In(e logical.Expr) bool { return logical.ContainsExpr(e, IsCall) }
