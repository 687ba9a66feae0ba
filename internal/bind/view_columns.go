package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// asView gives the rows of a view's query the columns that the view was made with.
func (b *binder) asView(r *relation, view *catalog.Table, at placed) (_ *relation, err error) {
	if !slices.Equal(r.names(), view.View.QueryColumns) {
		if r, err = b.originalColumns(r, view, at); err != nil {
			return nil, err
		}
	}
	if view.View.Mode != catalog.SchemaTypeEvolution {
		if r, err = b.originalTypes(r, view, at); err != nil {
			return nil, err
		}
	}
	if names := types.Names(view.Columns); !slices.Equal(r.names(), names) {
		r = renamed(r, names)
	}
	return commented(r, view.Columns), nil
}

// originalColumns picks a view's columns by name, after a table under it has changed. Those of one name keep their order.
func (b *binder) originalColumns(r *relation, view *catalog.Table, at placed) (*relation, error) {
	fold := pick(b.settings.CaseSensitive, strings.Clone, strings.ToLower)
	found, wanted := map[string][]slot{}, map[string]int{}
	for _, s := range r.slots {
		found[fold(s.name)] = append(found[fold(s.name)], s)
	}
	for _, name := range view.View.QueryColumns {
		wanted[fold(name)]++
	}
	picked, err := mapAll(view.View.QueryColumns, func(name string) (slot, error) {
		key := fold(name)
		if left := found[key]; len(left) == wanted[key] {
			found[key], wanted[key] = left[1:], len(left)-1
			return left[0], nil
		}
		c := diag.IncompatibleViewSchemaChange.With(diag.Parts(view.Name), name, wanted[key], "["+strings.Join(slotNames(found[key]), ",")+"]", "CREATE OR REPLACE VIEW")
		if len(found[key]) == 0 {
			return slot{}, b.raise(at, c, "its query no longer has the column %s; create the view again", name)
		}
		return slot{}, b.raise(at, c, "its query now has %d columns named %s, and not %d; create the view again", len(found[key]), name, wanted[key])
	})
	if err != nil {
		return nil, err
	}
	return &relation{node: project(r.node, logical.PassThrough(slotColumns(picked))), slots: picked}, nil
}

// originalTypes casts the columns whose types have changed since the view was made.
func (b *binder) originalTypes(r *relation, view *catalog.Table, at placed) (*relation, error) {
	strict := b.inANSIMode()
	items, slots := logical.PassThrough(slotColumns(r.slots)), slices.Clone(r.slots)
	for i, s := range r.slots {
		from, to := s.column.Type, view.Columns[i].Type.Plain()
		if from.Plain().Equal(to) {
			continue
		}
		if view.View.Mode == catalog.SchemaBinding && !coerce.IsUpcast(from, to) {
			if view.Temporary { // Spark refuses it, but the new type harms nothing in a view that nobody else reads
				continue
			}
			return nil, b.raise(at, diag.CannotUpCast.With(s.name, from, to, ""),
				"the column %s was %s and is now %s, which WITH SCHEMA BINDING does not allow; create the view again", s.name, to, from)
		}
		cast, err := expr.Cast(s.column, to, b.pos(at), strict)
		if err != nil {
			return nil, b.locate(at, err)
		}
		slots[i].column = logical.NewColumn(s.name, to)
		items[i] = logical.Item{Column: slots[i].column, Expr: cast}
	}
	return &relation{node: project(r.node, items), slots: slots}, nil
}

// commented gives each column the metadata of its field, if that has any.
func commented(r *relation, fields []types.Field) *relation {
	copies := map[*logical.Column]*logical.Column{}
	for i, field := range fields {
		if field.Metadata != "" {
			copies[r.slots[i].column] = logical.Edited(r.slots[i].column, func(column *logical.Column) { column.Metadata = field.Metadata })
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
