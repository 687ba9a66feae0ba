package logical

import (
	"github.com/tenon-sql/tenon/internal/data/coerce"
)

// Op marks a built-in function that rewrites look into. No function that a session defines has one.
type Op uint8

// NoOp is the Op of every other function.
const NoOp Op = 0

// The primitives, which any rewrite can build. There is no <>, IS DISTINCT FROM or BETWEEN: they are spelled with these.
// The arguments of a comparison or of In have one type.
const (
	And Op = iota + 1 // two arguments
	Or                // two arguments
	Not
	Equal
	NullSafe
	Less
	LessEqual
	Greater
	GreaterEqual
	IsNull
	IsNotNull
	In   // the value, then the list
	Case // conditions and results in turn, then always the ELSE; IF is a Case too
	Coalesce
	Cast // to the call's type
	TryCast
	GetField // of a struct or an array of structs, by the ordinal that is the second argument
)

// The others, which the families of functions define.
const (
	Add Op = GetField + 1 + iota
	Subtract
	Multiply
	Divide
	Remainder
	Negative
	Abs
	Like
	Concat
	MakeStruct // the values; the names are in the call's type
	MakeArray
	MakeMap   // keys and values in turn
	Subscript // an array's element, counted from 0, or a map's value
	Get       // Subscript of an array, or NULL beyond its end
	Sequence
	Let      // a body, and then values that are computed once however often it uses them
	LetValue // in the body of a Let, the value at the literal position
	Draw     // a random argument of a SQL function, and a number that tells it from others: see NewDraw
	// HashedKey is its argument, a collated operand of a join's equality that Spark can hash.
	HashedKey
	// The binder makes a plan of these two, so no other stage meets them.
	TimeWindow    // the time, and then the duration, the slide and the start in microseconds
	SessionWindow // the time, and the end of its gap

	// Aggregate and window functions.
	Count
	Sum
	Average
	Min
	Max
	RowNumber
	Rank
	DenseRank
)

var primitives = [...]Function{
	And:          {Op: And, Name: "and", Traits: TakesNulls | Safe | Commutes},
	Or:           {Op: Or, Name: "or", Traits: TakesNulls | Safe | Commutes},
	Not:          {Op: Not, Name: "not", Traits: Safe},
	Equal:        {Op: Equal, Name: "=", Traits: Safe},
	NullSafe:     {Op: NullSafe, Name: "<=>", Traits: TakesNulls | NeverNull | Safe},
	Less:         {Op: Less, Name: "<", Traits: Safe},
	LessEqual:    {Op: LessEqual, Name: "<=", Traits: Safe},
	Greater:      {Op: Greater, Name: ">", Traits: Safe},
	GreaterEqual: {Op: GreaterEqual, Name: ">=", Traits: Safe},
	IsNull:       {Op: IsNull, Name: "isnull", Traits: ReadsShared | TakesNulls | NeverNull | Safe},
	IsNotNull:    {Op: IsNotNull, Name: "isnotnull", Traits: ReadsShared | TakesNulls | NeverNull | Safe},
	In:           {Op: In, Name: "in", Traits: TakesNulls | Safe},
	Case:         {Op: Case, Name: "case", Traits: TakesNulls | Safe, Nulls: caseNulls},
	Coalesce:     {Op: Coalesce, Name: "coalesce", Traits: TakesNulls | Safe, Nulls: NullIfAllAre},
	Cast:         {Op: Cast, Name: "cast", Traits: Cheap, Fails: castFails, Nulls: castNulls},
	TryCast:      {Op: TryCast, Name: "try_cast", Traits: Cheap | Trying, Nulls: tryCastNulls},
	GetField:     {Op: GetField, Name: "get_field", Traits: ReadsShared | Safe, Nulls: fieldNulls},
}

// IsPrimitive reports whether op is one of the primitives.
func (op Op) IsPrimitive() bool { return op != NoOp && int(op) < len(primitives) }

// Function returns the function of a primitive.
func (op Op) Function() *Function { return &primitives[op] }

func castFails(call *Call) bool { return !coerce.AlwaysFits(call.Args[0].DataType(), call.Type) }

// Mirrored returns the comparison that means the same with its operands swapped, or NoOp if op is no comparison.
func Mirrored(op Op) Op {
	switch op {
	case Equal, NullSafe:
		return op
	case Less:
		return Greater
	case LessEqual:
		return GreaterEqual
	case Greater:
		return Less
	case GreaterEqual:
		return LessEqual
	}
	return NoOp
}
