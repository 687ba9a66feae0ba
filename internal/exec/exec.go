// Package exec runs operators as push pipelines on all cores.
package exec

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// Operator produces rows. Run pushes them all into out and returns when it has freed what it held.
//
// A source starts the workers. A streaming operator runs its input into a sink of its own that pushes on to out.
// A blocking operator runs its input to the end and then starts workers as a source does.
// Rows that are in order are pushed by one worker at a time.
type Operator interface {
	Run(q *Query, out Sink) error
}

// Sink takes batches from workers that are numbered from 0 to Query.Workers-1. Only one goroutine
// acts as a worker at a time, so state that is indexed by worker needs no lock.
type Sink interface {
	// Push takes a batch of 1 to Query.BatchRows rows. The batch is read-only and lasts only for the call.
	// Its lists may be shared and its strings repeat, so a sink that copies rows takes them through Query.InParts.
	// After an error the caller stops and returns that error unchanged.
	Push(worker int, b *vector.Batch) error
}

// SinkFunc is a function as a Sink.
type SinkFunc func(worker int, b *vector.Batch) error

// Push implements Sink.
func (f SinkFunc) Push(worker int, b *vector.Batch) error { return f(worker, b) }

// Drain runs an operator and passes its rows to emit, from one goroutine at a time.
// No list is shared, and a batch with a Payload above vector.BatchBytes has one row.
func Drain(q *Query, operator Operator, emit func(*vector.Batch) error) error {
	var mutex sync.Mutex
	var failure error
	return operator.Run(q, SinkFunc(func(_ int, b *vector.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		if failure == nil {
			failure = b.EachUnshared(vector.BatchBytes, emit)
		}
		return failure
	}))
}

// Query is what the operators of one running query share.
type Query struct {
	Context   context.Context
	Settings  *conf.Settings
	Workers   int
	BatchRows int
	Memory    *memory.Budget
	Spill     *spill.Dir
	// ConstantHash makes every hash collide, for tests.
	ConstantHash bool
	// OnJoin, if set, is told of each index that a join builds, for tests. Any worker may call it.
	OnJoin func(*Query, JoinPass)
	// Progress, if set, is told how far the table being read has got, from 0 to 1. Workers call it at the same time.
	Progress func(table string, done float64)
}

// Hash is vector.Hash, subject to ConstantHash.
func (q *Query) Hash(cols []*vector.Vector, hashes []uint64) {
	if q.ConstantHash {
		clear(hashes)
		return
	}
	vector.Hash(cols, hashes)
}

// Parallel runs work once as each worker and returns the first error. A panic becomes an error.
func (q *Query) Parallel(work func(worker int) error) error {
	var (
		group sync.WaitGroup
		first atomic.Pointer[error]
	)
	run := func(worker int) {
		if err := Guard(func() error { return work(worker) }); err != nil {
			first.CompareAndSwap(nil, &err)
		}
	}
	for worker := 1; worker < q.Workers; worker++ {
		group.Go(func() { run(worker) })
	}
	run(0)
	group.Wait()
	if err := first.Load(); err != nil {
		return *err
	}
	return nil
}

// Share hands tasks 0 to tasks-1 to the workers in order, and stops at an error or a cancellation.
func (q *Query) Share(tasks int, work func(worker, task int) error) error {
	var next atomic.Int64
	claim := func(worker int) error {
		defer next.Store(int64(tasks))
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			if err := q.Context.Err(); err != nil {
				return err
			}
			if err := work(worker, task); err != nil {
				return err
			}
		}
		return nil
	}
	if tasks <= 1 {
		return claim(0)
	}
	return q.Parallel(claim)
}

// ErrInternal marks a fault in Tenon or in a library, as opposed to one in the query or the data.
var ErrInternal = errors.New("internal error")

// Guard runs work and turns a panic into an error, so that a fault cannot end a program that embeds Tenon.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v%s", ErrInternal, cause, panicSite())
		}
	}()
	return work()
}
