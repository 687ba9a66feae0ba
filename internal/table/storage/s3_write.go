package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/tenon-sql/tenon/internal/catalog"
)

const (
	// An upload holds about partsAtOnce+2 parts in memory. S3 allows an object 10,000 of them.
	partBytes   = 8 << 20
	partsAtOnce = 2
	// cleanUpTime is how long the removal of a failed upload may take.
	cleanUpTime = 10 * time.Second
	contentType = "application/octet-stream"
)

// upload is an object under way. S3 shows it only once it is whole.
type upload struct {
	*io.PipeWriter
	cancel context.CancelFunc
	done   chan struct{} // closed once err is set
	err    error
}

func (o object) create(ctx context.Context, mode catalog.WriteMode) (draft, error) {
	if isFolder, err := o.isFolder(ctx); err != nil {
		return nil, err
	} else if isFolder {
		return nil, ErrIsFolder
	}
	if mode == catalog.ErrorIfExists {
		if named, err := o.named(ctx); err != nil {
			return nil, err
		} else if len(named) > 0 {
			return nil, errFileExists(o.root + o.key)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	body, writer := io.Pipe()
	u := &upload{PipeWriter: writer, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(u.done)
		u.err = o.send(ctx, body, mode)
		_ = body.CloseWithError(u.err)
	}()
	return u, nil
}

// isFolder reports whether there are keys below the object's. A user who may write and not list is told no.
func (o object) isFolder(ctx context.Context) (bool, error) {
	for _, err := range o.keys(ctx, o.folder(), "/") {
		if errors.Is(err, fs.ErrPermission) {
			break
		}
		return err == nil, err
	}
	return o.folder() == o.key, nil
}

// send uploads in bounded memory. If it fails it removes its parts, which would otherwise be kept and billed.
// The body cannot be sent twice, so an earlier request must have found the bucket's region.
func (o object) send(ctx context.Context, body io.Reader, mode catalog.WriteMode) error {
	client := o.bucket.client.Load()
	manager := transfermanager.New(client, func(options *transfermanager.Options) {
		options.PartSizeBytes, options.MultipartUploadThreshold, options.Concurrency = partBytes, partBytes, partsAtOnce
		options.FailTimeout, options.RequestChecksumCalculation = cleanUpTime, client.Options().RequestChecksumCalculation
	})
	request := &transfermanager.UploadObjectInput{Bucket: &o.bucket.name, Key: &o.key, Body: body, ContentType: aws.String(contentType)}
	if mode == catalog.ErrorIfExists {
		request.IfNoneMatch = aws.String("*")
	}
	_, err := manager.UploadObject(ctx, request)
	if err = plainly(err); errors.Is(err, ErrChanged) {
		return errFileExists(o.root + o.key)
	}
	return err
}

// put uploads a small object in one request.
func (o object) put(ctx context.Context, body io.ReadSeeker) error {
	_, err := o.bucket.client.Load().PutObject(ctx, &s3.PutObjectInput{
		Bucket: &o.bucket.name, Key: &o.key, Body: body, ContentType: aws.String(contentType),
	})
	return plainly(err)
}

func (o object) remove(ctx context.Context) error {
	_, err := o.bucket.client.Load().DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &o.bucket.name, Key: &o.key})
	if err = plainly(err); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (u *upload) commit() error {
	defer u.cancel()
	_ = u.Close()
	<-u.done
	return u.err
}

func (u *upload) abort() {
	u.cancel()
	_ = u.CloseWithError(context.Canceled)
	<-u.done
}
