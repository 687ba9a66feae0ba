// Package aggregates holds the aggregate and window functions: how a call of each is checked, and how it is computed
// for many groups or rows at once. The executor finds the groups and the frames.
package aggregates

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Function defines an aggregate or a window function.
type Function struct {
	// Usage shows a call, and its first word is the function's name. Summary says what it yields.
	Usage, Summary string
	Aliases        string // separated by spaces
	// Op, Traits and Nulls are those of logical.Function. NeverNull follows from Empty and Rank, and otherwise MayBeNull.
	Op     logical.Op
	Traits logical.Traits
	Nulls  logical.NullRule

	// Parameters is nil unless a call may name its arguments.
	Parameters []expr.NamedParameter

	Least, Most                        int // the number of arguments
	TakesIgnoreNulls, TakesWithinGroup bool
	// Compares says that it tells equal values from others, which cannot be done for variants.
	Compares bool
	// Check casts the arguments, and returns the type of the result.
	Check func(*Request) types.Type

	// Reduce makes it an aggregate function. Without it a call needs OVER and ORDER BY, and one of the next two.
	Reduce func(Call) *Reducer
	// Empty gives the result of an aggregate function over no rows, unless that is NULL.
	Empty func(logical.AggregateCall) types.Value
	// Rank returns a ranker for one worker.
	Rank func(logical.WindowCall) Ranker
	// Pick is for a function that yields the value of one row. Over a window it comes before Reduce.
	Pick func(logical.WindowCall) Pick
	// FixedFrame allows no frame but ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW. It follows from Rank.
	FixedFrame bool
	// WholePartition allows its window no ORDER BY, and no frame but that of all the rows.
	WholePartition func(logical.AggregateCall) bool

	function *logical.Function
}

// Kind implements logical.Definition.
func (f *Function) Kind() logical.FunctionKind {
	if f.Reduce == nil {
		return logical.WindowFunction
	}
	return logical.AggregateFunction
}

// Entry makes the function that f defines. Each one that it makes is distinct.
func (f Function) Entry() *expr.Entry {
	if f.Empty != nil || f.Rank != nil {
		f.Traits |= logical.NeverNull
	} else {
		f.Traits |= logical.MayBeNull
	}
	f.FixedFrame = f.FixedFrame || f.Rank != nil
	name, _, _ := strings.Cut(f.Usage, "(")
	f.function = &logical.Function{Name: name, Op: f.Op, Traits: f.Traits, Nulls: f.Nulls, Definition: &f}
	return &expr.Entry{Name: name, Aliases: strings.Fields(f.Aliases), Usage: f.Usage, Summary: f.Summary, Parameters: f.Parameters, Definition: &f, Function: f.function}
}

func family(title string, functions []Function) expr.Family {
	entries := make([]*expr.Entry, len(functions))
	for i, f := range functions {
		entries[i] = f.Entry()
	}
	return expr.Family{Title: title, Entries: entries}
}

// Of returns the definition of the function that an aggregate or a window call holds.
func Of(f *logical.Function) *Function { return f.Definition.(*Function) }

// EmptyResult returns what an aggregate function yields over no rows.
func EmptyResult(call logical.AggregateCall) types.Value {
	if empty := Of(call.Function).Empty; empty != nil {
		return empty(call)
	}
	return types.NullValue
}

// always is for a fact about a function that is the same for each call.
func always[T any](fact T) func(logical.AggregateCall) T {
	return func(logical.AggregateCall) T { return fact }
}

// Written is a call as it was written, with its arguments bound. count(*) has no arguments.
type Written struct {
	Args        []logical.Expr
	Distinct    bool
	IgnoreNulls bool
	WithinGroup []logical.SortKey
	Filter      logical.Expr
	Mode        logical.Mode
}

// Folder evaluates an expression that needs no row. It returns nil, and no error, for any other.
type Folder func(logical.Expr) (*logical.Literal, error)

// Resolve checks a call and returns it with casts in place, options folded to literals,
// and a new Column of the result's type that is named after the function.
func (f *Function) Resolve(call Written, fold Folder) (logical.AggregateCall, error) {
	if err := f.checkForm(call); err != nil {
		return logical.AggregateCall{}, err
	}
	call.Args = slices.Clone(call.Args)
	r := Request{Written: call, name: f.function.Name, fold: fold}
	result := f.Check(&r)
	if r.Distinct || f.Compares {
		r.refuseVariants()
	}
	if r.err != nil {
		return logical.AggregateCall{}, r.err
	}
	return logical.AggregateCall{
		Function: f.function, Column: logical.NewColumn(r.name, result), Args: r.Args,
		Distinct: r.Distinct, IgnoreNulls: r.IgnoreNulls, Filter: r.Filter, Mode: r.Mode,
	}, nil
}

func (f *Function) checkForm(call Written) error {
	unsupported := func(syntax string) error {
		return diag.FunctionWithUnsupportedSyntax.With(f.function.Name, syntax).Errorf("%s does not support %s", f.function.Name, syntax)
	}
	switch n := len(call.Args); {
	case n < f.Least || n > f.Most:
		return diag.WrongNumArgs.With(f.function.Name, expr.ExpectedCounts(f.Least, f.Most), n).Errorf("wrong number of arguments (%d) for %s", n, f.Usage)
	case call.IgnoreNulls && !f.TakesIgnoreNulls:
		return unsupported("IGNORE NULLS")
	case call.WithinGroup != nil && !f.TakesWithinGroup:
		return unsupported("WITHIN GROUP")
	case call.Distinct && f.Reduce == nil:
		return unsupported("DISTINCT")
	case call.Filter != nil && f.Reduce == nil:
		return unsupported("FILTER")
	}
	return nil
}
