package physical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// FilterID names, within a plan, the filter that a join makes of its held side's values of one key.
type FilterID int

// NoFilter is no filter's ID.
const NoFilter FilterID = 0

// KeyFilter says that the result does not depend on rows whose column is NULL or not among a join's held keys.
// Such rows may be dropped, and may also appear: so the filter holds on either side of an outer join too.
type KeyFilter struct {
	Column *logical.Column
	ID     FilterID
}

// keysOn keeps the filters on the given columns.
func keysOn(keys []KeyFilter, columns []*logical.Column) []KeyFilter {
	return slices.DeleteFunc(slices.Clone(keys), func(key KeyFilter) bool { return !slices.Contains(columns, key.Column) })
}

// keysThrough restates filters on items as filters on the columns that they copy.
func keysThrough(keys []KeyFilter, items []logical.Item) []KeyFilter {
	var below []KeyFilter
	for _, key := range keys {
		if at := slices.IndexFunc(items, func(item logical.Item) bool { return item.Column == key.Column }); at >= 0 {
			below = withKey(below, StoredAs(items[at].Expr), key.ID)
		}
	}
	return below
}

// keysAcross adds, for each filter on a join's key, the same filter on the other side's.
func keysAcross(keys []KeyFilter, joinKeys []logical.JoinKey) []KeyFilter {
	all := slices.Clone(keys)
	for _, key := range keys {
		for _, pair := range joinKeys {
			if left, right := StoredAs(pair.Left), StoredAs(pair.Right); key.Column == left {
				all = withKey(all, right, key.ID)
			} else if key.Column == right {
				all = withKey(all, left, key.ID)
			}
		}
	}
	return all
}

func withKey(keys []KeyFilter, column *logical.Column, id FilterID) []KeyFilter {
	if key := (KeyFilter{column, id}); column != nil && !slices.Contains(keys, key) {
		return append(keys, key)
	}
	return keys
}

// StoredAs returns the column whose stored values are e's, or nil. Widening an integer changes nothing that is stored.
func StoredAs(e logical.Expr) *logical.Column {
	if cast, ok := logical.AsCall(e, logical.Cast); ok && widens(cast.Args[0].DataType(), cast.Type) {
		return StoredAs(cast.Args[0])
	}
	column, _ := e.(*logical.Column)
	return column
}

func widens(from, to types.Type) bool {
	return from.IsIntegral() && to.IsIntegral() && from.Kind <= to.Kind ||
		from.Kind == types.KindDecimal && to.Kind == types.KindDecimal && from.Scale == to.Scale &&
			from.Precision <= to.Precision && from.IsWide() == to.IsWide()
}
