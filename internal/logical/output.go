package logical

import (
	"slices"
)

// Output implements Node.
func (n *Scan) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *Values) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *OneRow) Output() []*Column { return nil }

// Output implements Node.
func (n *Range) Output() []*Column { return []*Column{n.Column} }

// Output implements Node.
func (n *Project) Output() []*Column { return itemColumns(n.Items) }

// Output implements Node.
func (n *Filter) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *Sample) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *Aggregate) Output() []*Column {
	columns := itemColumns(n.Keys)
	for _, call := range n.Calls {
		columns = append(columns, call.Column)
	}
	return columns
}

// Output implements Node.
func (n *Expand) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *Sort) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *Repartition) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *Limit) Output() []*Column { return n.Input.Output() }

// Output implements Node.
func (n *Window) Output() []*Column { return slices.Clip(appendOutput(nil, n)) }

// Output implements Node.
func (n *Generate) Output() []*Column { return slices.Clip(appendOutput(nil, n)) }

// Output implements Node.
func (n *Union) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *SetOperation) Output() []*Column { return n.Left.Output() }

// Output implements Node.
func (n *Shared) Output() []*Column { return n.Input.Output() }

// appendOutput builds one list for a whole tree of nodes that add to their inputs' columns, and not one for each.
func appendOutput(columns []*Column, n Node) []*Column {
	switch n := n.(type) {
	case *Join:
		return n.appendOutput(columns)
	case *Filter:
		return appendOutput(columns, n.Input)
	case *Generate:
		return append(appendOutput(columns, n.Input), n.Columns...)
	case *Window:
		columns = appendOutput(columns, n.Input)
		for _, call := range n.Calls {
			columns = append(columns, call.Column)
		}
		return columns
	}
	return append(columns, n.Output()...)
}

func itemColumns(items []Item) []*Column {
	columns := make([]*Column, len(items))
	for i, item := range items {
		columns[i] = item.Column
	}
	return columns
}
