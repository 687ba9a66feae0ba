package tenon

import (
	"errors"
	"maps"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Error is a failure that has one of Spark's error classes, a place in the SQL, or both. Find it with [errors.As].
// Match on its fields and not on its message, which may change.
type Error struct {
	// Class is Spark's name for the failure, such as DIVIDE_BY_ZERO. A subclass follows a dot, as in
	// UNRESOLVED_COLUMN.WITH_SUGGESTION. It is empty where Spark has no name, and for what only Tenon lacks.
	Class string
	// SQLState is the class's code of five characters, such as 22012.
	SQLState string
	// Parameters has each of the class's parameters under Spark's name. One that Tenon does not know is empty.
	Parameters map[string]string
	// Line and Column are the place in the script, counted from 1 and in characters, or zero if there is none.
	Line, Column int

	err error
}

// Error returns the whole message, with the class and the line of SQL.
func (e *Error) Error() string {
	if e.err == nil {
		return e.Class
	}
	return e.err.Error()
}

// Unwrap lets [errors.Is] find a cause such as [io/fs.ErrNotExist].
func (e *Error) Unwrap() error { return e.err }

// public makes an *Error of an error that has a class or a place. Any other, such as a context's, stays comparable.
func public(err error) error {
	e := &Error{err: err}
	if classified, ok := errors.AsType[*diag.Classified](err); ok {
		e.Class, e.SQLState, e.Parameters = classified.Class, classified.SQLState, maps.Clone(classified.Parameters)
	}
	if placed, ok := errors.AsType[*diag.Error](err); ok && placed.Pos != 0 && placed.Script != "" {
		e.Line, e.Column = placed.Pos.LineColumn(placed.Script)
	}
	if e.Class == "" && e.Line == 0 {
		return err
	}
	return e
}
