package text

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

const (
	// A table of up to wholeBytes is read whole to infer its types. A larger one would be slow to open,
	// so sampledBytes of it are read, from the starts of up to sampledFiles.
	wholeBytes   = 32 << 20
	sampledBytes = 4 << 20
	sampledFiles = 8
	// countedBytes is how much is read to estimate the number of rows.
	countedBytes = 2 << 20
)

// reach says how much to sample: so many bytes of text, from the first files or from some spread over the table.
type reach struct {
	bytes  int64
	spread bool
}

// Sample passes chunks to look, on all cores, and its results to merge, in the files' order.
// It reports whether that was all of the table. Option samplingRatio sets the share to read.
func Sample[T any](ctx context.Context, files *Files, options format.Options,
	look func(*Chunk) (T, error), merge func(T),
) (whole bool, err error) {
	total := files.storedBytes(files.positions(false))
	r := reach{bytes: wholeBytes}
	if total > wholeBytes {
		r = reach{bytes: sampledBytes, spread: true}
	}
	if text, ok := options.Get("samplingRatio"); ok {
		ratio, err := strconv.ParseFloat(text, 64)
		if err != nil || !(ratio > 0 && ratio <= 1) {
			return false, fmt.Errorf("option samplingRatio is %q, which is not above 0 and at most 1", text)
		}
		if r = (reach{bytes: int64(ratio * float64(total)), spread: true}); ratio == 1 {
			r = reach{bytes: math.MaxInt64}
		}
	}
	share, err := sample(ctx, files, r, look, merge)
	return share == 1, err
}

// positions lists the files, or a few that are spread evenly among them.
func (f *Files) positions(spread bool) []int {
	count := len(f.List)
	if spread {
		count = min(count, sampledFiles)
	}
	positions := make([]int, count)
	for i := range positions {
		positions[i] = i * (len(f.List) - 1) / max(1, count-1)
	}
	return positions
}

// sample returns the share of the stored bytes that it read, which is 1 only if it saw every record.
func sample[T any](ctx context.Context, files *Files, r reach, look func(*Chunk) (T, error), merge func(T)) (float64, error) {
	c := &cutter{files: files, queue: files.positions(r.spread), chunkBytes: vector.BatchRows * chunkBytesPerRow}
	whole, perFile := len(c.queue) == len(files.List), r.bytes
	if r.spread {
		perFile /= int64(max(1, len(c.queue)))
	}
	workers, ctx := newOrderedGroup(ctx)
	var err error
	for read := int64(0); err == nil; {
		buffer := <-workers.buffers
		var chunk *Chunk
		if chunk, err = c.cut(ctx, buffer); err != nil || chunk == nil {
			break
		}
		workers.start(buffer, func() (func(), error) {
			if err := chunk.checkEncoding(); err != nil {
				return nil, err
			}
			result, err := look(chunk)
			return func() { merge(result) }, err
		})
		if read += int64(len(chunk.Text)); read > perFile || r.spread && chunk.Last {
			if !r.spread && len(c.queue) > 0 {
				whole, c.queue = false, nil
			}
			read, whole, err = 0, whole && chunk.Last, c.closeFile()
		}
	}
	if failed := workers.group.Wait(); failed != nil {
		err = failed
	}
	if err := errors.Join(err, c.closeFile()); err != nil || whole {
		return 1, err
	}
	total := files.storedBytes(files.positions(false))
	return float64(max(1, c.consumed())) / float64(total+2), nil
}

// orderedGroup runs jobs at the same time, each holding a buffer, and finishes them in the order they were started.
type orderedGroup struct {
	group    *errgroup.Group
	buffers  chan *[]byte
	previous chan error
}

func newOrderedGroup(ctx context.Context) (*orderedGroup, context.Context) {
	g := &orderedGroup{buffers: make(chan *[]byte, runtime.GOMAXPROCS(0)+1), previous: make(chan error, 1)}
	for range cap(g.buffers) {
		g.buffers <- new([]byte)
	}
	g.previous <- nil
	g.group, ctx = errgroup.WithContext(ctx)
	return g, ctx
}

// start runs job, and then what it returns once the jobs before it have succeeded.
func (g *orderedGroup) start(buffer *[]byte, job func() (finish func(), err error)) {
	before, done := g.previous, make(chan error, 1)
	g.previous = done
	g.group.Go(func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error while inferring types: %v", cause)
			}
			done <- err
			g.buffers <- buffer
		}()
		finish, err := job()
		if earlier := <-before; earlier != nil {
			return earlier
		}
		if err == nil {
			finish()
		}
		return err
	})
}
