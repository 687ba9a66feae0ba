package runner

import (
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/logical"
)

const (
	// mostValues bounds a batch's rows times its columns: 8 MiB of words.
	mostValues = vector.BatchBytes
	// What an operator computes on the way is never copied, so it may be this many times more, if the limit has room.
	mostScratch = 4
)

// batchRowsFor returns how many rows a batch of q may have, given the plan's widest operator.
func batchRowsFor(q *exec.Query, root logical.Node) int {
	const fewest = 16
	scratch := int(max(mostValues, min(q.Memory.Limit()/2/8/int64(q.Workers), mostScratch*mostValues)))
	rows := min(q.BatchRows, mostValues/max(1, len(root.Output())))
	seen := map[logical.Node]bool{}
	var visit func(logical.Node)
	visit = func(node logical.Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		if exprs := logical.Exprs(node); len(exprs) > 0 {
			rows = min(rows, mostValues/len(exprs), scratch/vectorsFor(exprs))
		}
		for _, input := range logical.Inputs(node) {
			visit(input)
		}
	}
	visit(root)
	return max(rows, min(q.BatchRows, fewest))
}

// vectorsFor counts the vectors that computing exprs fills.
func vectorsFor(exprs []logical.Expr) int {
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
	for _, e := range exprs {
		count(e)
	}
	return len(counted)
}
