package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"time"
)

// allTurns is what a writer takes. A reader takes one.
const allTurns = 1 << 30

// errInterrupted is the refusal of Peek.
var errInterrupted = errors.New("a statement on the warehouse was cut short, and explain and advise change nothing: run any query on it first, which undoes that statement")

// Peek calls look while no edit is under way, in any process. Made is false if the site has no folder yet,
// and then no records. Peek changes nothing, and so fails if a process was killed in the middle of an edit.
func (s *Site) Peek(ctx context.Context, look func(made bool) error) error {
	return s.locked(ctx, false, func(made bool) error {
		if !made {
			return look(false)
		} else if interrupted, err := s.isInterrupted(); interrupted || err != nil {
			return cmp.Or(err, errInterrupted)
		}
		return look(true)
	})
}

// Read is Peek, but first undoes the edit of a process that was killed.
func (s *Site) Read(ctx context.Context, look func(made bool) error) error {
	err := s.Peek(ctx, look)
	interrupted := errors.Is(err, errInterrupted)
	if !interrupted {
		return err
	}
	err = s.exclusively(ctx, func() error {
		interrupted = false
		return look(true)
	})
	if interrupted && err != nil {
		return fmt.Errorf("a statement on the warehouse was cut short, and must be settled before it is read: %w", err)
	}
	return err
}

// exclusively calls work while nothing else uses the site, which is then made and has no edit half done.
func (s *Site) exclusively(ctx context.Context, work func() error) error {
	return s.locked(ctx, true, func(bool) error {
		if err := s.settle(ctx); err != nil {
			return err
		}
		s.clearAbandonedDesks()
		return work()
	})
}

func (s *Site) locked(ctx context.Context, exclusive bool, work func(made bool) error) error {
	turns := int64(1)
	if exclusive {
		turns = allTurns
	}
	if err := s.turns.Acquire(ctx, turns); err != nil {
		return err
	}
	defer s.turns.Release(turns)
	if exclusive {
		if err := s.make(ctx); err != nil {
			return err
		}
	} else if made, err := isThere(s.metadata); err != nil {
		return err
	} else if !made {
		return work(false)
	}
	if !s.temporary {
		lock, err := s.lockOutOthers(ctx, exclusive)
		if err != nil {
			return err
		}
		defer func() { _ = lock.Close() }()
		if err := s.checkFormat(); err != nil {
			return err
		}
	}
	return work(true)
}

// lockOutOthers locks the formatFile until it is closed. Whoever waits for that holds the queueFile meanwhile,
// so that a stream of readers cannot keep a writer out.
func (s *Site) lockOutOthers(ctx context.Context, exclusive bool) (*os.File, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Patience,
		fmt.Errorf("another process has kept the warehouse %s locked for %s: try again when it has finished", s.root, s.Patience))
	defer cancel()
	// NFS grants an exclusive lock only on a file that is open for writing.
	flags, queueFlags := os.O_RDONLY, os.O_RDONLY
	if exclusive {
		flags, queueFlags = os.O_RDWR, os.O_RDWR|os.O_CREATE
	}
	lock, err := os.OpenFile(s.path(formatFile), flags, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Damaged(s.path(formatFile), errors.New("it is missing"))
	} else if err != nil && exclusive {
		return nil, failure("change the warehouse", s.root, err)
	} else if err != nil {
		return nil, failure("open", s.path(formatFile), err)
	}
	// The queue is only for fairness, so one that cannot be used is skipped.
	if queue, err := os.OpenFile(s.path(queueFile), queueFlags, 0o666); err == nil {
		defer func() { _ = queue.Close() }()
		_ = awaitLock(ctx, queue, true)
	}
	if err := s.store.do(OpLock, "lock", lock.Name(), func() error { return awaitLock(ctx, lock, exclusive) }); err != nil {
		_ = lock.Close()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, err
	}
	return lock, nil
}

// awaitLock asks again and again, as a call that blocks could not be cancelled.
func awaitLock(ctx context.Context, file *os.File, exclusive bool) error {
	const longestPause = 8 * time.Millisecond
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, longestPause) {
		if err := tryLockFile(file, exclusive); !errors.Is(err, errLocked) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}
