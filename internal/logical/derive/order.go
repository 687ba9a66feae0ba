package derive

import (
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// KeepsOrder reports whether the order of a node's rows is the same in every run if that of its inputs is.
// Otherwise it varies with threads, memory and strategies.
func KeepsOrder(node logical.Node) bool {
	switch node := node.(type) {
	case *logical.Join, *logical.SetOperation, *logical.Aggregate, *logical.Expand, *logical.Window, *logical.Shared, *logical.Sort:
		return false
	case *logical.Recursion:
		return !node.Unordered
	case *logical.Scan:
		computed, ok := node.Table.(catalog.Computed)
		return !ok || !computed.OrderVaries()
	}
	return true
}

// OrderVaries reports whether a plan's rows may come in another order in another run.
func OrderVaries(plan logical.Node) (varies bool) {
	logical.Visit(plan, func(node logical.Node) { varies = varies || !KeepsOrder(node) })
	return varies
}
