package sink

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// folder is a set of part files, laid out as Spark's are, that appears only when it is whole.
type folder struct {
	*Parts
	target *storage.Folder
}

// CreateFolder returns a writer that changes the folder at path, as the mode says, when it commits.
// The default format is Parquet.
func CreateFolder(ctx context.Context, path string, schema []types.Field, o Options) (_ catalog.Writer, err error) {
	if o, err = o.ForFolder(path); err != nil {
		return nil, err
	}
	ours, err := o.layoutOf(schema)
	if err != nil {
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
	parts, err := newParts(ctx, target.Create, schema, joined, o)
	if err != nil {
		return nil, err
	}
	return &folder{Parts: parts, target: target}, nil
}

// ForFolder fills in the format of a folder's files.
func (o Options) ForFolder(path string) (Options, error) {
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

func (f *folder) Commit() error {
	defer f.Abort()
	if err := f.checkSpellings(); err != nil {
		return err
	}
	if err := f.Parts.Commit(); err != nil {
		return err
	}
	return f.target.Commit()
}

// checkSpellings refuses to replace month=1 beside month=01, whose old rows would stay in the same partition.
func (f *folder) checkSpellings() error {
	if f.options.Mode != catalog.OverwritePartitions {
		return nil
	}
	keys := f.numbering.keys
	for _, file := range f.target.Files() {
		names := strings.Split(file.Below, "/")
		if len(names) <= len(keys) {
			continue
		}
		ours, respelled := names[:len(keys)], false
		for i, key := range keys {
			_, value, _ := strings.Cut(names[i], "=")
			if n, err := strconv.ParseInt(value, 10, 64); err == nil && key.Type.IsIntegral() && strconv.FormatInt(n, 10) != value {
				value, respelled = strconv.FormatInt(n, 10), true
			}
			ours[i] = string(appendPathEscaped(nil, key.Name)) + "=" + value
		}
		if path := strings.Join(ours, "/"); respelled && f.numbering.has(path) {
			return fmt.Errorf("the new rows would go to %s/ and leave those of %s, which is read as the same partition: "+
				"give the column as a string with the folder's spelling, as lpad does", path, file.Below)
		}
	}
	return nil
}

func (f *folder) Abort() {
	f.Parts.Abort()
	f.target.Abort()
}
