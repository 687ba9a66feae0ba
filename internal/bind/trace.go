package bind

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Trace tells what the parts of a tree were bound to, for tools that edit its text. Of a WITH query it has the first use.
type Trace struct {
	Exprs map[syntax.Expr]logical.Expr
	// Relations lacks select lists.
	Relations map[syntax.Node]Relation
	// References has the column that each name starts with, and the columns of each star.
	References map[syntax.Expr][]Reference
	// ItemNames has the name of each select item that has no alias.
	ItemNames map[syntax.Expr]string
}

// NewTrace returns an empty one, for Env.
func NewTrace() *Trace {
	return &Trace{map[syntax.Expr]logical.Expr{}, map[syntax.Node]Relation{}, map[syntax.Expr][]Reference{}, map[syntax.Expr]string{}}
}

// Relation is a plan, and the names by which its columns can be reached.
type Relation struct {
	Plan    logical.Node
	Columns []Reference
}

// Reference is a name of a column.
type Reference struct {
	// Table may be empty.
	Table, Name string
	// Column is nil for what a star takes from a struct.
	Column *logical.Column
	// Hidden says that no * has the column, and that a plan may have dropped it.
	Hidden bool
	// Fields counts the parts of the written name that follow the column's.
	Fields int
}

func (s slot) reference() Reference {
	return Reference{Table: s.table.name, Name: s.name, Column: s.column, Hidden: s.hidden}
}

func keepFirst[K comparable, V any](m map[K]V, key K, value V) {
	if _, known := m[key]; !known {
		m[key] = value
	}
}

func (t *Trace) expr(e syntax.Expr, bound logical.Expr) {
	if _, again := e.(boundExpr); t != nil && !again {
		keepFirst(t.Exprs, e, bound)
	}
}

func (t *Trace) relation(node syntax.Node, r *relation) {
	if t == nil || r == nil || r.node == nil {
		return
	}
	columns := make([]Reference, len(r.slots))
	for i, s := range r.slots {
		columns[i] = s.reference()
	}
	keepFirst(t.Relations, node, Relation{r.node, columns})
}

func (t *Trace) name(name *syntax.Name, found match) {
	if t != nil {
		reference := found.slot.reference()
		reference.Fields = len(found.fields)
		keepFirst(t.References, syntax.Expr(name), []Reference{reference})
	}
}

func (t *Trace) star(star *syntax.Star, columns []named) {
	if t == nil {
		return
	}
	references := make([]Reference, len(columns))
	for i, n := range columns {
		references[i] = Reference{Table: n.table.name, Name: n.name}
		switch value := n.value.(type) {
		case *logical.Column:
			references[i].Column = value
		case *logical.Outer:
			references[i].Column = value.Column
		}
	}
	keepFirst(t.References, syntax.Expr(star), references)
}

func (t *Trace) item(e syntax.Expr, name string) {
	if t != nil {
		keepFirst(t.ItemNames, e, name)
	}
}
