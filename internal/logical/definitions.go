package logical

import "slices"

// MapDefinitions returns n with f applied to the columns that n itself defines. Their uses stay as they are.
func MapDefinitions(n Node, f func(*Column) *Column) Node {
	switch n := n.(type) {
	case *Scan:
		return Edited(n, func(n *Scan) { n.Columns = redefinedColumns(n.Columns, f) })
	case *Values:
		return Edited(n, func(n *Values) { n.Columns = redefinedColumns(n.Columns, f) })
	case *Range:
		return Edited(n, func(n *Range) { n.Column = f(n.Column) })
	case *Project:
		return Edited(n, func(n *Project) { n.Items = redefinedItems(n.Items, f) })
	case *Expand:
		return Edited(n, func(n *Expand) { n.Columns = redefinedColumns(n.Columns, f) })
	case *Generate:
		return Edited(n, func(n *Generate) { n.Columns = redefinedColumns(n.Columns, f) })
	case *Union:
		return Edited(n, func(n *Union) { n.Columns = redefinedColumns(n.Columns, f) })
	case *Recursion:
		return Edited(n, func(n *Recursion) { n.Columns = redefinedColumns(n.Columns, f) })
	case *LastLevel:
		return Edited(n, func(n *LastLevel) { n.Columns = redefinedColumns(n.Columns, f) })
	case *Aggregate:
		return Edited(n, func(n *Aggregate) {
			n.Keys, n.Calls = redefinedItems(n.Keys, f), slices.Clone(n.Calls)
			for i := range n.Calls {
				n.Calls[i].Column = f(n.Calls[i].Column)
			}
		})
	case *Window:
		return Edited(n, func(n *Window) {
			n.Calls = slices.Clone(n.Calls)
			for i := range n.Calls {
				n.Calls[i].Column = f(n.Calls[i].Column)
			}
		})
	case *Join:
		return Edited(n, func(n *Join) {
			if n.Exists != nil {
				n.Exists = f(n.Exists)
			}
		})
	}
	return n
}

func redefinedColumns(old []*Column, f func(*Column) *Column) []*Column {
	columns := make([]*Column, len(old))
	for i, column := range old {
		columns[i] = f(column)
	}
	return columns
}

func redefinedItems(old []Item, f func(*Column) *Column) []Item {
	items := slices.Clone(old)
	for i, item := range items {
		// An item that passes its column through does not define it.
		if item.Expr != Expr(item.Column) {
			items[i].Column = f(item.Column)
		}
	}
	return items
}
