package sink

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// folder is a set of part files, laid out as Spark's are, that appears only when it is whole.
type folder struct {
	target *storage.Folder
	*picker
	options Options
	// tag makes the names of this write's files new.
	tag   string
	parts int
}

// CreateFolder returns a writer that changes the folder at path, as the mode says, when it commits.
// The default format is Parquet.
func CreateFolder(ctx context.Context, path string, schema []types.Field, o Options) (_ catalog.Writer, err error) {
	if o, err = o.ForFolder(path); err != nil {
		return nil, err
	}
	ours, keys, err := splitColumns(schema, o.PartitionBy)
	if err != nil {
		return nil, err
	}
	// A result that the format cannot hold is refused now, not when the first partition fills.
	if _, err := newStream(io.Discard, ours.columns, Options{Format: o.Format, Settings: o.Settings}); err != nil {
		return nil, err
	}
	target, err := o.Store.CreateFolder(ctx, path, o.Mode)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			target.Abort()
		}
	}()
	joined := ours
	if o.Mode == catalog.Append || o.Mode == catalog.OverwritePartitions {
		if joined, err = join(ctx, target, ours, o); err != nil {
			return nil, fmt.Errorf("cannot add to %s: %w", path, err)
		}
	}
	f := &folder{target: target, picker: newPicker(joined.columns, schema), options: o, tag: strings.ToLower(rand.Text()[:12])}
	if len(keys) > 0 {
		return newPartitionedFolder(f, schema, keys, joined.partitionBy)
	}
	only, err := f.newPart("")
	if err != nil {
		return nil, err
	}
	return &plainFolder{folder: f, file: only}, nil
}

// ForFolder fills in the format of a folder's files, and checks the mode.
func (o Options) ForFolder(path string) (Options, error) {
	if o.Mode == catalog.OverwritePartitions && len(o.PartitionBy) == 0 {
		return o, errors.New("--mode overwrite-partitions needs --partition-by")
	}
	if _, named := formatOfName(path); !named && o.Format == "" {
		o.Format = Parquet
	}
	return o.forPath(path)
}

// join returns the layout of the new files beside a folder's old ones, and has the folder hold to it.
func join(ctx context.Context, target *storage.Folder, ours layout, o Options) (layout, error) {
	joined, err := ours.joining(ctx, target.Files(), o)
	target.Admit = func(files []storage.File) error {
		now, err := joined.joining(ctx, files, o)
		if err != nil {
			return fmt.Errorf("%w: %w", storage.ErrRaced, err)
		}
		if !now.equal(joined) {
			return storage.ErrRaced
		}
		return nil
	}
	return joined, err
}

// newPart starts a file in a subfolder, whose name is empty or ends in a slash.
func (f *folder) newPart(subfolder string) (*file, error) {
	target, err := f.target.Create(fmt.Sprintf("%spart-%05d-%s%s", subfolder, f.parts, f.tag, f.options.extension()))
	if err != nil {
		return nil, err
	}
	f.parts++
	return newFile(target, f.columns, f.options)
}

// plainFolder holds one file, so that the rows keep their order.
type plainFolder struct {
	folder *folder
	file   *file
}

func (f *plainFolder) Write(b *vector.Batch) error {
	data, err := f.folder.pick(b)
	if err != nil {
		return err
	}
	return f.file.Write(data)
}

func (f *plainFolder) Commit() error {
	defer f.Abort()
	if err := f.file.Commit(); err != nil {
		return err
	}
	return f.folder.target.Commit()
}

func (f *plainFolder) Abort() {
	f.file.Abort()
	f.folder.target.Abort()
}
