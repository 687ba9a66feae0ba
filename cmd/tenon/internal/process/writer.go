package process

import (
	"context"
	"io"
)

// Cancellable returns a writer that gives up when ctx ends, even if w is a pipe that nobody reads.
func Cancellable(ctx context.Context, w io.Writer) io.Writer { return &cancellable{ctx: ctx, w: w} }

type cancellable struct {
	ctx context.Context
	w   io.Writer
	// own is a copy of the bytes, since a write that is given up on goes on reading them.
	own []byte
}

func (c *cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	c.own = append(c.own[:0], p...)
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = c.w.Write(c.own)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-c.ctx.Done():
		return 0, c.ctx.Err()
	}
}
