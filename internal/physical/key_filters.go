package physical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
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
			below = withKey(below, derive.StoredAs(items[at].Expr), key.ID)
		}
	}
	return below
}

// keysAcross adds, for each filter on a join's key, the same filter on the other side's.
func keysAcross(keys []KeyFilter, joinKeys []logical.JoinKey) []KeyFilter {
	all := slices.Clone(keys)
	for _, key := range keys {
		for _, pair := range joinKeys {
			if left, right := derive.StoredAs(pair.Left), derive.StoredAs(pair.Right); key.Column == left {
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
