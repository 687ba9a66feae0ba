// Package logical holds resolved, typed query plans. Plans and expressions never change once built:
// a rewrite copies the nodes on its path.
package logical

import (
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Expr is a scalar expression: *Column, *Outer, *Literal, *Call or *Subquery, or a *Lambda in a call.
type Expr interface {
	DataType() types.Type
}

// Column is a value that one node defines and nodes above it use. Its address is its identity,
// and a plan defines each column once: two uses of a table have different columns.
// Whether it can be NULL depends on the joins below the place of use, so it is not kept here.
type Column struct {
	ID        int64 // ascending in order of creation, for stable sorting and hashing
	Name      string
	Qualifier string // the table or alias, only for display
	Type      types.Type
	// Declared is the type with its lengths, if the column is a table's CHAR or VARCHAR, or holds one, under any name.
	Declared *types.Type
	// Metadata, if there is any, takes the place of what the column would have from its expression.
	Metadata types.Metadata
	// Strength is set for the result of an aggregate or window function.
	Strength Strength
}

var lastColumnID atomic.Int64

// NewColumn returns a column that is distinct from all others.
func NewColumn(name string, t types.Type) *Column {
	return &Column{ID: lastColumnID.Add(1), Name: name, Type: t}
}

// NewAlias returns a new column that holds e.
func NewAlias(name string, e Expr) *Column {
	alias := NewColumn(name, e.DataType())
	alias.Declared = DeclaredType(e)
	return alias
}

// DeclaredType returns Declared if e is a column, and otherwise nil.
func DeclaredType(e Expr) *types.Type {
	switch e := e.(type) {
	case *Column:
		return e.Declared
	case *Outer:
		return e.Column.Declared
	}
	return nil
}

// Fresh returns a new column like c.
func (c *Column) Fresh() *Column {
	fresh := NewColumn(c.Name, c.Type)
	fresh.Qualifier, fresh.Declared, fresh.Metadata = c.Qualifier, c.Declared, c.Metadata
	return fresh
}

// Outer is a use, inside a subquery or the right side of a lateral join, of a column of an enclosing query.
type Outer struct{ Column *Column }

// Literal is a constant.
type Literal struct {
	Type     types.Type
	Value    types.Value
	Strength Strength
}

// Call applies a scalar function. Implicit casts are explicit in Args.
type Call struct {
	*Function
	Args []Expr
	Type types.Type
	Pos  diag.Pos
	Mode Mode
	// Strength, like that of a column or a literal, matters only while a statement is bound.
	Strength Strength
	// Assumed, if set, may be NULL in places where the function's rule says that the call is not: see Loosened.
	Assumed *types.Field
}

// SubqueryKind says what a subquery yields.
type SubqueryKind uint8

// The kinds of subquery. NOT EXISTS and NOT IN are a Not around one.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	InSubquery
)

// Subquery is a query inside an expression. Only uncorrelated scalar ones are left after optimisation.
type Subquery struct {
	Kind SubqueryKind
	Plan Node
	// Values is the left side of IN: one for each column of Plan, with the same type.
	Values []Expr
	// Parameters are the outer columns of a subquery from the body of a SQL function, and Arguments their values
	// in the enclosing query. Both are gone once the plan is decorrelated.
	Parameters []*Column
	Arguments  []Expr
	// Conditions holds the correlated predicates once they are pulled out of Plan,
	// over plain columns of both Plan and the enclosing query.
	Conditions []Expr
	// Domain holds values of the enclosing query whose distinct combinations Plan reads,
	// where a correlation could not be pulled out.
	Domain []Expr
	// Default is the constant that a correlated scalar subquery yields for a row with no match, or nil for NULL.
	Default Expr
	// ManyRows says that a correlated scalar subquery may have several rows, which its join must refuse.
	ManyRows bool
	// Hint is the hint on Plan, once it is lifted out for the join that the subquery will become.
	Hint []JoinHint
	// Notes are for that join too.
	Notes []string
	Pos   diag.Pos
}

// DataType implements Expr.
func (c *Column) DataType() types.Type { return c.Type }

// DataType implements Expr.
func (o *Outer) DataType() types.Type { return o.Column.Type }

// DataType implements Expr.
func (l *Literal) DataType() types.Type { return l.Type }

// DataType implements Expr.
func (c *Call) DataType() types.Type { return c.Type }

// DataType implements Expr. A scalar subquery yields its plan's first column.
func (s *Subquery) DataType() types.Type {
	if s.Kind == ScalarSubquery {
		return s.Plan.Output()[0].Type
	}
	return types.Bool
}

// Bool returns the literal TRUE or FALSE.
func Bool(b bool) *Literal { return &Literal{Type: types.Bool, Value: types.BoolValue(b)} }

// Int returns a literal of a type that is stored as an integer.
func Int(t types.Type, n int64) *Literal { return &Literal{Type: t, Value: types.IntValue(n)} }

// Null returns the NULL of a type.
func Null(t types.Type) *Literal { return &Literal{Type: t, Value: types.NullValue} }

// Test returns a call of a boolean primitive on arguments that need no casts.
func Test(op Op, args ...Expr) *Call {
	return &Call{Function: op.Function(), Args: args, Type: types.Bool}
}

// AsCall returns e if it is a call of op.
func AsCall(e Expr, op Op) (*Call, bool) {
	call, ok := e.(*Call)
	return call, ok && call.Op == op
}

// Conjuncts splits e at its ANDs. A nil e has none.
func Conjuncts(e Expr) []Expr { return split(nil, e, And) }

// Disjuncts splits e at its ORs.
func Disjuncts(e Expr) []Expr { return split(nil, e, Or) }

func split(parts []Expr, e Expr, op Op) []Expr {
	if call, ok := AsCall(e, op); ok {
		return split(split(parts, call.Args[0], op), call.Args[1], op)
	}
	if e == nil {
		return parts
	}
	return append(parts, e)
}

// AllOf joins the parts that are not nil with AND. It returns nil for none.
func AllOf(parts ...Expr) Expr { return combine(And, parts) }

// AnyOf joins the parts that are not nil with OR. It returns nil for none.
func AnyOf(parts ...Expr) Expr { return combine(Or, parts) }

func combine(op Op, parts []Expr) Expr {
	var whole Expr
	for _, part := range parts {
		if whole == nil {
			whole = part
		} else if part != nil {
			whole = Test(op, whole, part)
		}
	}
	return whole
}
