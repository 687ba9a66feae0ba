package storage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/catalog"
)

const (
	// A folder's small files are uploaded, and old ones deleted, requestsAtOnce at a time.
	requestsAtOnce = 8
	smallFileBytes = 1 << 20
)

// remoteStaging keeps a folder's files in one temporary file until they are all whole.
type remoteStaging struct {
	object
	ctx     context.Context
	tempDir string
	temp    tempFile
	// mutex guards size and whole, as goroutines write files at the same time.
	mutex sync.Mutex
	size  int64
	whole []*stagedObject
}

// stagedObject is the parts of the temporary file that make up one object.
type stagedObject struct {
	staging *remoteStaging
	name    string
	parts   []io.Reader
	size    int
}

func (s *Store) newRemoteStaging(ctx context.Context, path string, mode catalog.WriteMode) (staging, error) {
	o, err := s.objectAt(ctx, path)
	if err != nil {
		return nil, err
	}
	if o.key = strings.TrimRight(o.key, "/"); o.key == "" && mode == catalog.Overwrite {
		return nil, errors.New("replacing it would empty the whole bucket")
	}
	named, err := o.named(ctx)
	if len(named) > 0 && named[0].Size > 0 {
		err = errIsFile
	}
	return &remoteStaging{object: o, ctx: ctx, tempDir: s.TempDir}, err
}

func (r *remoteStaging) contents() iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		for found, err := range r.keys(r.ctx, r.folder(), "") {
			if below := strings.TrimPrefix(found.key, r.folder()); (below != "" || err != nil) && !yield(r.listed(found, below), err) {
				return
			}
		}
	}
}

func (r *remoteStaging) start() (err error) {
	r.temp, err = newTempFile(r.tempDir)
	return err
}

func (r *remoteStaging) create(name string) (draft, error) {
	return &stagedObject{staging: r, name: name}, nil
}

func (s *stagedObject) Write(p []byte) (int, error) {
	r := s.staging
	r.mutex.Lock()
	defer r.mutex.Unlock()
	n, err := r.temp.WriteAt(p, r.size)
	s.parts, s.size = append(s.parts, io.NewSectionReader(r.temp, r.size, int64(n))), s.size+n
	r.size += int64(n)
	return n, err
}

func (s *stagedObject) commit() error {
	s.staging.mutex.Lock()
	defer s.staging.mutex.Unlock()
	s.staging.whole = append(s.staging.whole, s)
	return nil
}

func (*stagedObject) abort() {}

func (s *stagedObject) send(ctx context.Context) error {
	target, body := s.staging.child(s.name), io.MultiReader(s.parts...)
	if s.size > smallFileBytes {
		return target.send(ctx, body, catalog.Overwrite)
	}
	data := make([]byte, s.size)
	if _, err := io.ReadFull(body, data); err != nil {
		return err
	}
	return target.put(ctx, bytes.NewReader(data))
}

func (r *remoteStaging) child(name string) object { return r.at(r.folder() + name) }

// publish removes _SUCCESS, uploads the new objects, deletes those that they replace, and writes _SUCCESS.
// If it fails before the deletes, it puts the folder back as it was.
func (r *remoteStaging) publish(f *Folder) error {
	held, rival, err := f.resurvey()
	if err != nil {
		return err
	}
	if rival != "" {
		return ErrRaced
	}
	// Tidying goes on after an interrupt, or the folder would hold both results.
	ctx := context.WithoutCancel(r.ctx)
	_, wasMarked := held[successMarker]
	if wasMarked {
		if err := r.child(successMarker).remove(ctx); err != nil {
			return err
		}
	}
	started, err := r.sendAll()
	if err == nil {
		held, err = r.outlastRivals(f, started)
	}
	if err != nil {
		if r.removeAll(ctx, started) != nil {
			return fmt.Errorf("%w; some new files may be left beside the old ones", err)
		}
		if wasMarked && r.mark(ctx) != nil {
			return fmt.Errorf("%w; the old files are in place, but without %s", err, successMarker)
		}
		return err
	}
	replaced := slices.DeleteFunc(slices.Collect(maps.Keys(held)), func(name string) bool {
		return name == successMarker || !f.claims(name)
	})
	if err := r.removeAll(ctx, replaced); err != nil {
		return fmt.Errorf("the new files are in place, but old ones are left beside them: %w", err)
	}
	if err := r.mark(ctx); err != nil {
		return fmt.Errorf("the new files are in place, but without %s: %w", successMarker, err)
	}
	return nil
}

func (r *remoteStaging) mark(ctx context.Context) error {
	return r.child(successMarker).put(ctx, bytes.NewReader(nil))
}

// outlastRivals returns what the folder holds beside the uploaded files. S3 has no lock, but each writer lists after
// its uploads, so at least one of two sees the other. If both do, the one with the least name waits for the other to withdraw.
func (r *remoteStaging) outlastRivals(f *Folder, uploaded []string) (map[string]File, error) {
	const longestPause = 2 * time.Second
	for pause := 50 * time.Millisecond; ; pause *= 2 {
		held, rival, err := f.resurvey()
		if err != nil || rival == "" {
			return held, err
		}
		if pause > longestPause || len(uploaded) == 0 || rival < slices.Min(uploaded) {
			return nil, ErrRaced
		}
		select {
		case <-r.ctx.Done():
			return nil, r.ctx.Err()
		case <-time.After(pause):
		}
	}
}

// sendAll sends the large files one by one, and then the small ones together.
func (r *remoteStaging) sendAll() (started []string, err error) {
	var large, small []*stagedObject
	for _, s := range r.whole {
		if s.size > smallFileBytes {
			large = append(large, s)
		} else {
			small = append(small, s)
		}
	}
	for _, round := range append(slices.Collect(slices.Chunk(large, 1)), small) {
		group, failed := errgroup.WithContext(r.ctx)
		group.SetLimit(requestsAtOnce)
		for _, s := range round {
			if failed.Err() == nil {
				started = append(started, s.name)
				// Another's failure does not cancel an upload: it could still land after it had been cleaned up.
				group.Go(func() error { return s.send(r.ctx) })
			}
		}
		if err := cmp.Or(group.Wait(), r.ctx.Err()); err != nil {
			return started, err
		}
	}
	return started, nil
}

func (r *remoteStaging) removeAll(ctx context.Context, names []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	for _, name := range names {
		group.Go(func() error { return r.child(name).remove(ctx) })
	}
	return group.Wait()
}

func (r *remoteStaging) discard() { _ = r.temp.discard() }
