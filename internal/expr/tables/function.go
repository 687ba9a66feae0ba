// Package tables holds the functions that yield rows. A call of one is expanded into plan nodes when it is bound.
package tables

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Function defines a generator or a table function. It has either Generate or Plan.
type Function struct {
	// Usage shows a call, and its first word is the function's name. Summary says what it yields.
	Usage, Summary string
	// Generate makes it a generator, which turns each row into several.
	Generate func(Call) (Generator, error)
	// OnlyInFrom keeps a generator out of select lists and LATERAL VIEW.
	OnlyInFrom bool
	// Plan returns the rows of a function that can only be in FROM.
	Plan func(Call) (logical.Node, error)
}

// Generator is a call that unnests an array or a map.
type Generator struct {
	Collection   logical.Expr
	WithPosition bool
	Outer        bool // an empty or NULL collection yields one row of NULLs
	Inline       bool // the elements are structs, and each of their fields becomes a column
}

// Call is a call that is being bound. An argument is bound when it is asked for, and an error without
// a position gets that of the call.
type Call interface {
	Name() string
	Settings() *conf.Settings
	// Len returns the number of arguments.
	Len() int
	// Pos returns where argument i is written.
	Pos(i int) diag.Pos
	// Values binds the arguments from the given one on.
	Values(from int) ([]logical.Expr, error)
	// Constant evaluates argument i, which an error refers to as what.
	Constant(i int, what string) (*logical.Literal, error)
	// Apply resolves a call of a built-in scalar function.
	Apply(name string, args ...logical.Expr) (logical.Expr, error)
}

// Kind implements logical.Definition.
func (f *Function) Kind() logical.FunctionKind {
	if f.Generate != nil && !f.OnlyInFrom {
		return logical.GeneratorFunction
	}
	return logical.TableFunction
}

// Entry makes the function that f defines.
func (f Function) Entry() *expr.Entry {
	name, _, _ := strings.Cut(f.Usage, "(")
	return &expr.Entry{Name: name, Usage: f.Usage, Summary: f.Summary, Definition: &f}
}

// Family lists the built-in ones.
func Family() expr.Family {
	generator := func(name string, generate func(Call) (Generator, error), parameters ...expr.NamedParameter) *expr.Entry {
		entry := Function{Usage: name + "(...)", Summary: "A generator, which turns one row into several.", Generate: generate}.Entry()
		entry.Parameters = parameters
		return entry
	}
	collection, input := expr.NamedParameter{Name: "collection"}, expr.NamedParameter{Name: "input"}
	return expr.Family{Entries: []*expr.Entry{
		generator("explode", Generator{}.ofArgument, collection),
		generator("explode_outer", Generator{Outer: true}.ofArgument, collection),
		generator("posexplode", Generator{WithPosition: true}.ofArgument, collection),
		generator("posexplode_outer", Generator{WithPosition: true, Outer: true}.ofArgument, collection),
		generator("inline", Generator{Inline: true}.ofArgument, input),
		generator("inline_outer", Generator{Inline: true, Outer: true}.ofArgument, input),
		generator("stack", stack),
		generator("json_tuple", jsonTuple),
		variantExplode("variant_explode", "A row of pos, key and value for each field or element of a variant.", false),
		variantExplode("variant_explode_outer", "variant_explode, with a row of NULLs if it has none.", true),
		Function{Usage: "range([start, ]end[, step[, partitions]])", Summary: "The numbers from start up to end.", Plan: planRange}.Entry(),
		Function{Usage: "collations()", Summary: "Each collation, with its language and what it tells apart.", Plan: planCollations}.Entry(),
		Function{Usage: "sql_keywords()", Summary: "Each keyword of Spark SQL, and whether it is reserved.", Plan: planKeywords}.Entry(),
	}}
}
