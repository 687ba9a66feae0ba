package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Identifier returns the name of a table or view without the default catalog and database.
func Identifier(name *syntax.Name) catalog.Identifier { return withoutDatabase(name.Parts, 1) }

// TableName is Identifier for a table or view that a statement makes or changes.
func TableName(name *syntax.Name) (catalog.Identifier, error) {
	id := Identifier(name)
	if len(id) > 1 {
		return nil, diag.At(name.At, "%s names a database, and databases are not supported", name)
	}
	return id, nil
}

func (b *binder) table(name *syntax.Name, in enclosing) (*relation, error) {
	if c := b.findCTE(name.Last(), in.with); c != nil && len(name.Parts) == 1 {
		return b.useCTE(c, name, in)
	}
	id := Identifier(name)
	table, err := b.env.Catalog.Lookup(b.ctx, id)
	switch {
	case err != nil:
		return nil, b.locate(name, err)
	case table == nil:
		return nil, b.noSuchTable(name, in)
	case table.Kind == catalog.KindView:
		return b.useView(table.View, id, name)
	}
	rows, err := b.env.Catalog.Open(b.ctx, table)
	if err != nil {
		return nil, b.locate(name, err)
	}
	return b.asDeclared(name, scan(id.Last(), rows), table.Columns)
}

func (b *binder) noSuchTable(name *syntax.Name, in enclosing) error {
	id, missing := Identifier(name), diag.TableOrViewNotFound.With(diag.Parts(name.Parts))
	switch {
	case len(id) == 2:
		return b.raise(name, missing, "there is no table %s, and files in a format named %s are not supported", id, id[0])
	case len(id) > 2:
		return b.errorf(name, "%s is not a table; write a path in backquotes, as in parquet.`data/t.parquet`", id)
	}
	var candidates []string
	for c := in.with; c != nil; c = c.in.with {
		candidates = append(candidates, c.definition.Name.Name)
	}
	candidates = append(candidates, catalog.Spellings(b.env.Catalog.Names())...)
	return b.raise(name, missing, "there is no table or view %s%s", catalog.Identifier(name.Parts), diag.Suggest(id.String(), candidates))
}

func scan(name string, table catalog.Snapshot) *relation {
	node := &logical.Scan{Name: name, Table: table}
	for _, field := range table.Schema() {
		node.Columns = append(node.Columns, logical.NewColumn(field.Name, field.Type.Nullable()))
	}
	return relationOf(node)
}
