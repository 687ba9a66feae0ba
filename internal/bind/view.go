package bind

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// View is a stored query. It is bound again at each use, so it follows the tables that it names.
type View struct {
	query *syntax.Query
	// settings are those that the view was made under, which give its query its meaning for good.
	settings conf.Settings
	// sources names the query's columns when the view was created, and columns the view's own.
	sources, columns []string
}

// NewView checks a view's definition.
func NewView(env Env, create *syntax.CreateView) (*View, error) {
	name, err := TableName(create.Name)
	if err != nil {
		return nil, err
	}
	b := newBinder(env)
	if create.Replace {
		b.views = []string{name}
	}
	r, err := b.query(create.Query, enclosing{})
	if err != nil {
		return nil, err
	}
	view := &View{query: create.Query, settings: env.Settings, sources: r.names(), columns: r.names()}
	if create.Columns != nil {
		if len(create.Columns) != len(r.slots) {
			return nil, b.errorf(create.Name, "[CREATE_VIEW_COLUMN_ARITY_MISMATCH] the view names %d columns, but its query has %d", len(create.Columns), len(r.slots))
		}
		view.columns = identNames(create.Columns)
	}
	return view, nil
}

func (b *binder) useView(view *View, name string, at placed) (*relation, error) {
	if b.indexOf(b.views, name) >= 0 {
		return nil, b.errorf(at, "[RECURSIVE_VIEW] the view %s would read itself", name)
	}
	outerUse, outerSettings := b.viewUse, b.settings
	b.views, b.viewUse, b.settings = append(b.views, name), b.pos(at), view.settings.InStatementOf(outerSettings)
	r, err := b.query(view.query, enclosing{})
	b.views, b.viewUse, b.settings = b.views[:len(b.views)-1], outerUse, outerSettings
	if err == nil && !slices.Equal(r.names(), view.sources) {
		r, err = b.originalColumns(r, view.sources)
	}
	if err != nil {
		if outerUse == 0 {
			err = b.errorf(at, "in the view %s: %w", name, err)
		}
		return nil, err
	}
	if !slices.Equal(r.names(), view.columns) {
		r = renamed(r, view.columns)
	}
	return r, nil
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
