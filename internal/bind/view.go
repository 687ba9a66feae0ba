package bind

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// NewView checks the definition of a view that is to have the given name in its catalog, and describes it.
func NewView(env Env, name catalog.Identifier, create *syntax.CreateView) (*catalog.Table, error) {
	b := newBinder(env)
	if b.lasting = !create.Temporary; b.lasting {
		b.storing = &storedObject{"VIEW", name}
	}
	if create.Replace {
		b.views = []catalog.Identifier{name}
	}
	b.env.Cache, b.collations.fallback = nil, create.Collation
	r, err := b.query(create.Query, enclosing{})
	if err != nil {
		return nil, err
	}
	view := &catalog.View{Text: create.Text, Query: create.Query, Settings: env.Settings, QueryColumns: r.names(), Mode: schemaMode(create)}
	table := &catalog.Table{Name: name, Kind: catalog.KindView, Temporary: create.Temporary, Columns: b.viewColumns(r), View: view}
	if create.Columns != nil && len(create.Columns) != len(r.slots) {
		name, wanted, given := diag.Parts(create.Name.Parts), identNames(create.Columns), r.names()
		c := pick(len(given) < len(wanted), diag.ViewQueryTooNarrow.With(name, wanted, given), diag.ViewQueryTooWide.With(name, wanted, given))
		return nil, b.raise(create.Name, c, "the view names %d columns, but its query has %d", len(create.Columns), len(r.slots))
	}
	for i, name := range create.Columns {
		table.Columns[i].Name, table.Columns[i].Metadata = name.Name, cmp.Or(create.Comments[i], table.Columns[i].Metadata)
	}
	if err := checkDeterminateColumns(table.Columns); err != nil {
		return nil, b.locate(create, err)
	}
	table.Collation = create.Collation
	view.Folder, err = b.folderToStore()
	return table, b.locate(create, err)
}

// folderToStore returns the working folder if what is being stored has a path that starts there.
func (b *binder) folderToStore() (string, error) {
	if b.storing == nil || !slices.ContainsFunc(b.uses.Tables, isRelativeFiles) {
		return "", nil
	}
	return filepath.Abs(".")
}

func schemaMode(create *syntax.CreateView) catalog.SchemaMode {
	mode := catalog.SchemaMode(create.Mode)
	if mode == catalog.SchemaEvolution && create.Columns != nil {
		return catalog.SchemaTypeEvolution
	}
	return cmp.Or(mode, pick(create.Temporary, catalog.SchemaBinding, catalog.SchemaCompensation))
}

// viewColumns describes a relation's columns, with the lengths that they bring from their tables.
func (b *binder) viewColumns(r *relation) []types.Field {
	fields := derive.Fields(b.result(r), b.settings)
	for i, s := range r.slots {
		if s.column.Declared != nil {
			fields[i].Type = *s.column.Declared
		}
	}
	return fields
}

// isRelativeFiles reports whether a table is a format.`path` that depends on the working folder.
func isRelativeFiles(t *catalog.Table) bool {
	path := t.Location
	return t.Name == nil && path != "-" && !filepath.IsAbs(path) && !strings.Contains(path, "://") && !strings.HasPrefix(path, "file:/")
}

// EvolvedView returns a view's description with the columns that it has now.
func EvolvedView(env Env, table *catalog.Table, at *syntax.Name) (*catalog.Table, error) {
	if !table.View.Mode.Evolves() {
		return table, nil
	}
	b := newBinder(env)
	r, err := b.inlineView(table, at)
	if err != nil {
		return nil, err
	}
	evolved := *table
	if evolved.Columns = b.viewColumns(r); table.View.Mode == catalog.SchemaEvolution {
		evolved.View = logical.Edited(table.View, func(view *catalog.View) { view.QueryColumns = r.names() })
		return &evolved, nil
	}
	for i, old := range table.Columns {
		evolved.Columns[i].Metadata = old.Metadata
	}
	return &evolved, nil
}

// inlineView binds a view's query under the view's own settings.
func (b *binder) inlineView(table *catalog.Table, at placed) (*relation, error) {
	view, name := table.View, table.Name
	if slices.ContainsFunc(b.views, func(open catalog.Identifier) bool { return slices.Equal(open, name) }) {
		cycle := strings.Join(catalog.Spellings(append(b.views, name)), " -> ")
		return nil, b.raise(at, diag.RecursiveView.With(diag.Parts(name), cycle), "the view %s would read itself", name)
	}
	outerUse, outerSettings, outerLasting, outerFolder := b.viewUse, b.settings, b.lasting, b.folder
	b.lasting, b.folder = !table.Temporary, view.Folder
	b.views, b.viewUse, b.settings = append(b.views, name), b.pos(at), view.Settings.InStatementOf(outerSettings)
	defer b.withDefaultCollation(table.Collation)()
	inside := func(review Review) Inside { return review.InView(table, b.viewUse) }
	r, err := within(b, inside, func() (*relation, error) { return b.query(view.Query, enclosing{}) })
	if err == nil && view.Mode != catalog.SchemaEvolution {
		r, err = b.asView(r, table, at)
	}
	b.views, b.viewUse, b.settings, b.lasting, b.folder = b.views[:len(b.views)-1], outerUse, outerSettings, outerLasting, outerFolder
	if err != nil && outerUse == 0 {
		err = b.errorf(at, "in the view %s: %w", name, err)
	}
	return r, err
}
