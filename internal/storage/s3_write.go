package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"golang.org/x/sync/errgroup"
)

const (
	// An upload holds about partsAtOnce+2 parts in memory. S3 allows an object 10,000 of them.
	partBytes   = 8 << 20
	partsAtOnce = 2
	// A folder's small files are uploaded, and old ones deleted, requestsAtOnce at a time.
	requestsAtOnce = 8
	smallFileBytes = 1 << 20
	// cleanUpTime is how long the removal of a failed upload may take.
	cleanUpTime = 10 * time.Second
)

// upload is an object under way. S3 shows it only once it is whole.
type upload struct {
	writer *blob.Writer
	cancel context.CancelFunc
}

func (o object) create(ctx context.Context) (draft, error) {
	if o.folder() == o.key {
		return nil, errIsFolder
	}
	ctx, cancel := context.WithCancel(ctx)
	writer, err := o.bucket.NewWriter(ctx, o.key, &blob.WriterOptions{ContentType: "application/octet-stream", BeforeWrite: o.tuneUpload})
	if err != nil {
		cancel()
		return nil, plainly(err)
	}
	return &upload{writer, cancel}, nil
}

// tuneUpload bounds an upload's memory, and has a cancelled one remove its parts, which would otherwise be kept and billed.
func (o object) tuneUpload(as func(any) bool) error {
	var client *s3.Client
	var manager *transfermanager.Client
	if o.bucket.As(&client) && as(&manager) {
		*manager = *transfermanager.New(client, func(options *transfermanager.Options) {
			options.PartSizeBytes, options.MultipartUploadThreshold, options.Concurrency = partBytes, partBytes, partsAtOnce
			options.FailTimeout, options.RequestChecksumCalculation = cleanUpTime, client.Options().RequestChecksumCalculation
		})
	}
	return nil
}

func (u *upload) Write(p []byte) (int, error) {
	n, err := u.writer.Write(p)
	return n, plainly(err)
}

func (u *upload) commit() error {
	defer u.cancel()
	return plainly(u.writer.Close())
}

func (u *upload) abort() {
	u.cancel()
	_ = u.writer.Close()
}

// remoteStaging keeps a folder's files in one temporary file until they are all whole.
type remoteStaging struct {
	object
	ctx  context.Context
	temp tempFile

	mutex sync.Mutex
	size  int64
	whole map[string]*stagedObject
}

// stagedObject is the parts of the temporary file that make up one object.
type stagedObject struct {
	staging *remoteStaging
	key     string
	parts   []io.Reader
	size    int
}

func (o object) stage(ctx context.Context, tempDir string) (staging, error) {
	if o.key == "" {
		return nil, errors.New("replacing it would empty the whole bucket")
	}
	named, err := o.named(ctx)
	if err != nil {
		return nil, err
	}
	if len(named) > 0 && named[0].Size > 0 {
		return nil, errIsFile
	}
	temp, err := newTempFile(tempDir)
	return &remoteStaging{object: o, ctx: ctx, temp: temp, whole: map[string]*stagedObject{}}, err
}

func (r *remoteStaging) create(name string) (draft, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	return &stagedObject{staging: r, key: r.folder() + name}, nil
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
	s.staging.whole[s.key] = s
	return nil
}

func (*stagedObject) abort() {}

func (s *stagedObject) send(ctx context.Context) error {
	target, err := s.staging.at(s.key).create(ctx)
	if err != nil {
		return err
	}
	if _, err := io.Copy(target, io.MultiReader(s.parts...)); err != nil {
		target.abort()
		return err
	}
	return target.commit()
}

// publish uploads the new objects and then deletes the old ones. If an upload fails, it deletes the new ones instead.
func (r *remoteStaging) publish() error {
	old := map[string]bool{}
	if err := r.each(r.ctx, r.folder(), "", func(found *blob.ListObject) { old[found.Key] = !isMarker(found.Key) }); err != nil {
		return err
	}
	// Deleting goes on after an interrupt, or the folder would hold both results.
	ctx := context.WithoutCancel(r.ctx)
	if started, err := r.sendAll(); err != nil {
		if left := r.remove(ctx, slices.DeleteFunc(started, func(key string) bool { return old[key] })); left != nil {
			return fmt.Errorf("%w; some new files may be left beside the old ones", err)
		}
		return err
	}
	maps.DeleteFunc(old, func(key string, isFile bool) bool { return !isFile || r.whole[key] != nil })
	if err := r.remove(ctx, slices.Collect(maps.Keys(old))); err != nil {
		return fmt.Errorf("the new files are in place, but old ones are left beside them: %w", err)
	}
	return nil
}

// sendAll sends the large files one by one, then the small ones together, and last the empty ones, such as _SUCCESS.
func (r *remoteStaging) sendAll() (started []string, err error) {
	var large, small, empty []*stagedObject
	for _, s := range r.whole {
		switch {
		case s.size > smallFileBytes:
			large = append(large, s)
		case s.size > 0:
			small = append(small, s)
		default:
			empty = append(empty, s)
		}
	}
	for _, round := range append(slices.Collect(slices.Chunk(large, 1)), small, empty) {
		group, failed := errgroup.WithContext(r.ctx)
		group.SetLimit(requestsAtOnce)
		for _, s := range round {
			if failed.Err() == nil {
				started = append(started, s.key)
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

func (r *remoteStaging) remove(ctx context.Context, keys []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	for _, key := range keys {
		group.Go(func() error {
			if err := plainly(r.bucket.Delete(ctx, key)); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}

func (r *remoteStaging) discard() { _ = r.temp.discard() }
