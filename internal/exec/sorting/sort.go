package sorting

import (
	"cmp"
	"errors"
	"math"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
)

type operator struct {
	input   stream.Rows
	order   vector.Order
	width   int // of the output; computed keys follow it
	count   int64
	metrics *exec.Metrics
}

// New returns the operator for ORDER BY. It pushes all its rows as worker 0.
func New(keys []logical.SortKey, input stream.Rows, metrics *exec.Metrics) exec.Operator {
	return NewTop(keys, math.MaxInt64, input, metrics)
}

// NewTop is New for only the first count rows, which must be at least one.
func NewTop(keys []logical.SortKey, count int64, input stream.Rows, metrics *exec.Metrics) exec.Operator {
	columns := NewColumns(input)
	order := columns.Order(keys)
	return &operator{input: columns.Rows(), order: order, width: len(input.Columns), count: count, metrics: metrics}
}

func (o *operator) Run(q *exec.Query, out exec.Sink) (err error) {
	account := q.Memory.NewAccount()
	defer o.metrics.Close(account)
	sorter := NewSorter(q, logical.TypesOf(o.input.Columns), o.order, account, o.metrics)
	defer func() { err = cmp.Or(err, sorter.Close()) }()
	if o.count <= mostTopRows {
		err = runTop(q, o.input, int(o.count), sorter)
	} else {
		err = o.input.Run(q, sorter)
	}
	if err != nil {
		return err
	}
	left, enough := o.count, errors.New("enough rows")
	view := vector.NewBatch(sorter.columns[:o.width])
	err = sorter.Each(func(b *vector.Batch) error {
		view.Slice(b, 0, int(min(left, int64(b.Len))))
		if err := out.Push(0, view); err != nil {
			return err
		}
		if left -= int64(view.Len); left == 0 {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}
