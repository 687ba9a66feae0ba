// Package generate unnests arrays and maps.
package generate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Spec says what is unnested. Its fields are those of a physical.Generate.
type Spec struct {
	Collection          logical.Expr
	Generated           []*logical.Column
	WithPosition, Outer bool
}

type operator struct {
	spec  Spec
	input stream.Rows
}

// New returns an operator that adds the generated columns to each row of input, once for each element. It holds no rows.
func New(spec Spec, input stream.Rows) exec.Operator {
	return &operator{spec: spec, input: input}
}

func (o *operator) Run(q *exec.Query, out exec.Sink) error {
	unnesters := make([]*unnester, q.Workers)
	return o.input.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		if unnesters[worker] == nil {
			collection, err := expr.CompileList([]logical.Expr{o.spec.Collection}, o.input.Columns, q.Settings)
			if err != nil {
				return err
			}
			unnesters[worker] = &unnester{
				spec: o.spec, q: q, collection: collection, out: vector.NewBatch(logical.TypesOf(slices.Concat(o.input.Columns, o.spec.Generated))),
				emit: func(b *vector.Batch) error { return out.Push(worker, b) },
			}
		}
		return unnesters[worker].push(b)
	}))
}

// noElement stands for the row of NULLs that OUTER gives an empty collection.
const noElement = -1

// unnester is one worker's state. Row i of the next output batch joins rows[i] with elements[i].
type unnester struct {
	spec           Spec
	q              *exec.Query
	collection     *expr.List
	emit           func(*vector.Batch) error
	out            *vector.Batch
	rows, elements []int32
	first          int32 // the row of the input that the lists start at
	padded         []int
}

func (u *unnester) push(b *vector.Batch) error {
	return u.collection.Each(b, func(results *vector.Batch, first int) error { return u.unnest(b, first, results.Cols[0]) })
}

// unnest yields the elements of lists, which belong to the rows of b from first on.
func (u *unnester) unnest(b *vector.Batch, first int, lists *vector.Vector) error {
	u.first = int32(first)
	for row := range lists.Len {
		span := lists.Span(row)
		from, to := span.From, span.To
		if lists.IsNull(row) || from == to {
			if !u.spec.Outer {
				continue
			}
			from, to = noElement, noElement+1
		}
		for element := from; element < to; element++ {
			u.rows, u.elements = append(u.rows, u.first+int32(row)), append(u.elements, element)
			if len(u.rows) < u.q.BatchRows {
				continue
			}
			if err := u.flush(b, lists); err != nil {
				return err
			}
		}
	}
	return u.flush(b, lists)
}

func (u *unnester) flush(b *vector.Batch, lists *vector.Vector) error {
	if len(u.rows) == 0 {
		return u.q.Context.Err()
	}
	for i, col := range b.Cols {
		u.out.Cols[i].Share(col, u.rows)
	}
	u.fill(u.out.Cols[len(b.Cols):], lists)
	u.out.Len, u.rows, u.elements = len(u.rows), u.rows[:0], u.elements[:0]
	if err := u.q.Context.Err(); err != nil {
		return err
	}
	return u.emit(u.out)
}

func (u *unnester) fill(generated []*vector.Vector, lists *vector.Vector) {
	if slices.Max(u.elements) == noElement {
		for _, col := range generated {
			col.ResetNull(len(u.rows))
		}
		return
	}
	u.padded = u.padded[:0]
	for i, element := range u.elements {
		if element == noElement {
			u.padded, u.elements[i] = append(u.padded, i), 0
		}
	}
	if u.spec.WithPosition {
		generated[0].Reset(len(u.rows))
		for i, row := range u.rows {
			generated[0].Ints[i] = int64(u.elements[i] - lists.Span(int(row-u.first)).From)
		}
	}
	for i, col := range generated[len(generated)-len(lists.Children):] {
		col.Share(lists.Children[i], u.elements)
		col.Const = false
	}
	for _, col := range generated {
		for _, i := range u.padded {
			col.SetNull(i)
		}
	}
}
