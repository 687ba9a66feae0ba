package catalog

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// View is a stored query. It is bound again at each use, so it follows the tables that it names.
// The names, types and comments that it had when it was made are its Table's Columns.
type View struct {
	// Text is the query as written, and Query its tree, which ParseQuery gives back.
	Text  string
	Query *syntax.Query
	// Settings are those that the view was made under, the current database too. They give its query its meaning for good.
	Settings conf.Settings
	// QueryColumns names the query's columns when the view was made.
	QueryColumns []string
	Mode         SchemaMode
	// Folder is where the relative paths in a stored view's query start. It is empty if there are none.
	Folder string
}

// SchemaMode says what a view does when the columns of its query change. It is spelled as after WITH SCHEMA.
type SchemaMode string

// The modes.
const (
	// SchemaBinding casts to the view's types where that loses nothing, and SchemaCompensation wherever CAST can.
	SchemaBinding      SchemaMode = "BINDING"
	SchemaCompensation SchemaMode = "COMPENSATION"
	// SchemaTypeEvolution takes the query's types, and SchemaEvolution its columns too.
	SchemaTypeEvolution SchemaMode = "TYPE EVOLUTION"
	SchemaEvolution     SchemaMode = "EVOLUTION"
)

// Evolves reports whether a view's Columns may be out of date.
func (m SchemaMode) Evolves() bool { return m == SchemaTypeEvolution || m == SchemaEvolution }
