// Package aggfunc holds the signatures of the aggregate and window functions.
package aggfunc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Kind says where a function may be used.
type Kind uint8

// The kinds. All but Aggregate need an OVER clause with an ORDER BY.
const (
	Aggregate Kind = iota // with GROUP BY, or over any frame
	Ranking               // row_number and the like, whose frame is ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
	Offset                // lag and lead, which take no frame
	Framed                // nth_value, over any frame
)

// Function describes one function.
type Function struct {
	Name    string
	Aliases []string
	Kind    Kind
	// Usage is the argument list, and Meaning one sentence, for the function reference.
	Usage, Meaning string

	least, most int // the number of arguments
	resolve     func(r *resolver) types.Type
	traits      trait
}

type trait uint8

const (
	takesIgnoreNulls trait = 1 << iota
	takesWithinGroup
	zeroIfEmpty
	emptyArrayIfEmpty
	// ignoresDuplicates marks a function for which DISTINCT changes nothing.
	ignoresDuplicates
)

// Lookup finds a function by its name or an alias, in any letter case.
func Lookup(name string) (*Function, bool) {
	name = strings.ToLower(name)
	for i := range functions {
		if f := &functions[i]; f.Name == name || slices.Contains(f.Aliases, name) {
			return f, true
		}
	}
	return nil, false
}

// All returns every function. The slice is read-only.
func All() []Function { return functions }

// Names returns every name and alias.
func Names() []string {
	var names []string
	for _, f := range functions {
		names = append(append(names, f.Name), f.Aliases...)
	}
	return names
}

func hasTrait(name string, wanted trait) bool {
	f, ok := Lookup(name)
	return ok && f.traits&wanted != 0
}

// EmptyResult returns what an aggregate function yields over no rows.
func EmptyResult(name string) types.Value {
	switch {
	case hasTrait(name, zeroIfEmpty):
		return types.IntValue(0)
	case hasTrait(name, emptyArrayIfEmpty):
		return types.Value{}
	}
	return types.NullValue
}

// Nullable reports whether Spark takes the function's result to be nullable.
func Nullable(name string) bool {
	f, ok := Lookup(name)
	return !ok || f.Kind != Ranking && f.traits&(zeroIfEmpty|emptyArrayIfEmpty) == 0
}

// IgnoresDuplicates reports whether the function yields the same with and without DISTINCT.
func IgnoresDuplicates(name string) bool { return hasTrait(name, ignoresDuplicates) }

// Call is a use of a function as it was written, with its arguments bound. count(*) has no arguments.
type Call struct {
	Args        []logical.Expr
	Distinct    bool
	IgnoreNulls bool
	WithinGroup []logical.SortKey
	Filter      logical.Expr
	Mode        logical.Mode
}

// Folder evaluates an expression that needs no row. It returns nil, and no error, for any other.
type Folder func(logical.Expr) (*logical.Literal, error)

// Resolve checks a call and returns it under its canonical name, with casts in place, options folded to literals,
// and a new Column of the result's type that is named after the function.
func (f *Function) Resolve(call Call, fold Folder) (logical.AggregateCall, error) {
	if err := f.checkForm(call); err != nil {
		return logical.AggregateCall{}, err
	}
	call.Args = slices.Clone(call.Args)
	r := resolver{Call: call, name: f.Name, fold: fold}
	result := f.resolve(&r)
	if r.err != nil {
		return logical.AggregateCall{}, r.err
	}
	return logical.AggregateCall{
		Column: logical.NewColumn(f.Name, result), Name: f.Name, Args: r.Args,
		Distinct: r.Distinct, IgnoreNulls: r.IgnoreNulls, Filter: r.Filter, Mode: r.Mode,
	}, nil
}

func (f *Function) checkForm(call Call) error {
	unsupported := func(syntax string) error {
		return fmt.Errorf("[INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX] %s does not support %s", f.Name, syntax)
	}
	switch n := len(call.Args); {
	case n < f.least || n > f.most:
		return fmt.Errorf("[WRONG_NUM_ARGS] wrong number of arguments (%d) for %s(%s)", n, f.Name, f.Usage)
	case call.IgnoreNulls && f.traits&takesIgnoreNulls == 0:
		return unsupported("IGNORE NULLS")
	case call.WithinGroup != nil && f.traits&takesWithinGroup == 0:
		return unsupported("WITHIN GROUP")
	case call.Distinct && f.Kind != Aggregate:
		return unsupported("DISTINCT")
	case call.Filter != nil && f.Kind != Aggregate:
		return unsupported("FILTER")
	}
	return nil
}
