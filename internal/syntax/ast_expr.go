package syntax

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Expr is *Name or one of the expression types in this file.
type Expr interface {
	Pos() diag.Pos
	expr()
}

// LiteralKind says how a Literal's text is read.
type LiteralKind uint8

// The kinds of Literal.
const (
	NullLiteral LiteralKind = iota
	// BoolLiteral has the text "true" or "false".
	BoolLiteral
	// NumberLiteral keeps its sign, exponent and suffix, in upper case.
	NumberLiteral
	// StringLiteral has its escapes resolved.
	StringLiteral
	// BinaryLiteral has the bytes themselves.
	BinaryLiteral
	DateLiteral
	TimestampLiteral
	TimestampLTZLiteral
	TimestampNTZLiteral
	TimeLiteral
)

// Literal is a constant.
type Literal struct {
	Place
	Kind LiteralKind
	Text string
}

// Interval is an interval literal, already reduced to a count of months or of
// microseconds. One of types.Calendar has Months and Days beside its microseconds.
type Interval struct {
	Place
	Value        int64
	Months, Days int64
	Type         types.Type
}

// Param is :name, or the Index'th ? (from 0) when Name is empty.
type Param struct {
	Place
	Name  string
	Index int
}

// Star is *, qualifier.* or * EXCEPT (...).
type Star struct {
	Place
	Qualifier []string
	Except    []*Name
	// Pattern, if set, is a regular expression that was written in place of the *.
	Pattern string
	// Of, if set, is the node whose columns these are, in place of a Qualifier or a Pattern.
	Of PlanID
}

// Unary has the operator "-", "+", "~" or "not".
type Unary struct {
	Place
	Op      string
	Operand Expr
}

// Binary is positioned at its operator, which is in lower case. The spellings
// == and <> arrive as = and !=, and IS NOT DISTINCT FROM as <=>.
type Binary struct {
	Place
	Op          string
	Left, Right Expr
}

// Is is operand IS [NOT] what, where What is "null", "true" or "false".
type Is struct {
	Place
	Operand Expr
	Not     bool
	What    string
}

// Between is operand BETWEEN low AND high. Like the other predicates, its
// negation is a Unary around it.
type Between struct {
	Place
	Operand, Low, High Expr
}

// InList is operand IN (list).
type InList struct {
	Place
	Operand Expr
	List    []Expr
}

// InQuery is operand IN (query).
type InQuery struct {
	Place
	Operand Expr
	Query   *Query
}

// Exists is EXISTS (query).
type Exists struct {
	Place
	Query *Query
}

// Subquery is a scalar subquery.
type Subquery struct {
	Place
	Query *Query
}

// Like matches one pattern, or ANY or ALL of several.
type Like struct {
	Place
	// Op is "like", "ilike" or "rlike".
	Op       string
	Operand  Expr
	Patterns []Expr
	All      bool
	// Not negates each match, before ANY or ALL combines them.
	Not bool
	// Escape is nil without an ESCAPE clause.
	Escape *Literal
}

// Case is CASE [operand] WHEN ... THEN ... [ELSE ...] END.
type Case struct {
	Place
	Operand  Expr
	Branches []When
	Else     Expr
}

// When is one branch of a Case.
type When struct{ Condition, Result Expr }

// Cast is CAST, TRY_CAST or ::.
type Cast struct {
	Place
	Operand Expr
	Type    types.Type
	Try     bool
}

// Field is operand.name where the operand is not a name itself.
type Field struct {
	Place
	Operand Expr
	Name    string
}

// Index is operand[index].
type Index struct {
	Place
	Operand, Index Expr
}

// Row is (a, b AS name) or STRUCT(...).
type Row struct {
	Place
	Items []SelectItem
}

// Call is a function call. EXTRACT, TRIM and the other forms with keywords
// among their arguments arrive as plain calls.
type Call struct {
	Place
	// Name is in lower case. Qualifier has the database, and the catalog before it, if the call names them.
	Name        string
	Qualifier   []string
	Args        []Expr
	Distinct    bool
	IgnoreNulls bool
	WithinGroup []SortItem
	Filter      Expr
	Over        *Window
}

// Lambda is x -> body or (x, y) -> body.
type Lambda struct {
	Place
	Params []Ident
	Body   Expr
}

// Window is what follows OVER: a Name from the WINDOW clause, or a definition.
type Window struct {
	Place
	Name        string
	PartitionBy []Expr
	OrderBy     []SortItem
	Frame       *Frame
}

// Frame is a ROWS or RANGE clause.
type Frame struct {
	Place
	Range      bool
	Start, End Bound
}

// BoundKind says where one end of a Frame lies.
type BoundKind uint8

// The kinds of Bound, in frame order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Bound is one end of a Frame. Offset is set for Preceding and Following.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

func (*Name) expr()     {}
func (*Literal) expr()  {}
func (*Interval) expr() {}
func (*Param) expr()    {}
func (*Star) expr()     {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*Is) expr()       {}
func (*Between) expr()  {}
func (*InList) expr()   {}
func (*InQuery) expr()  {}
func (*Exists) expr()   {}
func (*Subquery) expr() {}
func (*Like) expr()     {}
func (*Case) expr()     {}
func (*Cast) expr()     {}
func (*Field) expr()    {}
func (*Index) expr()    {}
func (*Row) expr()      {}
func (*Call) expr()     {}
func (*Lambda) expr()   {}
