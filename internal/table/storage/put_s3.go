package storage

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

const (
	// A put is tried putAttempts times, with a pause that starts at firstPause and doubles.
	putAttempts = 6
	firstPause  = 25 * time.Millisecond
)

var errUnconditional = errors.New("the server ignores If-None-Match, without which two writers could take the same name")

func (s *Store) putRemote(ctx context.Context, path string, data []byte) (Outcome, error) {
	o, err := s.objectAt(ctx, path)
	if err == nil {
		err = s.fault(OpCreate, path)
	}
	if err == nil {
		err = o.checkConditions(ctx)
	}
	if err == nil {
		err = s.fault(OpCommit, path)
	}
	if err != nil {
		return Failed, err
	}
	// A request that has left cannot be called back, so its end is awaited.
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*patience)
	defer cancel()
	otherwise := Failed
	for attempt := 1; ; attempt++ {
		status, err := o.putNew(settling, data)
		if err == nil {
			return Placed, nil
		}
		refused := status/100 == 4 || status == http.StatusNotImplemented
		if !refused || status == http.StatusPreconditionFailed {
			otherwise = Unsettled
		}
		if found, lookErr := o.compare(settling, data); lookErr == nil {
			return found, nil
		}
		// 409 says that another put of the key was under way, which may itself have failed.
		final := refused && status != http.StatusConflict && status != http.StatusPreconditionFailed && status != http.StatusTooManyRequests
		if final || attempt == putAttempts || ctx.Err() != nil {
			return otherwise, err
		}
		time.Sleep(firstPause << (attempt - 1))
	}
}

// putNew makes one request, so that its answer tells of the only attempt. The status is 0 if there was no answer.
func (o object) putNew(ctx context.Context, data []byte) (status int, err error) {
	_, err = ask(ctx, o.bucket, func(client *s3.Client) (*s3.PutObjectOutput, error) {
		answer, err := client.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &o.bucket.name, Key: &o.key, Body: bytes.NewReader(data), ContentType: aws.String(contentType), IfNoneMatch: aws.String("*"),
		}, func(options *s3.Options) { options.Retryer = aws.NopRetryer{} })
		status, _ = statusAndRegion(err)
		return answer, err
	})
	return status, err
}

// compare returns Placed if the object holds the data, and Taken if it holds something else.
func (o object) compare(ctx context.Context, data []byte) (Outcome, error) {
	response, err := ask(ctx, o.bucket, func(client *s3.Client) (*s3.GetObjectOutput, error) {
		return client.GetObject(ctx, &s3.GetObjectInput{Bucket: &o.bucket.name, Key: &o.key})
	})
	if err != nil {
		return Unsettled, err
	}
	defer func() { _ = response.Body.Close() }()
	there, err := io.ReadAll(io.LimitReader(response.Body, int64(len(data))+1))
	if bytes.Equal(there, data) {
		return Placed, err
	}
	return Taken, err
}

// checkConditions finds out, once, whether a server that is not Amazon's obeys If-None-Match. It puts a hidden object twice.
func (o object) checkConditions(ctx context.Context) error {
	if o.bucket.client.Load().Options().BaseEndpoint == nil || o.bucket.conditional.Load() {
		return nil
	}
	probe := o.at(o.key[:strings.LastIndex(o.key, "/")+1] + draftPrefix() + rand.Text())
	defer func() { _ = probe.remove(context.WithoutCancel(ctx)) }()
	var err error
	for placed, attempt := false, 0; attempt < putAttempts; attempt++ {
		var status int
		switch status, err = probe.putNew(ctx, []byte{0}); {
		case status == http.StatusPreconditionFailed:
			o.bucket.conditional.Store(true)
			return nil
		case err == nil && placed, status == http.StatusNotImplemented:
			return errUnconditional
		case errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist):
			return err
		}
		placed = placed || err == nil
	}
	return errors.Join(errors.New("the server did not show that it obeys If-None-Match"), err)
}
