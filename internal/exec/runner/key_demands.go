package runner

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec/keyfilter"
	"github.com/tenon-sql/tenon/internal/logical"
)

// keyDemand says that the result does not depend on rows whose column is NULL or not among a join's build keys.
// Such rows may be dropped, and may also appear: so the demand holds on either side of an outer join too.
type keyDemand struct {
	column *logical.Column
	slot   *keyfilter.Slot
}

// keysOn keeps the demands on the given columns.
func keysOn(keys []keyDemand, columns []*logical.Column) []keyDemand {
	return slices.DeleteFunc(slices.Clone(keys), func(key keyDemand) bool { return !slices.Contains(columns, key.column) })
}

// keysThrough restates demands on items as demands on the columns that they copy.
func keysThrough(keys []keyDemand, items []logical.Item) []keyDemand {
	var below []keyDemand
	for _, key := range keys {
		if at := slices.IndexFunc(items, func(item logical.Item) bool { return item.Column == key.column }); at >= 0 {
			below = withKey(below, storedAs(items[at].Expr), key.slot)
		}
	}
	return below
}

// keysAcross adds, for each demand on a join's key, the same demand on the other side's.
func keysAcross(keys []keyDemand, joinKeys []logical.JoinKey) []keyDemand {
	all := slices.Clone(keys)
	for _, key := range keys {
		for _, pair := range joinKeys {
			if left, right := storedAs(pair.Left), storedAs(pair.Right); key.column == left {
				all = withKey(all, right, key.slot)
			} else if key.column == right {
				all = withKey(all, left, key.slot)
			}
		}
	}
	return all
}

func withKey(keys []keyDemand, column *logical.Column, slot *keyfilter.Slot) []keyDemand {
	if key := (keyDemand{column, slot}); column != nil && !slices.Contains(keys, key) {
		return append(keys, key)
	}
	return keys
}

// storedAs returns the column whose stored values are e's, or nil. Widening an integer changes nothing that is stored.
func storedAs(e logical.Expr) *logical.Column {
	if cast, ok := logical.AsCall(e, logical.Cast); ok && widens(cast.Args[0].DataType(), cast.Type) {
		return storedAs(cast.Args[0])
	}
	column, _ := e.(*logical.Column)
	return column
}

func widens(from, to types.Type) bool {
	return from.IsIntegral() && to.IsIntegral() && from.Kind <= to.Kind ||
		from.Kind == types.KindDecimal && to.Kind == types.KindDecimal && from.Scale == to.Scale &&
			from.Precision <= to.Precision && from.IsWide() == to.IsWide()
}
