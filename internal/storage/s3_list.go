package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/bmatcuk/doublestar/v4"
	"gocloud.dev/blob"
)

// each visits the objects whose keys start with prefix, through all the pages of the listing.
func (o object) each(ctx context.Context, prefix, delimiter string, visit func(*blob.ListObject)) error {
	listing := o.bucket.List(&blob.ListOptions{Prefix: prefix, Delimiter: delimiter})
	for {
		found, err := listing.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return plainly(err)
		}
		visit(found)
	}
}

// keys yields the objects whose keys start with prefix, through all the pages of the listing.
func (o object) keys(ctx context.Context, prefix, delimiter string) iter.Seq2[*blob.ListObject, error] {
	return func(yield func(*blob.ListObject, error) bool) {
		listing := o.bucket.List(&blob.ListOptions{Prefix: prefix, Delimiter: delimiter})
		for {
			found, err := listing.Next(ctx)
			if errors.Is(err, io.EOF) || !yield(found, plainly(err)) || err != nil {
				return
			}
		}
	}
}

// isMarker reports whether a key only stands for a folder, as consoles and Hadoop's older clients write them.
func isMarker(key string) bool {
	return strings.HasSuffix(key, "/") || strings.HasSuffix(key, "_$folder$")
}

func (o object) listed(found *blob.ListObject, below string) File {
	var stored s3types.Object
	found.As(&stored)
	return File{
		Path: o.root + found.Key, Below: below, Size: found.Size, Modified: found.ModTime,
		version: aws.ToString(stored.ETag), origin: o.at(found.Key),
	}
}

// named returns the object of exactly this key, or nothing.
func (o object) named(ctx context.Context) ([]File, error) {
	if o.folder() == o.key {
		return nil, nil
	}
	found, err := o.bucket.Attributes(ctx, o.key)
	if err != nil {
		if err = plainly(err); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return nil, err
	}
	return []File{{Path: o.root + o.key, Size: found.Size, Modified: found.ModTime, version: found.ETag, origin: o}}, nil
}

func (o object) list(ctx context.Context) ([]File, error) {
	// An empty object may stand for a folder. A refusal may be for this key alone, and the listing's gives a reason.
	named, err := o.named(ctx)
	if len(named) > 0 && named[0].Size > 0 || err != nil && !errors.Is(err, fs.ErrPermission) {
		return named, err
	}
	var files []File
	exists := o.key == ""
	err = o.each(ctx, o.folder(), "", func(found *blob.ListObject) {
		exists = true
		if below := strings.TrimPrefix(found.Key, o.folder()); !isMarker(found.Key) && !hasHiddenPart(below) {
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
	err := o.each(ctx, prefix, "", func(found *blob.ListObject) {
		if below, ok := matchBelow(pattern, found.Key); ok && !isMarker(found.Key) && !hasHiddenPart(found.Key[base:]) {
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
	err := o.each(ctx, o.folder(), "/", func(found *blob.ListObject) {
		exists = true
		if name := strings.TrimSuffix(strings.TrimPrefix(found.Key, o.folder()), "/"); name != "" && !isMarker(name) {
			entries = append(entries, Entry{Name: name, Path: o.root + o.folder() + name, IsFolder: found.IsDir})
		}
	})
	if err == nil && !exists {
		return nil, fs.ErrNotExist
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}
