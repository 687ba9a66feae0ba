package stream

import (
	"errors"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
)

// Limit yields the rows from number Offset up to End, which is left out, and then stops its input.
type Limit struct {
	Input       exec.Operator
	Offset, End int64
}

// Run implements exec.Operator.
func (l Limit) Run(q *exec.Query, out exec.Sink) error {
	if l.End == l.Offset {
		return nil
	}
	// Each run has its own signal, so that a limit further down does not take it for its own.
	reached := errors.New("limit reached")
	var seen atomic.Int64
	var failure atomic.Pointer[error]
	err := l.Input.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		end := seen.Add(int64(b.Len))
		first := end - int64(b.Len)
		if from, to := max(first, l.Offset)-first, min(end, l.End)-first; from < to {
			if to-from < int64(b.Len) {
				part := vector.NewBatch(b.Types())
				part.Slice(b, int(from), int(to))
				b = part
			}
			if err := out.Push(worker, b); err != nil {
				failure.CompareAndSwap(nil, &err)
				return err
			}
		}
		if end >= l.End {
			return reached
		}
		return nil
	}))
	// Another worker's signal may have come first, and must not hide an error from above.
	if above := failure.Load(); above != nil {
		return *above
	}
	if errors.Is(err, reached) {
		return nil
	}
	return err
}
