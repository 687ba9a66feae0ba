package optimize

import (
	"maps"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// literalColumns holds the columns of a node that always have one value.
type literalColumns map[*logical.Column]logical.Expr

// propagateLiterals replaces each use of a column that a projection sets to a literal with the literal.
func propagateLiterals(_ *optimizer, root logical.Node) logical.Node {
	root, _ = withLiterals(root)
	return root
}

func withLiterals(n logical.Node) (logical.Node, literalColumns) {
	var known, passed literalColumns
	side := joinselect.Left
	j, _ := n.(*logical.Join)
	n = mapInputs(n, func(input logical.Node) logical.Node {
		input, below := withLiterals(input)
		known = merged(known, below)
		if j == nil || !derive.PadsWithNulls(j.Type, side) {
			passed = merged(passed, below)
		}
		side = joinselect.Right
		return input
	})
	if len(known) > 0 {
		n = logical.MapExprs(n, func(e logical.Expr) logical.Expr { return logical.Substitute(e, known) })
	}
	switch n := n.(type) {
	case *logical.Project:
		return n, literalItems(n.Items)
	case *logical.Aggregate:
		return n, literalItems(n.Keys)
	case *logical.Union, *logical.Expand, *logical.SetOperation:
		return n, nil
	}
	return n, passed
}

func merged(a, b literalColumns) literalColumns {
	if len(a) == 0 {
		return b
	}
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}

func literalItems(items []logical.Item) literalColumns {
	var literals literalColumns
	for _, item := range items {
		if _, ok := item.Expr.(*logical.Literal); ok {
			if literals == nil {
				literals = literalColumns{}
			}
			literals[item.Column] = item.Expr
		}
	}
	return literals
}
