package scan

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// readAheadBytes is how much a worker keeps of a split whose turn has not come.
const readAheadBytes = 4 << 20

var errStopped = errors.New("another worker failed")

// turns lets workers read splits at the same time and yet pass them on in order. It also stops them all when one fails.
type turns struct {
	mutex   sync.Mutex
	changed *sync.Cond
	current atomic.Int64
	stopped atomic.Bool
	cause   error
}

func newTurns() *turns {
	t := &turns{}
	t.changed = sync.NewCond(&t.mutex)
	return t
}

func (t *turns) stop(cause error) {
	t.announce(func() {
		if t.cause == nil {
			t.cause = cause
		}
		t.stopped.Store(true)
	})
}

func (t *turns) announce(change func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change()
	t.changed.Broadcast()
}

func (t *turns) await(split int) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for t.current.Load() != int64(split) {
		if t.stopped.Load() {
			return errStopped
		}
		t.changed.Wait()
	}
	return nil
}

func (t *turns) read(split int, reader reading.Reader, emit func(*vector.Batch) error) error {
	var ahead []*vector.Batch
	var bytes int64
	catchUp := func() error {
		err := t.await(split)
		for ; err == nil && len(ahead) > 0; ahead = ahead[1:] {
			err = emit(ahead[0])
		}
		return err
	}
	var passErr error
	readErr := reader.Read(func(b *vector.Batch) error {
		if t.current.Load() != int64(split) {
			if bytes += b.Bytes(); bytes <= readAheadBytes {
				ahead = append(ahead, b.Clone())
				return nil
			}
		}
		if passErr = catchUp(); passErr == nil {
			passErr = emit(b)
		}
		return passErr
	})
	if passErr != nil {
		return passErr
	}
	// A fault waits its turn too: a LIMIT may end the scan before it.
	if err := catchUp(); err != nil {
		return err
	}
	if readErr == nil {
		t.announce(func() { t.current.Add(1) })
	}
	return readErr
}
