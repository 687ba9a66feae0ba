package catalog

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Function describes what CREATE FUNCTION made. It is all text, which each statement that calls it parses again.
// It never changes once a catalog has it.
type Function struct {
	// Name has the database and the function's own. That of a temporary function has one part, as it was written.
	Name Identifier

	// A function in Java has only a Class, and perhaps Resources.
	Class     string
	Resources []Resource

	Parameters []Parameter
	// A scalar function Returns a type, and a table function has Columns.
	Returns string
	Columns []Parameter
	// Body is what follows RETURN. Settings has the values that it is read under, as conf.Captured does.
	Body     string
	Settings map[string]string
	Comment  string
	// Folder is where the relative paths in a stored function's body start. It is empty if there are none.
	Folder string
	// ReadsData says that the body read a table when the function was made, or was declared to.
	ReadsData bool
}

// Parameter is a parameter of a function, or a column of its result. Its Type and Default are SQL.
type Parameter struct {
	Name    string
	Type    string
	Default string
	Comment string
}

// Resource is a JAR, a FILE or an ARCHIVE that a function in Java needs. Tenon never opens it.
type Resource struct {
	Kind string
	Path string
}

// IsTemporary reports whether f lasts only as long as its session.
func (f *Function) IsTemporary() bool { return len(f.Name) == 1 }

// YieldsRows reports whether f is a table function.
func (f *Function) YieldsRows() bool { return f.Columns != nil }

// FullName returns the name as Spark shows it.
func (f *Function) FullName() Identifier {
	if f.IsTemporary() {
		return f.Name
	}
	return f.Name.InCatalog()
}

// Signature spells the function as CREATE FUNCTION would, from its name to the end of its body.
func (f *Function) Signature() string {
	text := Identifier{f.Name.Last()}.String() + parameterList(f.Parameters) + " RETURNS " + f.Returns
	if f.YieldsRows() {
		text += "TABLE " + parameterList(f.Columns)
	}
	return text + commentClause(f.Comment) + " RETURN " + f.Body
}

func parameterList(parameters []Parameter) string {
	spelled := make([]string, len(parameters))
	for i, p := range parameters {
		if spelled[i] = (Identifier{p.Name}).String() + " " + p.Type; p.Default != "" {
			spelled[i] += " DEFAULT " + p.Default
		}
		spelled[i] += commentClause(p.Comment)
	}
	return "(" + strings.Join(spelled, ", ") + ")"
}

func commentClause(comment string) string {
	if comment == "" {
		return ""
	}
	return " COMMENT " + spell.Literal(types.String, types.Value{Str: comment})
}
