package storage

import (
	"context"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// largestPut is well within the 5 GB that S3 takes in one request.
const largestPut = 1 << 30

// spooledObject waits on disk until it is whole. So many can be under way in little memory, and a failed request can be repeated.
type spooledObject struct {
	tempFile
	ctx context.Context
	to  object
}

func (s *Store) createSpooled(ctx context.Context, path string) (draft, error) {
	o, err := s.objectAt(ctx, path)
	if err != nil {
		return nil, err
	}
	file, err := newTempFile(s.TempDir)
	return spooledObject{file, ctx, o}, err
}

func (s spooledObject) commit() error {
	defer s.abort()
	size, err := s.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	} else if size > largestPut {
		return s.to.send(s.ctx, io.NewSectionReader(s, 0, size), catalog.Overwrite)
	}
	_, err = ask(s.ctx, s.to.bucket, func(client *s3.Client) (*s3.PutObjectOutput, error) {
		return client.PutObject(s.ctx, &s3.PutObjectInput{
			Bucket: &s.to.bucket.name, Key: &s.to.key, Body: io.NewSectionReader(s, 0, size), ContentType: aws.String(contentType),
		})
	})
	return err
}

func (s spooledObject) abort() { _ = s.discard() }
