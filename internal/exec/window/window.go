// Package window computes window functions. It sorts its input, cuts that into segments of whole partitions,
// and reads a segment only through cursors that move forward, so that one on disk works like one in memory.
package window

import (
	"cmp"
	"slices"
	"sort"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Spec says which columns a window adds to its input: one for each call.
type Spec struct {
	PartitionBy []logical.Expr
	OrderBy     []logical.SortKey
	Calls       []logical.WindowCall
}

// output lists the columns of the window's batches.
func (s Spec) output(input []*logical.Column) []*logical.Column {
	columns := slices.Clone(input)
	for _, call := range s.Calls {
		columns = append(columns, call.Column)
	}
	return columns
}

type operator struct {
	Spec
	limit     rankLimit
	input     stream.Rows
	metrics   *exec.Metrics
	plainRows int
}

// New returns the operator for a window. It may leave out rows for which wanted, unless that is nil, would not be true.
func New(spec Spec, wanted logical.Expr, input stream.Rows, metrics *exec.Metrics) exec.Operator {
	return &operator{Spec: spec, limit: limitOf(spec.Calls, wanted), input: input, metrics: metrics, plainRows: plainRows}
}

// plan is where things are in a sorted row: the input's columns come first, and then what the calls read.
type plan struct {
	columns, output  []types.Type
	partition, order vector.Order
	functions        []func() function
	// copied lists the columns whose values a function copies.
	copied    []int
	limit     rankLimit
	plainRows int
}

// execution is what the workers of one run share.
type execution struct {
	q       *exec.Query
	account *memory.Account
	metrics *exec.Metrics
}

func (o *operator) Run(q *exec.Query, out exec.Sink) (err error) {
	columns := sorting.NewColumns(o.input)
	p := &plan{order: columns.Order(o.OrderBy), output: logical.TypesOf(o.output(o.input.Columns)), limit: o.limit, plainRows: o.plainRows}
	for _, e := range o.PartitionBy {
		p.partition = append(p.partition, vector.SortKey{Column: columns.Add(e), NullsFirst: true})
	}
	for _, call := range o.Calls {
		newFunction, err := p.compile(call, columns, q.Settings)
		if err != nil {
			return err
		}
		p.functions = append(p.functions, newFunction)
	}
	rows := columns.Rows()
	p.columns = logical.TypesOf(rows.Columns)

	account := q.Memory.NewAccount()
	defer o.metrics.Close(account)
	sorter := sorting.NewSorter(q, p.columns, slices.Concat(p.partition, p.order), account, o.metrics)
	defer func() { err = cmp.Or(err, sorter.Close()) }()
	if err := rows.Run(q, p.sifted(q, account, sorter)); err != nil {
		return err
	}
	x := &execution{q, account, o.metrics}
	if sorter.Spilled() {
		return p.newCollector(x, out).run(sorter)
	}
	sorted, err := sorter.InMemory()
	if err != nil {
		return err
	}
	return p.runInMemory(x, sorted, out)
}

// runInMemory shares the partitions among the workers.
func (p *plan) runInMemory(x *execution, sorted sorting.Sorted, out exec.Sink) error {
	q := x.q
	var tasks [][]int32
	for rows, cols := sorted.Rows, sorted.Batch.Cols; len(rows) > 0; {
		least := min(len(rows), q.BatchRows)
		end := least + sort.Search(len(rows)-least, func(i int) bool {
			return p.partition.Compare(cols, int(rows[least-1]), cols, int(rows[least+i])) != 0
		})
		tasks, rows = append(tasks, rows[:end]), rows[end:]
	}
	evaluators, batches := make([]*evaluator, q.Workers), make([]*vector.Batch, q.Workers)
	return q.Share(len(tasks), func(worker, task int) error {
		if evaluators[worker] == nil {
			evaluators[worker], batches[worker] = p.newEvaluator(x, worker, out), vector.NewBatch(p.markedColumns())
		}
		b := batches[worker]
		b.Len = len(tasks[task])
		for i, col := range sorted.Batch.Cols {
			b.Cols[i].Gather(col, tasks[task])
		}
		p.mark(b, nil)
		return evaluators[worker].run(&segment{batch: b, rows: b.Len})
	})
}
