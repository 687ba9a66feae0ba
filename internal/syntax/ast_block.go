package syntax

// Role says what a Source's text is.
type Role uint8

// The roles.
const (
	// OwnStatement stands by itself.
	OwnStatement Role = iota
	// BlockStatement is in a block, where SET assigns variables.
	BlockStatement
	// BlockValue is an expression that a block tests. It parses as the query of that one value.
	BlockValue
)

// Step is one statement of a block: *Simple, *Compound, *Choice, *Loop, *For or *Jump.
type Step interface{ step() }

// Simple is an ordinary statement. It is kept as text, since IDENTIFIER may make it another each time that it runs.
type Simple struct{ Source }

// Compound is BEGIN ... END. Labels are in lower case, and empty if there is none.
type Compound struct {
	Place
	Label string
	// Declarations has those of its variables.
	Declarations []Step
	Handlers     []*Handler
	Body         []Step
}

// The conditions of a Handler that stand for many.
const (
	AnyException = "SQLEXCEPTION"
	NotFound     = "NOT FOUND"
)

// Handler is DECLARE EXIT HANDLER, or with Continues DECLARE CONTINUE HANDLER.
type Handler struct {
	Continues bool
	// Conditions and SQLStates are in upper case.
	Conditions, SQLStates []string
	Body                  Step
}

// Choice is IF or CASE. With an Operand, the test of each branch is a value to compare it with.
type Choice struct {
	Operand  *Source
	Branches []Branch
	Else     []Step
}

// Branch is one THEN of a Choice.
type Branch struct {
	Test Source
	Body []Step
}

// Loop is WHILE, REPEAT ... UNTIL, or with neither test LOOP.
type Loop struct {
	Label        string
	While, Until *Source
	Body         []Step
}

// For runs its body for each row of a query, whose columns are variables that Variable qualifies.
type For struct {
	Label, Variable string
	Query           Source
	Body            []Step
}

// Jump is LEAVE, or ITERATE.
type Jump struct {
	Label    string
	Iterates bool
}

func (*Compound) statement() {}

func (*Simple) step()   {}
func (*Compound) step() {}
func (*Choice) step()   {}
func (*Loop) step()     {}
func (*For) step()      {}
func (*Jump) step()     {}
