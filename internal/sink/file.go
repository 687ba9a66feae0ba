package sink

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/storage"
	"github.com/tenon-sql/tenon/internal/types"
)

// file is a stream into a file that appears only when it is whole.
type file struct {
	*stream
	target *storage.Writer
}

// Create returns a writer that replaces the file at path when it is closed.
// With partitions, or a path that ends in a slash, it replaces a folder, in Parquet unless a format is named.
func Create(ctx context.Context, path string, schema []types.Field, o Options) (Writer, error) {
	if len(o.PartitionBy) > 0 || strings.HasSuffix(filepath.ToSlash(path), "/") {
		return CreateFolder(ctx, path, schema, o)
	}
	named, err := o.forPath(path)
	if err != nil {
		return nil, err
	}
	if named.Format.isBinary() && named.compression() != o.compression() {
		return nil, fmt.Errorf("%s is compressed inside, so the name %s cannot end in .gz or .zst", named.Format, path)
	}
	target, err := o.Store.Create(ctx, path)
	if err != nil {
		return nil, err
	}
	f, err := newFile(target, schema, named)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func newFile(target *storage.Writer, schema []types.Field, o Options) (*file, error) {
	o.Terminal, o.Width = false, 0
	s, err := newStream(target, schema, o)
	if err != nil {
		target.Abort()
		return nil, err
	}
	return &file{stream: s, target: target}, nil
}

func (f *file) Close() error {
	defer f.Abort()
	if err := f.stream.Close(); err != nil {
		return err
	}
	return f.target.Commit()
}

func (f *file) Abort() { f.target.Abort() }
