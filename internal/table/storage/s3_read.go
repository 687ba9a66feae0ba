package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// readAttempts is how many responses in a row may break off before their first byte. The client itself
// repeats a request that gets no response.
const readAttempts = 3

// objectContent reads one version of an object, with a request for each range.
type objectContent struct {
	object
	ctx     context.Context
	version string
	// gone is the error for an object that is not there.
	gone error
}

func (o object) open(ctx context.Context, file *File) (content, error) {
	return &objectContent{object: o, ctx: ctx, version: file.version, gone: ErrChanged}, nil
}

// ReadAt goes on from where a connection was dropped.
func (c *objectContent) ReadAt(p []byte, offset int64) (int, error) {
	done := 0
	for failures := 0; ; {
		n, interrupted, err := c.readOnce(p[done:], offset+int64(done))
		if done, failures = done+n, failures+1; n > 0 {
			failures = 0
		}
		switch {
		case err == nil:
			return done, nil
		case c.ctx.Err() != nil:
			return done, c.ctx.Err()
		case !interrupted:
			return done, err
		case failures == readAttempts:
			return done, fmt.Errorf("%w, %d times in a row", err, failures)
		}
	}
}

func (c *objectContent) readOnce(p []byte, offset int64) (n int, interrupted bool, err error) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	request := &s3.GetObjectInput{Bucket: &c.bucket.name, Key: &c.key, Range: aws.String(fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(p))-1))}
	if c.version != "" {
		request.IfMatch = &c.version
	}
	response, err := ask(ctx, c.bucket, func(client *s3.Client) (*s3.GetObjectOutput, error) { return client.GetObject(ctx, request) })
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			err = c.gone
		}
		return 0, ctx.Err() != nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if got := aws.ToString(response.ETag); c.version != "" && got != "" && strings.Trim(got, `"`) != strings.Trim(c.version, `"`) {
		return 0, false, ErrChanged
	}
	if offset > 0 && response.ContentRange == nil {
		return 0, false, errors.New("the server does not support ranged reads")
	}
	n, err = io.ReadFull(response.Body, p)
	return n, true, plainly(err)
}

// verify has nothing to do: every read asks for the version that was listed.
func (*objectContent) verify() error { return nil }
func (*objectContent) Close() error  { return nil }
