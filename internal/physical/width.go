package physical

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/vector"
)

// mostValues bounds a batch's rows times the columns and computed values of one operator: 8 MiB of words.
const mostValues = vector.BatchBytes

// batchRowsFor returns how many rows a batch may have, up to most, given the plan's widest operator.
func batchRowsFor(root logical.Node, most int) int {
	const fewest = 16
	widest := max(1, len(root.Output()))
	seen := map[logical.Node]bool{}
	var visit func(logical.Node)
	visit = func(node logical.Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		widest = max(widest, widthOf(node))
		for _, input := range logical.Inputs(node) {
			visit(input)
		}
	}
	visit(root)
	return min(most, max(mostValues/widest, fewest))
}

// widthOf counts the vectors that a node fills for a batch. What a scan yields is counted where it is used.
func widthOf(node logical.Node) int {
	counted := map[logical.Expr]bool{}
	var count func(logical.Expr)
	count = func(e logical.Expr) {
		if counted[e] {
			return
		}
		counted[e] = true
		operands := logical.Operands(e)
		if _, isList := logical.AsCall(e, logical.In); isList {
			operands = operands[:1] // a long list is one table
		}
		for _, operand := range operands {
			count(operand)
		}
	}
	for _, e := range logical.Exprs(node) {
		count(e)
	}
	return len(counted)
}
