package runner

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// drawsFromSeed reports whether node's values depend on how many rows it has seen before.
func drawsFromSeed(node logical.Node) bool {
	return slices.ContainsFunc(logical.Exprs(node), expr.Seeded)
}

// inSequence plans input so that one worker gets all its rows, in an order that depends only on the data.
func (p *planner) inSequence(input logical.Node, columns []*logical.Column) (stream.Rows, error) {
	rows, err := p.plan(input, demand{columns: columns, ordered: true, repeatable: true})
	return stream.Rows{Operator: oneWorker{rows.Operator}, Columns: rows.Columns}, err
}

// sortedFully plans a node whose order varies with threads, memory and strategies. It sorts by every column
// that is used, after the node's own keys if it is a sort, so that rows which tie cannot be told apart.
func (p *planner) sortedFully(node logical.Node, d demand) (stream.Rows, error) {
	full := &logical.Sort{Input: node}
	metrics := &exec.Metrics{}
	if written, ok := node.(*logical.Sort); ok {
		full.Input, full.Keys, metrics = written.Input, slices.Clone(written.Keys), p.profile.Of(node)
	}
	used := among(node.Output(), d.columns)
	if _, isTable := node.(*logical.Scan); isTable {
		used = node.Output() // so that every query draws the same sample of it
	}
	// Columns are numbered as the query is written, whatever order its joins run in.
	byID := func(a, b *logical.Column) int { return cmp.Compare(a.ID, b.ID) }
	for _, column := range slices.SortedFunc(slices.Values(used), byID) {
		full.Keys = append(full.Keys, logical.SortKey{Expr: column, NullsFirst: true})
	}
	if len(full.Keys) == 0 {
		return p.plan(node, demand{})
	}
	bound, err := p.withScalars(full)
	if err != nil {
		return stream.Rows{}, err
	}
	rows, err := p.sort(bound.(*logical.Sort), demand{columns: d.columns, first: d.first}, metrics)
	return stream.Rows{Operator: p.profile.watch(rows.Operator, metrics), Columns: rows.Columns}, err
}

// oneWorker passes all batches on as the first worker's.
type oneWorker struct{ input exec.Operator }

func (o oneWorker) Run(q *exec.Query, out exec.Sink) error {
	var mutex sync.Mutex
	return o.input.Run(q, exec.SinkFunc(func(_ int, b *vector.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		return out.Push(0, b)
	}))
}
