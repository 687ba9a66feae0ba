package sink

import (
	"context"
	"fmt"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// file is a stream into a file that appears only when it is whole.
type file struct {
	*stream
	target *storage.Writer
}

// Create returns a writer that puts a file at path when it commits, or else does as CreateFolder.
func Create(ctx context.Context, path string, schema []types.Field, o Options) (catalog.Writer, error) {
	if makesFolder, err := o.makesFolder(ctx, path); err != nil {
		return nil, err
	} else if makesFolder || o.Mode == catalog.OverwritePartitions {
		return CreateFolder(ctx, path, schema, o)
	}
	named, err := o.forPath(path)
	if err != nil {
		return nil, err
	}
	if named.Format.isBinary() && named.compression() != o.compression() {
		return nil, fmt.Errorf("%s is compressed inside, so the name %s cannot end in .gz or .zst", named.Format, path)
	}
	target, err := o.Store.CreateFile(ctx, path, o.Mode)
	if err != nil {
		return nil, err
	}
	named.crew = newCrew(o.Workers)
	f, err := newFile(target, schema, named)
	if err != nil {
		return nil, err
	}
	return newPipe(f, types.Of(schema), named.crew), nil
}

func newFile(target *storage.Writer, schema []types.Field, o Options) (*file, error) {
	o.Terminal, o.Width, o.inFile = false, 0, true
	s, err := newStream(target, schema, o)
	if err != nil {
		target.Abort()
		return nil, err
	}
	return &file{stream: s, target: target}, nil
}

func (f *file) Commit() error {
	defer f.Abort()
	if err := f.stream.Commit(); err != nil {
		return err
	}
	return f.target.Commit()
}

func (f *file) Abort() { f.target.Abort() }
