package process

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// Signalled is the cause of a context that a signal ended.
type Signalled struct{ Signal syscall.Signal }

func (s Signalled) Error() string {
	if s.Signal == syscall.SIGINT {
		return "interrupted"
	}
	return s.Signal.String()
}

// Status returns the exit status that shells give a process which the signal killed.
func (s Signalled) Status() int { return 128 + int(s.Signal) }

// Unwrap makes a Signalled count as a cancellation.
func (s Signalled) Unwrap() error { return context.Canceled }

// OnSignal returns a context that ends, with a Signalled as its cause, at the first of the signals.
// If stop does not follow within grace, the process exits: it is stuck in a read or write that nothing
// can cancel. A grace of zero waits for ever.
func OnSignal(parent context.Context, grace time.Duration, signals ...os.Signal) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	received, stopped := make(chan os.Signal, 1), make(chan struct{})
	for _, s := range signals {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(received, s)
		}
	}
	go func() {
		var cause Signalled
		select {
		case <-stopped:
			return
		case s := <-received:
			cause.Signal, _ = s.(syscall.Signal)
			cancel(cause)
		}
		if grace == 0 {
			return
		}
		select {
		case <-stopped:
		case <-time.After(grace):
			os.Exit(cause.Status())
		}
	}()
	return ctx, func() {
		signal.Stop(received)
		close(stopped)
		cancel(nil)
	}
}

// SurviveClosedPipe makes a write to a closed standard output an error, so that there is time to tidy up.
func SurviveClosedPipe() { signal.Ignore(syscall.SIGPIPE) }

// IsClosedPipe reports whether err comes from writing to a pipe whose reader has gone.
func IsClosedPipe(err error) bool {
	const brokenPipe, pipeClosing = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" {
		return errors.Is(err, brokenPipe) || errors.Is(err, pipeClosing)
	}
	return errors.Is(err, syscall.EPIPE)
}
