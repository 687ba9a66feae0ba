package advise

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// filterSources has, for each column that a predicate tests, all the columns that hold its values or make them.
type filterSources []logical.ColumnSet

// narrows reports whether the predicate tests nothing but the tables under a node.
func (f filterSources) narrows(root logical.Node) bool {
	var stored []*logical.Column
	logical.Visit(root, func(n logical.Node) {
		if len(logical.Inputs(n)) == 0 {
			stored = append(stored, n.Output()...)
		}
	})
	return !slices.ContainsFunc(f, func(sources logical.ColumnSet) bool {
		return !slices.ContainsFunc(stored, func(c *logical.Column) bool { return sources.Covers(c) })
	})
}

// lineage follows values through the plan as it was written, where those of the clock and of variables are not yet folded into others.
type lineage struct {
	q *Query
	// from gives the columns that a column is made of or is equated with.
	from map[*logical.Column][]*logical.Column
	// fleeting has the columns that depend on the clock or a variable, and constant those that depend on no table.
	fleeting, constant map[*logical.Column]bool
}

// fleetingFilters finds the predicates that keep other rows on another run.
func fleetingFilters(q *Query) (filters []filterSources) {
	l := &lineage{q, map[*logical.Column][]*logical.Column{}, map[*logical.Column]bool{}, map[*logical.Column]bool{}}
	var nodes []logical.Node
	logical.Visit(q.Written.Root, func(n logical.Node) { nodes = append(nodes, n) })
	var terms []logical.Expr
	for _, n := range slices.Backward(nodes) {
		terms = append(terms, l.follow(n)...)
	}
	for _, term := range terms {
		equality, ok := logical.AsCall(term, logical.Equal)
		if !ok {
			continue
		}
		// Spark filters one column by what is asked of the other.
		if columns := logical.ColumnsIn(equality); len(columns) == 2 {
			l.from[columns[0]], l.from[columns[1]] = append(l.from[columns[0]], columns[1]), append(l.from[columns[1]], columns[0])
		}
	}
	for _, term := range terms {
		if !l.isFleeting(term) {
			continue
		}
		var filter filterSources
		for _, column := range logical.ColumnsIn(term) {
			if !l.constant[column] {
				filter = append(filter, l.sources(column, logical.NewColumnSet()))
			}
		}
		if filter != nil {
			filters = append(filters, filter)
		}
	}
	return filters
}

// follow notes the columns that a node defines, and returns its predicates.
func (l *lineage) follow(n logical.Node) []logical.Expr {
	var items []logical.Item
	switch n := n.(type) {
	case *logical.Filter:
		return logical.Conjuncts(n.Condition)
	case *logical.Join:
		return logical.Conjuncts(n.Condition)
	case *logical.Project:
		items = n.Items
	case *logical.Aggregate:
		items = n.Keys
	case *logical.Union:
		for _, input := range n.Inputs {
			for i, column := range input.Output() {
				items = append(items, logical.Item{Column: n.Columns[i], Expr: column})
			}
		}
	}
	for _, item := range items {
		if column, used := item.Column, logical.ColumnsIn(item.Expr); item.Expr != column {
			l.from[column], l.fleeting[column] = append(l.from[column], used...), l.fleeting[column] || l.isFleeting(item.Expr)
			l.constant[column] = !slices.ContainsFunc(l.from[column], func(c *logical.Column) bool { return !l.constant[c] })
		}
	}
	return nil
}

func (l *lineage) isFleeting(e logical.Expr) bool {
	return logical.ContainsExpr(e, func(part logical.Expr) bool {
		switch part := part.(type) {
		case *logical.Literal:
			return l.q.IsFleeting(part)
		case *logical.Column:
			return l.fleeting[part]
		case *logical.Subquery:
			found := false
			logical.Visit(part.Plan, func(n logical.Node) {
				found = found || slices.ContainsFunc(logical.Exprs(n), l.isFleeting)
			})
			return found
		}
		return false
	})
}

func (l *lineage) sources(column *logical.Column, found logical.ColumnSet) logical.ColumnSet {
	if !found.Covers(column) {
		found.Add(column)
		for _, source := range l.from[column] {
			l.sources(source, found)
		}
	}
	return found
}
