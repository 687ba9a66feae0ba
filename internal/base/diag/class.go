package diag

import (
	"errors"
	"fmt"
)

// Class is a kind of error under Spark's name for it. All are in classes.go.
type Class struct {
	name, sqlState string
	parameters     parameters
}

// Condition is a class with the values of its parameters. Making one spells nothing.
type Condition struct {
	class  *Class
	values []any
}

// With takes a value for each parameter that is not fixed, in the table's order, and "" for one that Tenon does not know.
// A value is anything that fmt prints, or a slice of such.
func (c *Class) With(values ...any) Condition { return Condition{c, values} }

// Errorf returns an error of the condition that has no place in the SQL. The format is that of fmt.Errorf.
func (c Condition) Errorf(format string, args ...any) error {
	return &Classified{
		Class: c.class.name, SQLState: c.class.sqlState, Parameters: c.class.parameters.fill(c.values),
		Err: fmt.Errorf(format, args...),
	}
}

// At returns an error of the condition at pos.
func (c Condition) At(pos Pos, format string, args ...any) error {
	return &Error{Pos: pos, Err: c.Errorf(format, args...)}
}

// Classified is an error with a class. It never changes, so goroutines may share one.
type Classified struct {
	// Class is a name such as UNRESOLVED_COLUMN.WITH_SUGGESTION. That of a cluster's error need not be in the table.
	Class, SQLState string
	Parameters      map[string]string
	// Err says what is wrong, without the class.
	Err error
}

func (e *Classified) Error() string { return "[" + e.Class + "] " + e.Err.Error() }

func (e *Classified) Unwrap() error { return e.Err }

// Is reports whether err is of a class.
func Is(err error, class *Class) bool {
	classified, ok := errors.AsType[*Classified](err)
	return ok && classified.Class == class.name
}

// Unclassified returns what err says after its class, for the message of an error that has a class of its own.
func Unclassified(err error) error {
	if classified, ok := errors.AsType[*Classified](err); ok {
		return classified.Err
	}
	return err
}
