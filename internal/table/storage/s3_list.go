package storage

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/bmatcuk/doublestar/v4"
)

// listedKey is an object in a listing or, if it has a delimiter, a prefix that several share.
type listedKey struct {
	key, version string
	size         int64
	modified     time.Time
}

// keys yields the objects whose keys start with prefix, through all the pages of the listing.
func (o object) keys(ctx context.Context, prefix, delimiter string) iter.Seq2[listedKey, error] {
	return o.keysAfter(ctx, prefix, delimiter, "")
}

// keysAfter is keys from where the text after the prefix is above after.
func (o object) keysAfter(ctx context.Context, prefix, delimiter, after string) iter.Seq2[listedKey, error] {
	return func(yield func(listedKey, error) bool) {
		// XML cannot hold every character of a key.
		request := &s3.ListObjectsV2Input{Bucket: &o.bucket.name, Prefix: &prefix, EncodingType: s3types.EncodingTypeUrl}
		if delimiter != "" {
			request.Delimiter = &delimiter
		}
		if after != "" {
			request.StartAfter = aws.String(prefix + after)
		}
		for {
			page, err := ask(ctx, o.bucket, func(c *s3.Client) (*s3.ListObjectsV2Output, error) { return c.ListObjectsV2(ctx, request) })
			if err != nil {
				yield(listedKey{}, err)
				return
			}
			for _, found := range keysOf(page) {
				if page.EncodingType == s3types.EncodingTypeUrl {
					found.key, err = url.QueryUnescape(found.key)
				}
				if !yield(found, err) || err != nil {
					return
				}
			}
			if request.ContinuationToken = page.NextContinuationToken; aws.ToString(request.ContinuationToken) == "" {
				if aws.ToBool(page.IsTruncated) {
					yield(listedKey{}, errors.New("the server cut a listing short and gave no way to go on"))
				}
				return
			}
		}
	}
}

func keysOf(page *s3.ListObjectsV2Output) (keys []listedKey) {
	for _, o := range page.Contents {
		keys = append(keys, listedKey{aws.ToString(o.Key), aws.ToString(o.ETag), aws.ToInt64(o.Size), aws.ToTime(o.LastModified)})
	}
	for _, common := range page.CommonPrefixes {
		keys = append(keys, listedKey{key: aws.ToString(common.Prefix)})
	}
	return keys
}

// each visits all that keys yields.
func (o object) each(ctx context.Context, prefix, delimiter string, visit func(listedKey)) error {
	for found, err := range o.keys(ctx, prefix, delimiter) {
		if err != nil {
			return err
		}
		visit(found)
	}
	return nil
}

// isMarker reports whether a key only stands for a folder, as consoles and Hadoop's older clients write them.
func isMarker(key string) bool {
	return strings.HasSuffix(key, "/") || strings.HasSuffix(key, "_$folder$")
}

func (o object) listed(found listedKey, below string) File {
	return File{Path: o.root + found.key, Below: below, Size: found.size, Modified: found.modified, version: found.version, origin: o.at(found.key)}
}

// named returns the object of exactly this key, or nothing.
func (o object) named(ctx context.Context) ([]File, error) {
	if o.folder() == o.key {
		return nil, nil
	}
	head, err := ask(ctx, o.bucket, func(c *s3.Client) (*s3.HeadObjectOutput, error) {
		return c.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &o.bucket.name, Key: &o.key})
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return []File{o.listed(listedKey{o.key, aws.ToString(head.ETag), aws.ToInt64(head.ContentLength), aws.ToTime(head.LastModified)}, "")}, nil
}

func (o object) list(ctx context.Context) ([]File, error) {
	// An empty object may stand for a folder. A refusal may be for this key alone, and the listing's gives a reason.
	named, err := o.named(ctx)
	if len(named) > 0 && named[0].Size > 0 || err != nil && !errors.Is(err, fs.ErrPermission) {
		return named, err
	}
	var files []File
	exists := o.key == ""
	err = o.each(ctx, o.folder(), "", func(found listedKey) {
		exists = true
		if below := strings.TrimPrefix(found.key, o.folder()); !isMarker(found.key) && !hasHiddenPart(below) {
			files = append(files, o.listed(found, below))
		}
	})
	switch {
	case err != nil || exists:
		return files, err
	case len(named) > 0:
		return named, nil
	case isGlob(o.key):
		return o.glob(ctx)
	}
	return nil, fs.ErrNotExist
}

func (o object) glob(ctx context.Context) ([]File, error) {
	pattern := strings.TrimSuffix(o.key, "/")
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	prefix := pattern[:strings.IndexAny(pattern, globCharacters+`\`)]
	base := strings.LastIndex(prefix, "/") + 1
	var files []File
	err := o.each(ctx, prefix, "", func(found listedKey) {
		if below, ok := matchBelow(pattern, found.key); ok && !isMarker(found.key) && !hasHiddenPart(found.key[base:]) {
			files = append(files, o.listed(found, below))
		}
	})
	if err == nil && len(files) == 0 {
		return nil, errNoMatch
	}
	return files, err
}

// matchBelow reports whether a pattern matches a key or one of its folders, and returns what follows the longest match.
func matchBelow(pattern, key string) (below string, ok bool) {
	for end := len(key); end > 0; end = strings.LastIndex(key[:end], "/") {
		if doublestar.MatchUnvalidated(pattern, key[:end]) {
			return strings.TrimPrefix(key[end:], "/"), true
		}
	}
	return "", false
}

func (o object) children(ctx context.Context) ([]Entry, error) {
	var entries []Entry
	exists := o.key == ""
	err := o.each(ctx, o.folder(), "/", func(found listedKey) {
		exists = true
		if name := strings.TrimSuffix(strings.TrimPrefix(found.key, o.folder()), "/"); name != "" && !isMarker(name) {
			entries = append(entries, Entry{Name: name, Path: o.root + o.folder() + name, IsFolder: strings.HasSuffix(found.key, "/")})
		}
	})
	if err == nil && !exists {
		return nil, fs.ErrNotExist
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}
