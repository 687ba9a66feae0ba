package logical

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Node is a step of a plan. Each is a pointer to a struct of this package.
type Node interface {
	// Output returns the node's columns in order. A Project may list one twice. The slice is read-only.
	Output() []*Column
}

// Scan reads a table. Filters stay in a Filter above it, and columns are pruned by a Project above that.
type Scan struct {
	Name    string
	Table   catalog.Snapshot
	Columns []*Column // one for each field of the table
	// Of is the table or view whose columns these are, all and only, or nil.
	Of     *catalog.Table
	Cached *Cached // nil unless CACHE TABLE has named it
	// Pruned is nil unless Table holds just the partitions that a filter picked.
	Pruned *Pruning
	// Whole is nil unless Table holds just those of its files that the filter above could not skip.
	Whole catalog.Snapshot
}

// Unskipped returns the scan of all the table's files, which may serve other filters too.
func (s *Scan) Unskipped() *Scan {
	if s.Whole == nil {
		return s
	}
	return Edited(s, func(s *Scan) { s.Table, s.Whole = s.Whole, nil })
}

// SameTable reports whether two scans read the same rows, but for the files that each skips.
func (s *Scan) SameTable(other *Scan) bool {
	return cmp.Or(s.Whole, s.Table) == cmp.Or(other.Whole, other.Table)
}

// Pruning is the filter that picked a scan's partitions. It only serves estimates, so no rewrite looks into it.
type Pruning struct {
	Condition Expr
	// Columns are those that the scan had at the time.
	Columns []*Column
}

// Values is a list of rows: Spark's LocalRelation. With no rows it is the empty relation.
type Values struct {
	Columns []*Column
	Rows    [][]types.Value
	// Written says for each column where the expressions of a VALUES list may be NULL. It is nil if only the rows tell.
	Written []types.Field
}

// OneRow is the input of a SELECT without FROM.
type OneRow struct{}

// Range counts from Start towards End, which is left out.
type Range struct {
	Column           *Column
	Start, End, Step int64
}

// Item gives an expression a column. An item whose Expr is its Column passes that column through.
type Item struct {
	Column *Column
	Expr   Expr
}

// Project computes columns.
type Project struct {
	Input Node
	Items []Item
}

// Filter keeps the rows for which Condition is true.
type Filter struct {
	Input     Node
	Condition Expr
}

// Sample keeps each row with the probability Fraction.
type Sample struct {
	Input    Node
	Fraction float64
	// Seed is nil for other rows in each run. Otherwise the rows draw in turn, as they do from rand(Seed).
	Seed *int64
}

// Aggregate yields its keys and then its calls: for each group, or once if it has no keys. DISTINCT has no calls.
type Aggregate struct {
	Input Node
	Keys  []Item
	Calls []AggregateCall
}

// AggregateCall is one aggregate function. count(*) is Count with no arguments.
type AggregateCall struct {
	*Function
	Column      *Column
	Args        []Expr
	Distinct    bool
	IgnoreNulls bool
	Filter      Expr // nil for all rows
	Mode        Mode
	// Place, which only a physical plan sets, is least for the first of some strings that a collation holds equal.
	Place *Column
}

// IsRank reports whether the call counts rows up to its own, and so depends on no later one.
func (c AggregateCall) IsRank() bool { return c.Op == RowNumber || c.Op == Rank || c.Op == DenseRank }

// Expand yields each row once for each projection, for grouping sets and sliding windows.
type Expand struct {
	// Of says which of those the projections are, for reports.
	Of          string
	Input       Node
	Columns     []*Column
	Projections [][]Expr
}

// SortKey is one term of an ORDER BY.
type SortKey struct {
	Expr                   Expr
	Descending, NullsFirst bool
}

// Sort orders rows. Project, Filter, Sample, Repartition and Limit keep the order.
type Sort struct {
	Input Node
	Keys  []SortKey
	// Local marks a SORT BY, which Spark applies to each partition. Tenon has one, so it runs like any other.
	Local bool
}

// Repartition asks Spark to move rows between partitions.
// Tenon passes the rows on as they are, and never computes the keys.
type Repartition struct {
	Input Node
	How   Partitioning
	// Without Keys, a shuffle deals the rows out in turn.
	Keys []Expr
	// Partitions is their number, or 0 to leave that to the settings.
	Partitions int64
}

// Partitioning is the way in which a Repartition moves rows.
type Partitioning uint8

const (
	// ByHash puts rows with equal keys in one partition.
	ByHash Partitioning = iota
	// ByRange also puts the partitions in the keys' ascending order.
	ByRange
	// Rebalanced is ByHash, after which adaptive execution splits large partitions and merges small ones.
	Rebalanced
	// Coalesced merges partitions without a shuffle.
	Coalesced
)

// NoLimit is the Count of a Limit that only skips rows.
const NoLimit = -1

// Limit skips Offset rows and keeps Count.
type Limit struct {
	Input         Node
	Count, Offset int64
	// Local marks a copy of a limit further up, which only saves work. It runs like any other,
	// but Spark applies it to each partition and so leaves it out of its estimates.
	Local bool
}

// Window adds to its input a column for each call. The calls share one partitioning and order.
type Window struct {
	Input       Node
	PartitionBy []Expr
	OrderBy     []SortKey
	Calls       []WindowCall
}

// WindowCall is a window or aggregate function over a frame. The default frame is spelled out.
type WindowCall struct {
	AggregateCall
	Frame Frame
}

// Frame is the rows that a window call sees.
type Frame struct {
	ByRange    bool
	Start, End FrameBound
}

// FrameBound is one end of a frame. The zero value is CURRENT ROW.
type FrameBound struct {
	Unbounded bool
	// Rows is the distance in a ROWS frame, negative for PRECEDING.
	Rows int64
	// Key is, in a RANGE frame with a distance, the order key's value at this end for the current row,
	// such as key - 5. It has the type of the order key.
	Key Expr
	// Shift is added to an integer or decimal Key, in units of its last digit, only for a row that needs this end.
	// The sum may lie beyond a decimal's precision.
	Shift types.Int128
}

// Generate yields each input row once for each element of an array or entry of a map, followed by Columns:
// the position if WithPosition is set, and then the element, or the key and the value.
type Generate struct {
	Input        Node
	Collection   Expr
	Columns      []*Column
	WithPosition bool
	Outer        bool // an empty or NULL collection yields one row of NULLs
	// Inline says that the element is a struct whose fields become columns. If it may be NULL, so may all its parts.
	Inline bool
}

// RepeatsRows reports whether the generator is only there to repeat rows, as for INTERSECT ALL.
func (n *Generate) RepeatsRows() bool { return n.Columns[0].Type.Kind == types.KindNull }

// Union is UNION ALL. Its columns are its own, and each input has their types, by position.
type Union struct {
	Inputs  []Node
	Columns []*Column
}

// SetOperation is INTERSECT or EXCEPT, with the left input's columns. The optimiser replaces it.
type SetOperation struct {
	Left, Right Node
	Except, All bool
	Origin      Origin
}

// Shared marks one use of a query that a plan uses several times, such as a WITH. Uses with the same ID
// yield the same rows, with columns that match by position. The binder marks every use of a WITH and the
// optimiser removes the marks, as Spark inlines them; those that it leaves or adds are computed once.
type Shared struct {
	Input Node
	ID    int64
	Name  string
}

// NewSharedID returns an ID that no other Shared has.
func NewSharedID() int64 { return lastColumnID.Add(1) }

// PassThrough returns an item for each column that passes it through.
func PassThrough(columns []*Column) []Item {
	items := make([]Item, len(columns))
	for i, column := range columns {
		items[i] = Item{Column: column, Expr: column}
	}
	return items
}

// TypesOf returns the types of expressions or columns.
func TypesOf[E Expr](exprs []E) []types.Type {
	list := make([]types.Type, len(exprs))
	for i, e := range exprs {
		list[i] = e.DataType()
	}
	return list
}
