package catalog

import "github.com/tenon-sql/tenon/internal/data/types"

// Editable is a version of a table on which a statement can build the next one.
type Editable interface {
	Logged
	// WithRowIDs returns the version with RowIDField as one more column, its last.
	WithRowIDs() Snapshot
	// Target refuses a table or an operation that cannot be written. Its writer's Commit makes the next version.
	// The rows have the table's columns, in order, and have been held to the Definition.
	Target(op Operation) (Target, error)
}

// Definition is what a table's log says of it, apart from its rows.
type Definition struct {
	// Columns are as they were declared, with their lengths, NOT NULL, comments and defaults.
	// Those that partition the table keep their places.
	Columns     []types.Field
	PartitionBy []string
	Checks      []Check
	Comment     string
	// Properties are without those that hold the Checks.
	Properties map[string]string
}

// Check is a condition that each row must make true. NULL fails it.
type Check struct{ Name, Condition string }

// Operation says what a write is, for the table's history and for writers that race with it.
type Operation struct {
	// Name and Parameters are as Delta's history has them: WRITE, DELETE, UPDATE or MERGE, with a mode or a predicate.
	Name       string
	Parameters map[string]string
	// Options are those of an INSERT's WITH, or of -o.
	Options map[string]string
	// Edits says that each row has the EditFields after the table's columns. The write's Mode is then Append.
	Edits bool
	// RepeatedDeletes lets several rows delete the same one. Otherwise two with one ID are an error.
	RepeatedDeletes bool
}

// RowIDField tells a row from all others of its version.
var RowIDField = types.Field{Name: "_row_id", Type: types.Int64, NotNull: true}

// EditFields are the ID of the row that goes, which is NULL for an insert, and the RowAction.
var EditFields = []types.Field{{Name: RowIDField.Name, Type: types.Int64}, {Name: "_action", Type: types.Int8, NotNull: true}}

// RowAction says what one row of an edit does. The table's columns mean nothing in a row that deletes.
type RowAction int8

// The actions.
const (
	InsertRow RowAction = iota
	UpdateRow
	DeleteRow
)
