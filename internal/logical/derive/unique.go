package derive

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// Key is a set of columns in which no two rows agree. The empty key means that there is at most one row.
type Key []*logical.Column

// Within reports whether each of the key's columns is among columns.
func (k Key) Within(columns []*logical.Column) bool {
	return !slices.ContainsFunc(k, func(column *logical.Column) bool { return !slices.Contains(columns, column) })
}

// UniqueKeys returns the keys that Spark knows n to have.
func UniqueKeys(n logical.Node) []Key {
	switch n := n.(type) {
	case *logical.Project:
		return projectKeys(UniqueKeys(n.Input), n.Items)
	case *logical.Aggregate:
		grouping := Key(n.Output()[:len(n.Keys)])
		inherited := projectKeys(UniqueKeys(n.Input), n.Keys)
		if len(inherited) > 0 {
			return inherited
		}
		return []Key{grouping}
	case *logical.Limit:
		if n.Local || MaxRows(n) > 1 {
			return UniqueKeys(n.Input)
		}
		var keys []Key
		for _, column := range n.Output() {
			keys = append(keys, Key{column})
		}
		return keys
	case *logical.Join:
		return joinKeys(n)
	case *logical.Filter:
		return UniqueKeys(n.Input)
	case *logical.Sample, *logical.Sort, *logical.Repartition, *logical.Window, *logical.Hinted, *logical.Shared:
		return UniqueKeys(logical.Inputs(n)[0])
	}
	return nil
}

// projectKeys keeps the keys that survive items, both under their own names and under new ones.
func projectKeys(keys []Key, items []logical.Item) []Key {
	var projected []Key
	for _, key := range keys {
		var renamed, kept Key
		for _, column := range key {
			var alias *logical.Column
			for _, item := range items {
				if item.Expr == column && (alias == nil || item.Column != column) {
					alias = item.Column
				}
			}
			if alias != nil {
				renamed = append(renamed, alias)
			}
			if logical.ItemFor(items, column) == column {
				kept = append(kept, column)
			}
		}
		if len(renamed) == len(key) {
			projected = append(projected, renamed)
		}
		if len(kept) == len(key) && !slices.Equal(kept, renamed) {
			projected = append(projected, kept)
		}
	}
	return projected
}

func joinKeys(j *logical.Join) []Key {
	left := UniqueKeys(j.Left)
	if j.Type == joinselect.LeftSemi || j.Type == joinselect.LeftAnti {
		return left
	}
	right := UniqueKeys(j.Right)
	var keys []Key
	if (j.Type == joinselect.Inner || j.Type == joinselect.LeftOuter) && len(left) > 0 && joinsOnKey(j, joinselect.Right, right) {
		keys = left
	}
	if (j.Type == joinselect.Inner || j.Type == joinselect.RightOuter) && len(right) > 0 && joinsOnKey(j, joinselect.Left, left) {
		keys = slices.Concat(keys, right)
	}
	return keys
}

// JoinsOnUniqueKey reports whether the join's equalities cover a key of the side,
// so that a row of the other side has at most one match.
func JoinsOnUniqueKey(j *logical.Join, side joinselect.Side) bool {
	if side == joinselect.Left {
		return joinsOnKey(j, side, UniqueKeys(j.Left))
	}
	return joinsOnKey(j, side, UniqueKeys(j.Right))
}

func joinsOnKey(j *logical.Join, side joinselect.Side, keys []Key) bool {
	if len(keys) == 0 {
		return false
	}
	equalities, _ := SplitCondition(j)
	var columns []*logical.Column
	for _, equality := range equalities {
		operand := equality.Right
		if side == joinselect.Left {
			operand = equality.Left
		}
		// Spark wraps null-safe and floating-point keys in functions, and then no longer sees the column.
		if column, ok := operand.(*logical.Column); ok && !equality.NullSafe && !column.Type.IsFloating() {
			columns = append(columns, column)
		}
	}
	return len(equalities) > 0 && slices.ContainsFunc(keys, func(key Key) bool { return key.Within(columns) })
}
