package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// combineUnions flattens unions of unions, and under DISTINCT those of DISTINCT unions too.
func combineUnions(_ *optimizer, root logical.Node) logical.Node {
	return down(root, func(n logical.Node) logical.Node {
		if union, ok := n.(*logical.Union); ok {
			return flatten(union, false)
		}
		if union := distinctUnion(n); union != nil {
			return logical.WithInput(n, flatten(union, true))
		}
		return n
	})
}

// distinctUnion returns the union of which n yields the distinct rows, or nil.
func distinctUnion(n logical.Node) *logical.Union {
	if a, ok := n.(*logical.Aggregate); ok && onlyGroups(a) {
		isKey := func(key logical.Item, column *logical.Column) bool { return key.Expr == logical.Expr(column) }
		if union, ok := a.Input.(*logical.Union); ok && slices.EqualFunc(a.Keys, union.Columns, isKey) {
			return union
		}
	}
	return nil
}

func flatten(union *logical.Union, distinct bool) *logical.Union {
	var inputs []logical.Node
	var add func(logical.Node)
	add = func(n logical.Node) {
		nested, _ := n.(*logical.Union)
		if nested == nil && distinct {
			nested = distinctUnion(n)
		}
		if nested == nil {
			inputs = append(inputs, n)
			return
		}
		for _, input := range nested.Inputs {
			add(input)
		}
	}
	add(union)
	if slices.Equal(inputs, union.Inputs) {
		return union
	}
	return &logical.Union{Inputs: inputs, Columns: union.Columns}
}

// pushProjectionThroughUnion computes a projection in each input of a union.
func pushProjectionThroughUnion(o *optimizer, root logical.Node) logical.Node {
	return down(root, func(n logical.Node) logical.Node {
		p, ok := n.(*logical.Project)
		if !ok {
			return n
		}
		union, ok := p.Input.(*logical.Union)
		if !ok || len(logical.NewColumnSet(p.Output())) < len(p.Items) || !o.deterministicNode(p) || slices.ContainsFunc(logical.Exprs(p), logical.BecomesJoin) {
			return n
		}
		// In a chain of unions each input would get a copy of every projection above it.
		const maxCopies = 200
		if !all(p.Items, func(item logical.Item) bool { return len(logical.Operands(item.Expr)) == 0 }) {
			if o.projectionCopies > maxCopies {
				return n
			}
			o.projectionCopies += len(union.Inputs)
		}
		pushed := &logical.Union{Columns: p.Output()}
		for _, input := range union.Inputs {
			pushed.Inputs = append(pushed.Inputs, projectUnionInput(p.Items, union.Columns, input))
		}
		return pushed
	})
}

func projectUnionInput(items []logical.Item, unionColumns []*logical.Column, input logical.Node) logical.Node {
	output := input.Output()
	projected := make([]logical.Item, len(items))
	for i, item := range items {
		e := inlineByPosition(item.Expr, unionColumns, output)
		column, isColumn := e.(*logical.Column)
		if !isColumn {
			column = item.Column.Fresh()
		}
		projected[i] = logical.Item{Column: column, Expr: e}
	}
	return &logical.Project{Input: input, Items: projected}
}
