// Package syntax holds the unresolved tree, and builds it from Spark SQL text. It
// knows no tables, functions or typing rules; package bind gives the tree its meaning.
//
// Every position is an offset into the whole script, so that an error in the
// third statement names the script's line.
package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Place is embedded in every node to say where it is in the script.
type Place struct{ At diag.Pos }

// Pos returns the position that an error about the node should point at.
func (p Place) Pos() diag.Pos { return p.At }

// Span is the bytes script[Start:End].
type Span struct{ Start, End int }

// Ident is one identifier, without its quotes.
type Ident struct {
	Place
	Name string
}

// Name is a dotted name: a column, a table, or a format and a path.
type Name struct {
	Place
	Parts []string
	// Of, if set, is the node whose column this is.
	Of PlanID
}

// Last returns the name without its qualifiers.
func (n *Name) Last() string { return n.Parts[len(n.Parts)-1] }

// String joins the parts with dots.
func (n *Name) String() string { return strings.Join(n.Parts, ".") }

// Parsed is a statement with what tools that edit its text need to know.
type Parsed struct {
	Statement Statement
	Source    Source
	// Selects lists every SELECT clause in the order written.
	Selects []*SelectText
	// Comments lists the comments that are not hints.
	Comments []Span
	// Params lists the parameter markers in the order written.
	Params []*Param
	// Tables lists the names of the relations that the statement reads, in the order written.
	Tables []TableUse
	// Locations lists where the paths of tables, partitions and databases are written.
	Locations []Span
	// Inner lists the ordinary statements and the tests of a block, in the order written.
	Inner []Source
	// InsertStart is where an INSERT begins, with any WITH and FROM before it.
	InsertStart diag.Pos
}

// SelectText is where a SELECT and its hints are written.
type SelectText struct {
	// Keyword is the word SELECT; a hint goes after it.
	Keyword Span
	Hints   []HintComment
	// From holds the relations that a hint there can name.
	From Node
	// Around is set if no SELECT is written, but one could be around this table, which is the source of a MERGE.
	Around *TableUse
}

// HintComment is one /*+ ... */ with the hints in it.
type HintComment struct {
	Span  Span
	Hints []Hint
}

// TableUse is a relation's name in FROM or after TABLE, and the text that it covers.
type TableUse struct {
	Name *Name
	Span Span
	// AsOf is the clause that follows the name, or nil.
	AsOf *AsOf
	// AliasAt is the offset at which an alias could go, or zero if there is one or can be none.
	AliasAt int
	// Definitions names the queries of WITH that can be seen from here.
	Definitions []string
}

// Statement is *Query or a command.
type Statement interface {
	Pos() diag.Pos
	statement()
}

// Set is SET key=value, SET key (HasValue is false), or a bare SET (Key is
// empty). SET TIME ZONE arrives as the key spark.sql.session.timeZone.
type Set struct {
	Place
	Key, Value string
	HasValue   bool
}

// Reset is RESET key, or a bare RESET when Key is empty.
type Reset struct {
	Place
	Key string
}

// Explain is EXPLAIN [mode] statement.
type Explain struct {
	Place
	// Mode is empty, EXTENDED, FORMATTED, COST, CODEGEN or ANALYZE.
	Mode      string
	Statement Statement
}

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Place
	Name           *Name
	View, IfExists bool
}

func (*Query) statement()   {}
func (*Set) statement()     {}
func (*Reset) statement()   {}
func (*Explain) statement() {}
func (*Drop) statement()    {}

// QueryIn returns the query that a statement is or would run, or nil.
func QueryIn(tree Statement) *Query {
	switch tree := tree.(type) {
	case *Query:
		return tree
	case *Explain:
		return QueryIn(tree.Statement)
	case *Cache:
		if tree.View != nil {
			return tree.View.Query
		}
	case *AlterView:
		return tree.Query
	case *CreateView:
		return tree.Query
	case *CreateTable:
		return tree.Query
	case *Insert:
		return tree.Query
	case *MultiInsert:
		return tree.Query
	case *InsertDirectory:
		return tree.Query
	case Edit:
		head := tree.Head()
		return &Query{Place: head.Place, Root: under(head.With, head.Tag, tree)}
	case *SetVariables:
		if tree.ReadsTables {
			return tree.Query
		}
	}
	return nil
}
