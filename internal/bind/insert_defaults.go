package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// insertDefaults says what DEFAULT means in the query of an INSERT.
type insertDefaults struct {
	query *syntax.Query
	// columns are those that the query fills, in its order. A report, which binds the query alone, has none.
	columns []types.Field
	// allowed says that the query has a list in which DEFAULT may stand.
	allowed bool
	// places has the position of each DEFAULT that is a whole value there.
	places map[*syntax.Name]int
}

// inSelectList is the place of an item whose position is known only once the stars before it are expanded.
const inSelectList = -1

func newInsertDefaults(query *syntax.Query, columns []types.Field) *insertDefaults {
	d := &insertDefaults{query: query, columns: columns, places: map[*syntax.Name]int{}}
	mark := func(e syntax.Expr, place int) {
		if name, ok := e.(*syntax.Name); ok && isDefault(name) {
			d.places[name] = place
		}
	}
	top := query.Root
	if list, ok := syntax.UnderArrangement(top).(*syntax.Project); ok {
		if _, star := list.Items[0].Expr.(*syntax.Star); star && len(list.Items) == 1 {
			top = list.Input
		} else {
			d.allowed = true
			for _, item := range list.Items {
				if item.Aliases == nil {
					mark(item.Expr, inSelectList)
				}
			}
		}
	}
	if values, ok := syntax.UnderArrangement(top).(*syntax.Values); ok {
		d.allowed = true
		for _, row := range values.Rows {
			for i, cell := range row {
				mark(cell, i)
			}
		}
	}
	return d
}

// insertedDefault binds a name that no column answers to. It returns nil unless that is the DEFAULT of an INSERT.
func (b *binder) insertedDefault(name *syntax.Name, s *scope) (logical.Expr, error) {
	d := b.defaults
	if d == nil || !d.allowed || !isDefault(name) {
		return nil, nil
	}
	place, whole := d.places[name]
	if !whole {
		return nil, b.raise(name, diag.DefaultPlacementInvalid.With(), "DEFAULT must be the whole value of a column, without an alias")
	}
	if place == inSelectList {
		place = len(s.selection.items)
	}
	if place >= len(d.columns) {
		return logical.Null(types.Null), nil
	}
	return b.defaultOf(name, d.columns[place])
}
