package observed

import "github.com/tenon-sql/tenon/joinselect"

// UnprunedTarget is the target of a MERGE whose condition leaves none of its files out.
type UnprunedTarget struct {
	// Side is the join's input that reads it, and Name the table's.
	Side joinselect.Side
	Name string
	// Bytes are those of its files.
	Bytes Amount
	// PartitionedBy is empty for a Delta table that has only several files.
	PartitionedBy []string
	// Restrictions are measured, at a cost. Those that keep the rows come first.
	Restrictions func() []Restriction
}

// Restriction is a predicate on the target alone that could be added to a MERGE's condition.
type Restriction struct {
	// Column is as the statement would name it. Predicate holds for the rows at hand, and is empty if there are none.
	Column, Predicate string
	// Implied says that the condition equates the column with the source's, so that the predicate loses no match.
	Implied bool
	// Left is the share of the target that would still be read.
	Left Amount
}
