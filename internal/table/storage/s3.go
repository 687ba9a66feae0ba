package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
)

// patience is how long a server may take to answer, or to deliver one ranged read, before it is asked again.
const patience = time.Minute

// object is a place in object storage. Its key may be empty, a prefix or a glob.
type object struct {
	bucket *bucket
	// root is the path up to the key, such as "s3a://bucket/".
	root, key string
}

// objectAt opens the bucket of a path, once, with the AWS settings of the environment and the user's files.
func (s *Store) objectAt(ctx context.Context, path string) (object, error) {
	scheme, rest, _ := strings.Cut(path, "://")
	name, key, _ := strings.Cut(rest, "/")
	if name == "" {
		return object{}, errors.New("it names no bucket")
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.buckets[name] == nil {
		opened, err := s.openBucket(ctx, name)
		if err != nil {
			return object{}, err
		}
		if s.buckets == nil {
			s.buckets = map[string]*bucket{}
		}
		s.buckets[name] = opened
	}
	return object{bucket: s.buckets[name], root: scheme + "://" + name + "/", key: key}, nil
}

func (s *Store) openBucket(ctx context.Context, name string) (*bucket, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithHTTPClient(awshttp.NewBuildableClient()), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("the AWS settings are wrong: %w", err)
	}
	// The settings may have added certificates to the transport. Owning it lets Close end its connections.
	transport := settings.HTTPClient.(*awshttp.BuildableClient).GetTransport()
	transport.ResponseHeaderTimeout = patience
	s.transports = append(s.transports, transport)
	settings.Region = cmp.Or(settings.Region, defaultRegion)
	settings.HTTPClient = &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	b := &bucket{name: name, settings: settings}
	b.moveTo(settings.Region)
	return b, nil
}

// folder returns the prefix of the keys inside the object, taken as a folder.
func (o object) folder() string {
	if o.key == "" || strings.HasSuffix(o.key, "/") {
		return o.key
	}
	return o.key + "/"
}

func (o object) at(key string) object { return object{o.bucket, o.root, key} }

// plainly cuts an error of the S3 client down to its cause.
func plainly(err error) error {
	refusal, isRefusal := errors.AsType[smithy.APIError](err)
	response, hasResponse := errors.AsType[*awshttp.ResponseError](err)
	if !isRefusal || !hasResponse {
		if broken, ok := errors.AsType[*net.OpError](err); ok {
			return fmt.Errorf("the connection failed: %w", broken)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the connection was dropped")
		}
		return err
	}
	code := refusal.ErrorCode()
	cause := strings.TrimSuffix(code+": "+strings.TrimSuffix(refusal.ErrorMessage(), "."), ": "+code)
	switch status := response.HTTPStatusCode(); {
	case code == "NoSuchBucket":
		return fmt.Errorf("the bucket is missing: %w", fs.ErrNotExist)
	case status == http.StatusNotFound:
		return fs.ErrNotExist
	case status == http.StatusPreconditionFailed:
		return ErrChanged
	case status == http.StatusForbidden || status == http.StatusUnauthorized:
		return fmt.Errorf("%w (%s); check the AWS credentials", fs.ErrPermission, cause)
	}
	return fmt.Errorf("the server answered %s", cause)
}
