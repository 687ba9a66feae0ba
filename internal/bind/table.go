package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Catalog finds the tables and views that a statement names.
type Catalog interface {
	// Lookup finds a table or view by its name as typed, and reports whether there is one.
	Lookup(name string) (Relation, bool, error)
	// OpenFiles opens format.`path`.
	OpenFiles(format, path string) (catalog.Snapshot, error)
	// Names lists the tables and views, for suggestions.
	Names() []string
}

// Relation is a table or a view.
type Relation struct {
	Table catalog.Snapshot
	// Declared holds the table's columns as the user declared them, if they did, in any order.
	Declared []types.Field
	View     *View
}

// TableName returns the name of a table or view without the default catalog and database.
func TableName(name *syntax.Name) (string, error) {
	parts := withoutDatabase(name.Parts, 1)
	if len(parts) > 1 {
		return "", diag.At(name.At, "%s names a database, and databases are not supported", name)
	}
	return parts[0], nil
}

func (b *binder) table(name *syntax.Name, in enclosing) (*relation, error) {
	if c := b.findCTE(name.Last(), in.with); c != nil && len(name.Parts) == 1 {
		return b.useCTE(c, name, in)
	}
	parts := withoutDatabase(name.Parts, 1)
	if len(parts) == 2 {
		table, err := b.env.Catalog.OpenFiles(strings.ToLower(parts[0]), parts[1])
		if err != nil {
			return nil, b.locate(name, err)
		}
		return scan(parts[1], table), nil
	}
	if len(parts) > 2 {
		return nil, b.errorf(name, "%s is not a table; write a path in backquotes, as in parquet.`data/t.parquet`", name)
	}
	found, ok, err := b.env.Catalog.Lookup(parts[0])
	switch {
	case err != nil:
		return nil, b.locate(name, err)
	case !ok:
		return nil, b.noSuchTable(name, in)
	case found.View != nil:
		return b.useView(found.View, parts[0], name)
	}
	return b.asDeclared(name, scan(parts[0], found.Table), found.Declared)
}

func (b *binder) noSuchTable(name *syntax.Name, in enclosing) error {
	var candidates []string
	for c := in.with; c != nil; c = c.in.with {
		candidates = append(candidates, c.definition.Name.Name)
	}
	candidates = append(candidates, b.env.Catalog.Names()...)
	return b.errorf(name, "[TABLE_OR_VIEW_NOT_FOUND] there is no table or view %s%s", name, diag.Suggest(name.Last(), candidates))
}

func scan(name string, table catalog.Snapshot) *relation {
	node := &logical.Scan{Name: name, Table: table}
	for _, field := range table.Schema() {
		node.Columns = append(node.Columns, logical.NewColumn(field.Name, field.Type))
	}
	return relationOf(node)
}
