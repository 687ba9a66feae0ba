package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Viewpoint returns how names are read under some settings, outside any stored view.
func Viewpoint(settings *conf.Settings) catalog.Viewpoint {
	return catalog.Viewpoint{Database: settings.Resolving, CaseSensitive: settings.CaseSensitive}
}

func (b *binder) viewpoint() catalog.Viewpoint {
	from := Viewpoint(b.settings)
	from.Lasting = b.lasting
	return from
}

// LastingName returns the database and the name that a table, view or function of the warehouse has, or would have.
func LastingName(name *syntax.Name, settings *conf.Settings) (catalog.Identifier, error) {
	from := Viewpoint(settings)
	if id := from.Qualify(name.Parts); id != nil {
		return id, nil
	}
	id := from.WithoutCatalog(name.Parts...)
	return nil, diag.RequiresSinglePartNamespace.With(catalog.SessionCatalog, diag.Parts(id[:len(id)-1])).At(name.At,
		"%s is not the name of a table: write table, database.table or %s.database.table, and a path in backquotes, "+
			"as in parquet.`data/t.parquet`; other catalogs are not supported", name, catalog.SessionCatalog)
}

// Table returns the table or view of a name, or the error for a name that has none.
func Table(env Env, name *syntax.Name) (*catalog.Table, error) {
	return newBinder(env).lookup(name, enclosing{})
}

func (b *binder) lookup(name *syntax.Name, in enclosing) (*catalog.Table, error) {
	from := b.viewpoint()
	from.Lasting = from.Lasting && b.viewUse != 0 // what is being stored must not mean another table than a query would
	table, err := b.env.Catalog.Lookup(b.ctx, name.Parts, from)
	switch {
	case err != nil:
	case table == nil:
		err = b.noSuchTable(name, in)
	case table.Temporary && !table.Given:
		err = b.checkLasting("VIEW", table.Name, name)
	case b.folder != "" && isRelativeFiles(table):
		table, err = b.env.Catalog.Lookup(b.ctx, catalog.Identifier{name.Parts[0], b.folder + "/" + table.Location}, from)
	}
	if err == nil {
		b.uses.Tables = append(b.uses.Tables, table)
	}
	return table, b.locate(name, err)
}

func (b *binder) table(node *syntax.Table, in enclosing) (r *relation, own qualifier, err error) {
	name := node.Name
	if c := b.findCTE(name.Last(), in.with); c != nil && len(name.Parts) == 1 {
		if node.AsOf != nil {
			return nil, own, b.noTimeTravel(node)
		}
		r, err = b.useCTE(c, name, in)
		return r, qualifier{name: name.Last()}, err
	}
	table, err := b.lookup(name, in)
	if err == nil && table.Temporary && !table.Given {
		err = b.checkLasting("VIEW", table.Name, name)
	}
	if err != nil {
		return nil, own, err
	}
	b.routines.readsData = true
	if node.AsOf != nil {
		r, err = b.pastRows(table, node)
	} else {
		r, err = b.rowsOf(table, name)
	}
	if err == nil && table.Kind != catalog.KindView {
		offerMetadata(r)
	}
	return r, qualifierOf(table, name.Last()), err
}

// uncachedRows returns a view's query, or a bare scan of a table.
func (b *binder) uncachedRows(table *catalog.Table, name *syntax.Name) (*relation, error) {
	if table.Kind == catalog.KindView {
		return b.inlineView(table, name)
	}
	rows, err := b.env.Catalog.Open(b.ctx, table)
	if err != nil {
		return nil, b.locate(name, err)
	}
	if err := expr.CheckTimeColumns(rows.Schema(), b.pos(name), b.settings); err != nil {
		return nil, err
	}
	return relationOf(scan(name.Last(), table, rows)), nil
}

func (b *binder) noSuchTable(name *syntax.Name, in enclosing) error {
	if _, err := LastingName(&syntax.Name{Place: syntax.Place{At: b.pos(name)}, Parts: name.Parts}, b.settings); err != nil {
		return err
	}
	id, missing := catalog.Identifier(name.Parts), diag.TableOrViewNotFound.With(diag.Parts(name.Parts))
	if len(id) == 2 && strings.ContainsAny(id[1], "/.") {
		return b.raise(name, missing, "there is no table %s, and files in a format named %s are not supported", id, id[0])
	}
	var candidates []string
	for c := in.with; c != nil; c = c.in.with {
		candidates = append(candidates, c.definition.Name.Name)
	}
	candidates = append(candidates, catalog.Spellings(b.env.Catalog.Names(b.ctx, b.viewpoint()))...)
	return b.raise(name, missing, "there is no table or view %s%s", id, diag.Suggest(id.String(), candidates))
}

func scan(name string, table *catalog.Table, rows catalog.Snapshot) *logical.Scan {
	node := &logical.Scan{Name: name, Of: table, Table: rows}
	for _, field := range rows.Schema() {
		node.Columns = append(node.Columns, logical.NewColumn(field.Name, field.Type.Nullable()))
	}
	return node
}
