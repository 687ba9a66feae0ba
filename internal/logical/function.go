package logical

// Function is what a call applies. Its address is its identity: a session's function may have the name of a built-in
// one, so Name is only for display. It never changes once a call holds it.
type Function struct {
	Name string
	// Op is zero unless this is one of the built-in functions that rewrites look into.
	Op     Op
	Traits Traits
	// Fails says whether a call might raise an error, where that depends on the call. It replaces Safe and Trying.
	Fails func(call *Call) bool
	// Nulls says where the result may be NULL, if that depends on the call or the result has parts that are not.
	Nulls NullRule
	// Definition computes the function. It is nil for a primitive, which the compiler computes itself.
	Definition Definition
}

// Definition says how calls of a function are checked and computed. Each kind has its own type, such as *expr.Scalar.
type Definition interface{ Kind() FunctionKind }

// FunctionKind says where a function may be called.
type FunctionKind uint8

// The kinds of function.
const (
	ScalarFunction    FunctionKind = iota // a value for each row
	AggregateFunction                     // a value for each group or frame
	WindowFunction                        // a value for each row of an ordered partition
	GeneratorFunction                     // rows for each row
	TableFunction                         // rows, and only in FROM
)

// Traits is a set of facts about a function. One with none gives NULL just if an argument is NULL, gives the same
// result for the same arguments, and may fail.
type Traits uint32

// The traits.
const (
	TakesNulls    Traits = 1 << iota // a NULL argument does not simply make the result NULL
	MayBeNull                        // the result may be NULL when no argument is
	NullIfLax                        // MayBeNull, but only with ANSI mode off
	NeverNull                        // the result is not NULL, whatever the arguments
	Safe                             // it raises no error
	Trying                           // it gives NULL in place of an error
	Random                           // the same arguments may give another result
	TakesSeed                        // its last argument, if it has any, is a literal that fixes the sequence of its random results
	Commutes                         // the operands of a chain of it may come in any order
	Cheap                            // computing it for every row costs about as much as picking some out
	ReadsShared                      // its first argument may be a shared list
	Opaque                           // Tenon cannot compute it: see package opaque
	Foreign                          // it is Opaque because Tenon does not know it, and not for the sake of its arguments
	MayChangeRows                    // it is Foreign, and the call may be of an aggregate function or a generator

	// The rest are for aggregate functions, of which the traits above say nothing but NeverNull, MayBeNull and Safe.

	IgnoresDuplicates // Spark takes it that repeating a row leaves the result as it is
	IgnoresOrder      // the order of the rows makes no difference
	Collects          // Spark keeps the values, or a sketch of them, in an object for each group
	Totals            // it adds values up: the order matters only for floats, and all else may overflow
	Tallies           // it is a sum, a mean or a count, in which a repeated row weighs twice
)

// Is reports whether f has any of the traits.
func (f *Function) Is(t Traits) bool { return f.Traits&t != 0 }

// NullIntolerant reports whether f gives NULL whenever any argument is NULL.
func (f *Function) NullIntolerant() bool { return !f.Is(TakesNulls) }

// Seed returns the argument that fixes the sequence of a call's random results, or nil.
func (c *Call) Seed() *Literal {
	if !c.Is(TakesSeed) || len(c.Args) == 0 {
		return nil
	}
	return c.Args[len(c.Args)-1].(*Literal)
}

// CanFail reports whether the call itself might raise an error for some row, whatever its arguments might.
func (c *Call) CanFail() bool {
	if c.Fails != nil {
		return c.Fails(c)
	}
	return !c.Is(Safe | Trying)
}
