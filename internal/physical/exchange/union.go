package exchange

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

func (p *Planner) union(inputs []*Input, n *logical.Union) Layout {
	if !p.features().UnionKeepsPartitioning || !p.Settings.UnionKeepsPartitioning {
		return Unpartitioned("a union keeps no partitioning")
	}
	var first Partitioning
	for i, in := range inputs {
		has, ok := in.From.Output.After(byPosition(n.Columns, in.From.Logical.Output())).only()
		if i == 0 {
			first = has
		}
		sameKeys := slices.EqualFunc(has.keys, first.keys, func(a, b synonyms) bool { return a.has(b[0]) })
		if !ok || has.Scheme != ByHash && has.Scheme != Single || has.Scheme != first.Scheme || has.Count != first.Count || !sameKeys {
			return Unpartitioned("the inputs of its union are not partitioned alike")
		}
	}
	// Spark compares the first input's keys with its columns down to their qualifiers and nullability.
	// A table's own column differs from itself after an aggregate, a shuffle or a check for NULL.
	lead := inputs[0].From
	own, _ := lead.Output.only()
	first.untilChecked = own.buckets != nil && slices.ContainsFunc(own.Keys(), func(key logical.Expr) bool { return isColumnOf(key, own.buckets) })
	moved := first.Scheme == ByHash && own.buckets == nil
	if moved && yieldsTablesColumns(lead) || first.untilChecked && (lead.Output.table == nil || filtersOn(lead, own.Keys())) {
		return Unpartitioned(unrecognised)
	}
	first.cause, first.buckets = "each input of its union is partitioned", nil
	return first.Layout()
}

const unrecognised = "Spark does not see that the inputs of its union are partitioned alike, unless the first gives its keys aliases"

func byPosition(columns, sources []*logical.Column) []logical.Item {
	items := logical.PassThrough(columns)
	for i, source := range sources {
		items[i].Expr = source
	}
	return items
}

// yieldsTablesColumns reports whether an operator's columns are still as a scan made them.
func yieldsTablesColumns(o *Operator) bool {
	switch n := o.Logical.(type) {
	case *logical.Scan:
		return true
	case *logical.Project: // one that only picks a table's columns is part of the scan
		return o.Output.table != nil && every(n.Output(), func(c *logical.Column) bool { return isColumnOf(c, o.Output.table) })
	case *logical.Aggregate, *logical.Union, *logical.Expand:
		return false
	}
	return len(o.Inputs) > 0 && yieldsTablesColumns(o.Inputs[0].From)
}

func filtersOn(o *Operator, keys []logical.Expr) (filters bool) {
	o.Visit(func(o *Operator) {
		if filter, ok := o.Logical.(*logical.Filter); ok {
			filters = filters || logical.Uses(filter.Condition, func(c *logical.Column) bool { return slices.Contains(keys, logical.Expr(c)) })
		}
	})
	return filters
}

// checked returns the layout of a side whose keys a join has had checked for NULL.
func (l Layout) checked() Layout {
	if _, fragile := l.find(func(has Partitioning) bool { return has.untilChecked }); fragile {
		return Unpartitioned(unrecognised)
	}
	return l
}
