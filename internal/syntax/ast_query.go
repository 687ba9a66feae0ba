package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

// Node is one operator of a query, over the nodes that it reads. Any node may be the input of any other, and of
// several at once: nothing changes a node that is built.
//
// The parser stacks the clauses of a query as Spark's does. From the bottom up: FROM or OneRow, Filter, Project or
// Aggregate, Having, Distinct, WithWindows, Hinted, Repartition, Sort, Offset, Limit and With.
type Node interface {
	Pos() diag.Pos
	PlanID() PlanID
}

// PlanID is the number by which a DataFrame's columns refer to its node. Zero is none, and SQL text gives none.
type PlanID int64

// Tag is embedded in every Node. A node that a clause makes is positioned at the start of its SELECT or its query.
type Tag struct {
	Place
	ID PlanID
}

// PlanID implements Node.
func (t Tag) PlanID() PlanID { return t.ID }

// Query is a whole tree: a statement, a subquery in an expression, or the definition of a view or a WITH query.
type Query struct {
	Place
	Root Node
	// Text is set for a query in parentheses, and for that of a SET VAR.
	Text string
	// Inserted says that the rows go to a table, so that DEFAULT may stand for a value.
	Inserted bool
}

// Definitions returns those of the WITH clause that the query starts with.
func (q *Query) Definitions() []*CTE {
	if with, ok := q.Root.(*With); ok {
		return with.Definitions
	}
	return nil
}

// InlineTable returns the VALUES that the query consists of, apart from its name, order and limits, or nil.
func (q *Query) InlineTable() *Values {
	values, _ := UnderArrangement(q.Root).(*Values)
	return values
}

// UnderArrangement returns the first node from the top that does more than name, order or limit rows.
func UnderArrangement(node Node) Node {
	for {
		switch n := node.(type) {
		case *Alias:
			node = n.Input
		case *Repartition:
			node = n.Input
		case *Sort:
			node = n.Input
		case *Offset:
			node = n.Input
		case *Limit:
			node = n.Input
		case *With:
			node = n.Input
		default:
			return node
		}
	}
}

// Table names a table, a view, a WITH query, or files as format.`path`.
type Table struct {
	Tag
	Name *Name
	// AsOf is nil for the latest rows.
	AsOf *AsOf
}

// Values is an inline table. Without Columns, they are called col1, col2 and so on.
type Values struct {
	Tag
	Rows    [][]Expr
	Columns []Ident
}

// OneRow is the input of a SELECT without FROM.
type OneRow struct{ Tag }

// TableFunction is a call that yields rows, such as range(10).
type TableFunction struct {
	Tag
	Call *Call
}

// Alias puts its input's columns under one table name, and hides all else that is under it from names and hints.
// A subquery in FROM always has one, whose Name may be empty.
type Alias struct {
	Tag
	Input Node
	Name  Ident
	// Columns renames all the columns, or is nil.
	Columns []Ident
}

// Project computes a select list. With an aggregate function among the items, it yields one row.
type Project struct {
	Tag
	Input Node
	Items []SelectItem
}

// SelectItem is an expression and its aliases: none, one, or several for a
// generator.
type SelectItem struct {
	Expr    Expr
	Aliases []Ident
}

// Filter keeps the rows for which Condition is true. It may name columns that projections under it have dropped.
type Filter struct {
	Tag
	Input     Node
	Condition Expr
}

// Aggregate computes a select list for each group, or once if GroupBy is nil.
type Aggregate struct {
	Tag
	Input   Node
	Items   []SelectItem
	GroupBy *GroupBy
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

// Having is a Filter in which the grouped columns of an aggregation under it outrank the aliases of its select list.
type Having struct {
	Tag
	Input     Node
	Condition Expr
}

// Distinct removes duplicate rows.
type Distinct struct {
	Tag
	Input Node
}

// Hinted applies hints to its input, or to the relations in it that they name. The first hint wins.
type Hinted struct {
	Tag
	Input Node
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

// WithWindows names windows for the select lists in its input, and for a Sort that is directly over one.
type WithWindows struct {
	Tag
	Input   Node
	Windows []NamedWindow
}

// NamedWindow is one definition in a WINDOW clause.
type NamedWindow struct {
	Name   Ident
	Window *Window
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
	Tag
	Kind             JoinKind
	Left, Right      Node
	Natural, Lateral bool
	On               Expr
	Using            []Ident
}

// SetOpKind is UNION, INTERSECT or EXCEPT.
type SetOpKind string

// The set operations.
const (
	Union     SetOpKind = "UNION"
	Intersect SetOpKind = "INTERSECT"
	Except    SetOpKind = "EXCEPT"
)

// SetOp combines the rows of two nodes. It is positioned at its keyword.
type SetOp struct {
	Tag
	Kind        SetOpKind
	All         bool
	Left, Right Node
}

// Sort orders all rows if it is Global, as ORDER BY does, and otherwise those of each partition, as SORT BY does.
// Like a Filter, it may name columns that were dropped.
type Sort struct {
	Tag
	Input  Node
	Keys   []SortItem
	Global bool
}

// SortItem is one key of an ORDER BY, with the default null order filled in.
type SortItem struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Repartition is DISTRIBUTE BY. CLUSTER BY arrives as a Sort that is not Global over one.
type Repartition struct {
	Tag
	Input Node
	Keys  []Expr
}

// Limit keeps the first Count rows. Count is nil for LIMIT ALL, which lifts the bound on a recursive query's rows.
type Limit struct {
	Tag
	Input Node
	Count Expr
}

// Offset skips the first Count rows. It is positioned at Count.
type Offset struct {
	Tag
	Input Node
	Count Expr
}

// Sample is input TABLESAMPLE (...). It keeps the share Amount / OutOf of the rows, or Amount rows if OutOf is nil.
type Sample struct {
	Tag
	Input               Node
	Amount, OutOf, Seed Expr
}

// Pivot is input PIVOT (aggregates FOR columns IN (values)).
type Pivot struct {
	Tag
	Input      Node
	Aggregates []SelectItem
	Columns    []*Name
	Values     []SelectItem
}

// Unpivot is input UNPIVOT (values FOR label IN (groups)).
type Unpivot struct {
	Tag
	Input        Node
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

// LateralView is input LATERAL VIEW [OUTER] generator(...) name AS columns.
type LateralView struct {
	Tag
	Input   Node
	Outer   bool
	Call    *Call
	Name    string
	Columns []Ident
}

// With names queries for its input. Each sees those before it.
type With struct {
	Tag
	Definitions []*CTE
	Input       Node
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
