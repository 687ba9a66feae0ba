package physical

import "github.com/tenon-sql/tenon/internal/logical"

// Node is a step of a plan. Each is a pointer to a struct of this package. It and all that it holds are read-only.
type Node interface {
	// Output returns the columns of the node's batches, in order. It leaves out most that nothing above uses.
	Output() []*logical.Column
	Inputs() []Node
	// Subqueries lists those in the expressions of Logical. Each must have its value before the node can run.
	Subqueries() []Subquery
	// Logical returns the node whose rows this one yields, for estimates and reports.
	// It is nil for a node that planning has added, which has one input.
	Logical() logical.Node
}

// Subquery is the plan of a subquery in an expression. Uses of the same subquery have the same Root.
type Subquery struct {
	Expr *logical.Subquery
	Root Node
}

// step is what all nodes have.
type step struct {
	origin     logical.Node
	output     []*logical.Column
	inputs     []Node
	subqueries []Subquery
}

func (s *step) Output() []*logical.Column { return s.output }
func (s *step) Inputs() []Node            { return s.inputs }
func (s *step) Subqueries() []Subquery    { return s.subqueries }
func (s *step) Logical() logical.Node     { return s.origin }

// Scan reads a table, a range, a list of rows or the last level of a recursion.
type Scan struct {
	step
	// Source is the leaf of the logical plan that is read.
	Source logical.Node
	// Condition is that of a filter which the scan applies itself, or nil. With one, Logical is that filter,
	// and Fused lists the nodes under it, down to Source.
	Condition  logical.Expr
	Fused      []logical.Node
	KeyFilters []KeyFilter
	// Ordered asks for the rows in the table's order.
	Ordered bool
	// Limited says that a limit above may stop reading at any row, so a fault in a later row must not show.
	Limited bool
	// Place, unless it is nil, is the last column, which numbers the rows. Those of a scan with a greater Number come later.
	Place  *logical.Column
	Number int
}

// Filter keeps the rows for which Condition is true. That of a sample draws a number for each row.
type Filter struct {
	step
	Condition logical.Expr
	Limited   bool // as for a Scan
}

// Project computes columns.
type Project struct {
	step
	Items   []logical.Item
	Limited bool // as for a Scan
}

// Aggregate yields its keys and then its calls.
type Aggregate struct {
	step
	Keys  []logical.Item
	Calls []logical.AggregateCall
}

// Expand yields each row once for each projection.
type Expand struct {
	step
	Projections [][]logical.Expr
}

// Sort orders rows.
type Sort struct {
	step
	Keys []logical.SortKey
}

// TopN yields the first Count rows of an order, at least one.
type TopN struct {
	step
	Keys  []logical.SortKey
	Count int64
}

// Limit yields the rows from number Offset up to End, which is left out.
type Limit struct {
	step
	Offset, End int64
}

// Window adds to its input a column for each call.
type Window struct {
	step
	PartitionBy []logical.Expr
	OrderBy     []logical.SortKey
	Calls       []logical.WindowCall
	// Wanted is the condition of a filter right above, or nil. Rows that fail it may be left out.
	Wanted logical.Expr
}

// Generate adds Generated to each row, once for each element of a collection, as a logical.Generate does.
type Generate struct {
	step
	Collection          logical.Expr
	Generated           []*logical.Column
	WithPosition, Outer bool
	Limited             bool // as for a Scan
}

// Union yields the rows of one input after another. Each has the union's columns.
type Union struct{ step }

// Shared is one use of rows that are computed once. A run needs the input of only one of the uses with an ID.
type Shared struct {
	step
	ID int64
}

// Recursion yields the levels of a logical.Recursion. Each input yields all of that node's columns, by position.
type Recursion struct{ step }

// Anchor returns the plan of the first level.
func (n *Recursion) Anchor() Node { return n.inputs[0] }

// Step returns the plan of the second level, for the anchor's estimated size. It is for reports: a run plans each level anew.
func (n *Recursion) Step() Node { return n.inputs[1] }

// LogicalRecursion is Logical with its type.
func (n *Recursion) LogicalRecursion() *logical.Recursion { return n.origin.(*logical.Recursion) }

// Repartition marks where Spark moves rows between partitions because the query asks for it. They pass as they are.
type Repartition struct{ step }

// Gather passes all rows on to one worker.
type Gather struct{ step }
