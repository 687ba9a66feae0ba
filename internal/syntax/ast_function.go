package syntax

import "github.com/tenon-sql/tenon/internal/data/types"

// CreateFunction is CREATE FUNCTION. A function in SQL has a Body, and one in Java a Class.
type CreateFunction struct {
	Place
	Name                            *Name
	Replace, Temporary, IfNotExists bool

	Parameters []Parameter
	// Returns is nil if the body decides the type, and for a table function.
	Returns *types.Type
	// Table says RETURNS TABLE. Columns is nil if the body decides them.
	Table   bool
	Columns []Parameter
	// A Body that is a query arrives as a Subquery.
	Body    *Written
	Comment string
	// DataAccess is empty, ContainsSQL or ReadsSQLData.
	DataAccess string

	Class     string
	Resources []Resource
}

// What a function may say about its use of tables.
const (
	ContainsSQL  = "CONTAINS SQL"
	ReadsSQLData = "READS SQL DATA"
)

// Parameter is a parameter of a function, or a column of its result.
type Parameter struct {
	Ident
	Type    types.Type
	Default *Written
	Comment string
}

// NamedArgument is name => value, among the arguments of a Call.
type NamedArgument struct {
	Ident
	Value Expr
}

// DropFunction is DROP FUNCTION.
type DropFunction struct {
	Place
	Name                *Name
	Temporary, IfExists bool
}

// RefreshFunction is REFRESH FUNCTION.
type RefreshFunction struct {
	Place
	Name *Name
}

// DescribeFunction is DESCRIBE FUNCTION.
type DescribeFunction struct {
	Place
	Name     *Name
	Extended bool
}

// ShowFunctions is SHOW FUNCTIONS.
type ShowFunctions struct {
	Place
	// User asks for temporary and stored functions, and System for the built-in ones.
	User, System bool
	// Database is nil for the current one.
	Database *Name
	// Pattern uses * for any text and | between alternatives.
	Pattern string
}

// Resource is a file that a cluster would fetch. Its Kind is JAR, FILE or ARCHIVE.
type Resource struct{ Kind, Path string }

// AddResources is ADD JAR, ADD FILE or ADD ARCHIVE.
type AddResources struct {
	Place
	Kind  string
	Paths []string
}

// ListResources is LIST JARS, LIST FILES or LIST ARCHIVES. With Paths, it lists only those.
type ListResources AddResources

func (*NamedArgument) expr()         {}
func (*CreateFunction) statement()   {}
func (*DropFunction) statement()     {}
func (*RefreshFunction) statement()  {}
func (*DescribeFunction) statement() {}
func (*ShowFunctions) statement()    {}
func (*AddResources) statement()     {}
func (*ListResources) statement()    {}
