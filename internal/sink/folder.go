package sink

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"strings"

	"github.com/tenon-sql/tenon/internal/storage"
	"github.com/tenon-sql/tenon/internal/types"
)

// folder is a set of part files, laid out as Spark's are, that appears only when it is whole.
type folder struct {
	target  *storage.Folder
	schema  []types.Field // of the part files
	options Options
	// tag makes the names of this write's files new.
	tag   string
	parts int
}

// CreateFolder returns a writer that replaces the folder at path when it is closed. The default format is Parquet.
func CreateFolder(ctx context.Context, path string, schema []types.Field, o Options) (Writer, error) {
	o, err := o.forPath(path)
	if err != nil {
		o.Format = Parquet
	}
	split, err := newSplitter(schema, o)
	if err != nil {
		return nil, err
	}
	// A result that the format cannot hold is refused now, not when the first partition fills.
	if _, err := newStream(io.Discard, split.dataSchema, Options{Format: o.Format, Settings: o.Settings}); err != nil {
		return nil, err
	}
	target, err := o.Store.ReplaceFolder(ctx, path)
	if err != nil {
		return nil, err
	}
	f := &folder{target: target, schema: split.dataSchema, options: o, tag: strings.ToLower(rand.Text()[:12])}
	if len(o.PartitionBy) > 0 {
		return &partitionedFolder{folder: f, splitter: split, partitions: map[string]*partition{}}, nil
	}
	only, err := f.newPart("")
	if err != nil {
		target.Abort()
		return nil, err
	}
	return &plainFolder{folder: f, file: only}, nil
}

// newPart starts a file in a subfolder, whose name is empty or ends in a slash.
func (f *folder) newPart(subfolder string) (*file, error) {
	target, err := f.target.Create(fmt.Sprintf("%spart-%05d-%s%s", subfolder, f.parts, f.tag, f.options.extension()))
	if err != nil {
		return nil, err
	}
	f.parts++
	return newFile(target, f.schema, f.options)
}

func (f *folder) commit() error {
	marker, err := f.target.Create("_SUCCESS")
	if err != nil {
		return err
	}
	if err := marker.Commit(); err != nil {
		return err
	}
	return f.target.Commit()
}

// plainFolder holds one file, so that the rows keep their order.
type plainFolder struct {
	*file
	folder *folder
}

func (f *plainFolder) Close() error {
	defer f.Abort()
	if err := f.file.Close(); err != nil {
		return err
	}
	return f.folder.commit()
}

func (f *plainFolder) Abort() {
	f.file.Abort()
	f.folder.target.Abort()
}
