package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// NewView checks the definition of a view that is to have the given name in its catalog.
func NewView(env Env, name catalog.Identifier, create *syntax.CreateView) (*catalog.View, error) {
	b := newBinder(env)
	if b.lasting = !create.Temporary; b.lasting {
		b.storing = &storedObject{"VIEW", name}
	}
	if create.Replace {
		b.views = []catalog.Identifier{name}
	}
	r, err := b.query(create.Query, enclosing{})
	if err != nil {
		return nil, err
	}
	view := &catalog.View{Text: create.Text, Query: create.Query, Settings: env.Settings, QueryColumns: r.names(), Columns: r.names()}
	if create.Columns != nil {
		if len(create.Columns) != len(r.slots) {
			name, wanted, given := diag.Parts(create.Name.Parts), identNames(create.Columns), r.names()
			c := pick(len(given) < len(wanted), diag.ViewQueryTooNarrow.With(name, wanted, given), diag.ViewQueryTooWide.With(name, wanted, given))
			return nil, b.raise(create.Name, c, "the view names %d columns, but its query has %d", len(create.Columns), len(r.slots))
		}
		view.Columns, view.Comments = identNames(create.Columns), create.Comments
	}
	return view, nil
}

func (b *binder) useView(table *catalog.Table, at placed) (*relation, error) {
	view, name := table.View, table.Name
	if slices.ContainsFunc(b.views, func(open catalog.Identifier) bool { return slices.Equal(open, name) }) {
		cycle := strings.Join(catalog.Spellings(append(b.views, name)), " -> ")
		return nil, b.raise(at, diag.RecursiveView.With(diag.Parts(name), cycle), "the view %s would read itself", name)
	}
	outerUse, outerSettings, outerLasting := b.viewUse, b.settings, b.lasting
	b.lasting = !table.Temporary
	b.views, b.viewUse, b.settings = append(b.views, name), b.pos(at), view.Settings.InStatementOf(outerSettings)
	r, err := b.query(view.Query, enclosing{})
	b.views, b.viewUse, b.settings, b.lasting = b.views[:len(b.views)-1], outerUse, outerSettings, outerLasting
	if err == nil && !slices.Equal(r.names(), view.QueryColumns) {
		r, err = b.originalColumns(r, view.QueryColumns)
	}
	if err != nil {
		if outerUse == 0 {
			err = b.errorf(at, "in the view %s: %w", name, err)
		}
		return nil, err
	}
	if !slices.Equal(r.names(), view.Columns) {
		r = renamed(r, view.Columns)
	}
	return commented(r, view.Comments), nil
}

// commented gives each column its comment, if that is not empty.
func commented(r *relation, comments []types.Metadata) *relation {
	copies := map[*logical.Column]*logical.Column{}
	for i, comment := range comments {
		if comment != "" {
			copies[r.slots[i].column] = logical.Edited(r.slots[i].column, func(column *logical.Column) { column.Metadata = comment })
		}
	}
	if len(copies) == 0 {
		return r
	}
	slots := slices.Clone(r.slots)
	for i, s := range slots {
		slots[i].column = cmp.Or(copies[s.column], s.column)
	}
	return &relation{node: replaceColumns(r.node, copies), slots: slots}
}

// originalColumns picks a view's columns by name, after a table under it has changed.
func (b *binder) originalColumns(r *relation, names []string) (*relation, error) {
	rest := slices.Clone(r.slots)
	picked, err := mapAll(names, func(name string) (slot, error) {
		i := b.indexOf(slotNames(rest), name)
		if i < 0 {
			return slot{}, fmt.Errorf("its query no longer has the column %s; create the view again", name)
		}
		found := rest[i]
		rest = slices.Delete(rest, i, i+1)
		return found, nil
	})
	if err != nil {
		return nil, err
	}
	return &relation{node: project(r.node, logical.PassThrough(slotColumns(picked))), slots: picked}, nil
}
