package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

// Query is a body with the clauses that may surround any body.
type Query struct {
	Place
	With []*CTE
	Body Body
	// OrderBy also holds SORT BY and CLUSTER BY: a full sort is one order that they allow.
	OrderBy      []SortItem
	DistributeBy []Expr
	// Limit is nil for LIMIT ALL too.
	Limit, Offset Expr
	LimitAll      bool
	// Text is set for a query in parentheses.
	Text string
}

// CTE is one named query of a WITH clause.
type CTE struct {
	Name      Ident
	Columns   []Ident
	Query     *Query
	Recursive bool
	// MaxLevels is the n of MAX RECURSION LEVEL n, or 0.
	MaxLevels int
}

// SortItem is one key of an ORDER BY, with the default null order filled in.
type SortItem struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Body is *Select, *SetOp, *Values, or a *Query in parentheses.
type Body interface {
	Pos() diag.Pos
	body()
}

// Select is one SELECT clause and those that follow it, up to HAVING and WINDOW.
type Select struct {
	Place
	// Keyword is the word SELECT; a hint goes after it. It is empty where the
	// clause is implied, as in TABLE t.
	Keyword  Span
	Hints    []HintComment
	Distinct bool
	Items    []SelectItem
	// From is nil without a FROM clause.
	From    Relation
	Where   Expr
	GroupBy *GroupBy
	Having  Expr
	Windows []NamedWindow
}

// HintComment is one /*+ ... */ with the hints in it.
type HintComment struct {
	Span  Span
	Hints []Hint
}

// Hint is NAME or NAME(arguments).
type Hint struct {
	Place
	Span Span
	// Name is in upper case.
	Name string
	Args []HintArg
}

// HintArg is one argument of a hint and the text it covers.
type HintArg struct {
	Span Span
	Expr Expr
}

// SelectItem is an expression and its aliases: none, one, or several for a
// generator.
type SelectItem struct {
	Expr    Expr
	Aliases []Ident
}

// GroupBy is a GROUP BY clause. WITH ROLLUP and WITH CUBE arrive as one element.
type GroupBy struct {
	Place
	Elements []GroupElement
}

// GroupKind says what a GroupElement is.
type GroupKind uint8

// The kinds of GroupElement.
const (
	// GroupList is one expression, or a parenthesised list inside another kind.
	GroupList GroupKind = iota
	GroupRollup
	GroupCube
	GroupSets
)

// GroupElement has Exprs when it is a GroupList, and Children otherwise.
type GroupElement struct {
	Kind     GroupKind
	Exprs    []Expr
	Children []GroupElement
	// Keys is the a, b of GROUP BY a, b GROUPING SETS (...).
	Keys []Expr
}

// NamedWindow is one definition in a WINDOW clause.
type NamedWindow struct {
	Name   Ident
	Window *Window
}

// SetOpKind is UNION, INTERSECT or EXCEPT.
type SetOpKind string

// The set operations.
const (
	Union     SetOpKind = "UNION"
	Intersect SetOpKind = "INTERSECT"
	Except    SetOpKind = "EXCEPT"
)

// SetOp combines the rows of two bodies.
type SetOp struct {
	Place
	Kind        SetOpKind
	All         bool
	Left, Right Body
}

// Alias is the [AS] name [(columns)] after a relation. Name is empty without one.
type Alias struct {
	Ident
	Columns []Ident
}

// Values is an inline table. It is both a Body and a Relation.
type Values struct {
	Place
	Rows  [][]Expr
	Alias Alias
}

// Relation is a part of a FROM clause: *Values or one of the types below.
type Relation interface {
	Pos() diag.Pos
	relation()
}

// Table names a table, a view, a WITH query, or files as format.`path`.
type Table struct {
	Place
	Name  *Name
	Alias Alias
}

// Derived is a subquery in FROM.
type Derived struct {
	Place
	Query *Query
	Alias Alias
}

// TableFunction is a call in FROM, such as range(10).
type TableFunction struct {
	Place
	Call  *Call
	Alias Alias
}

// Nested is a parenthesised relation that has an alias.
type Nested struct {
	Place
	Relation Relation
	Alias    Alias
}

// JoinKind is the type of a join as written.
type JoinKind uint8

// The join types. A comma is an InnerJoin without a condition.
const (
	InnerJoin JoinKind = iota
	CrossJoin
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Join is positioned at its first keyword, or at its comma.
type Join struct {
	Place
	Kind             JoinKind
	Left, Right      Relation
	Natural, Lateral bool
	On               Expr
	Using            []Ident
}

// LateralView is input LATERAL VIEW [OUTER] generator(...) name AS columns.
type LateralView struct {
	Place
	Input Relation
	Outer bool
	Call  *Call
	Alias Alias
}

// Pivot is input PIVOT (aggregates FOR columns IN (values)).
type Pivot struct {
	Place
	Input      Relation
	Aggregates []SelectItem
	Columns    []*Name
	Values     []SelectItem
}

// Unpivot is input UNPIVOT (values FOR label IN (groups)).
type Unpivot struct {
	Place
	Input        Relation
	IncludeNulls bool
	Values       []Ident
	Label        Ident
	Groups       []UnpivotGroup
}

// UnpivotGroup is the columns that become one row. Label is empty without an alias.
type UnpivotGroup struct {
	Columns []*Name
	Label   string
}

// Sample is input TABLESAMPLE (...). It keeps the share Amount / OutOf of the rows, or Amount rows if OutOf is nil.
type Sample struct {
	Place
	Input               Relation
	Amount, OutOf, Seed Expr
}

func (*Query) body()  {}
func (*Select) body() {}
func (*SetOp) body()  {}
func (*Values) body() {}

func (*Table) relation()         {}
func (*Derived) relation()       {}
func (*Values) relation()        {}
func (*TableFunction) relation() {}
func (*Nested) relation()        {}
func (*Join) relation()          {}
func (*LateralView) relation()   {}
func (*Pivot) relation()         {}
func (*Unpivot) relation()       {}
func (*Sample) relation()        {}
