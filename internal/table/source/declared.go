package source

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// parallelListings is how many folders are listed at once.
const parallelListings = 16

// OpenDeclared is Open for a table that a catalog describes. As in Spark, one whose folder is gone has no rows.
func OpenDeclared(ctx context.Context, spec Spec, settings *conf.Settings) (*Table, error) {
	listed, err := spec.Store.List(ctx, spec.Path)
	if errors.Is(err, fs.ErrNotExist) {
		if !storage.IsRemote(spec.Path) { // object storage has no empty folders
			spec.Warn(spec.Path + " does not exist, so its table has no rows")
		}
	} else if err != nil {
		return nil, err
	}
	return openListed(ctx, spec, listed, settings)
}

// Folder is a partition as a catalog knows it.
type Folder struct {
	Path string
	// Values are spelled as casts to strings.
	Values []string
}

// Folders is the partitions of a table that a catalog describes. It lists each at most once, and only when asked to.
// Its methods are for one goroutine at a time.
type Folders struct {
	spec     Spec
	settings *conf.Settings
	folders  []Folder
	// fields are the last of the spec's Schema, and values has a row of them for each folder.
	fields []types.Field
	values *vector.Batch
	files  map[int32][]storage.File
}

// NewFolders returns the partitions of a table whose last so many columns partition it.
func NewFolders(spec Spec, partitionColumns int, folders []Folder, settings *conf.Settings) (*Folders, error) {
	inZone, err := zoned(settings, spec.Options)
	if err != nil {
		return nil, err
	}
	f := &Folders{spec: spec, settings: settings, folders: folders, fields: spec.Schema[len(spec.Schema)-partitionColumns:], files: map[int32][]storage.File{}}
	f.values = vector.NewBatch(types.Of(f.fields))
	for _, folder := range folders {
		for i, field := range f.fields {
			value, ok := partitionValue(strings.ReplaceAll(folder.Values[i], "%", "%25"), field.Type, inZone)
			if !ok {
				return nil, diag.InvalidPartitionValue.With(folder.Values[i], field.Type, field.Name).
					Errorf("the partition at %s has the value %q for %s, which is not of type %s", folder.Path, folder.Values[i], field.Name, field.Type)
			}
			f.values.Cols[i].AppendValue(value)
		}
	}
	f.values.Len = len(folders)
	return f, nil
}

// Passing returns the positions of the partitions that pass filters on the partition columns.
func (f *Folders) Passing(filters []reading.Filter) ([]int32, error) {
	first := len(f.spec.Schema) - len(f.fields)
	return reading.Passing(filters, f.values, func(column int) int { return column - first })
}

// AreListed reports whether Open would list nothing for some partitions.
func (f *Folders) AreListed(partitions []int32) bool { return len(f.unlisted(partitions)) == 0 }

func (f *Folders) unlisted(partitions []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(partitions), func(at int32) bool {
		_, listed := f.files[at]
		return listed
	})
}

// Open returns the table of some partitions.
func (f *Folders) Open(ctx context.Context, partitions []int32) (*Table, error) {
	if err := f.list(ctx, f.unlisted(partitions)); err != nil {
		return nil, err
	}
	m := &Manifest{PartitionFields: f.fields, Partitions: vector.NewBatch(f.values.Types())}
	m.Partitions.Gather(f.values, partitions)
	for row, at := range partitions {
		for _, file := range f.files[at] {
			m.Files, m.PartitionOf = append(m.Files, file), append(m.PartitionOf, int32(row))
		}
	}
	inZone, err := zoned(f.settings, f.spec.Options)
	if err == nil {
		err = m.pickByTime(f.spec.Options, inZone)
	}
	if err == nil {
		err = refuseLogs(ctx, f.spec.Store, f.spec.Path, m.Files)
	}
	if err != nil {
		return nil, err
	}
	return New(ctx, f.spec, m, f.settings)
}

func (f *Folders) list(ctx context.Context, partitions []int32) error {
	found := make([][]storage.File, len(partitions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelListings)
	for i, at := range partitions {
		group.Go(func() (err error) {
			found[i], err = f.filesIn(ctx, f.folders[at].Path)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, at := range partitions {
		f.files[at] = found[i]
	}
	return nil
}

// filesIn lists a partition. As in Spark, one whose folder is gone has no rows.
func (f *Folders) filesIn(ctx context.Context, folder string) ([]storage.File, error) {
	listed, err := f.spec.Store.List(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	recursive, err := format.Options(f.spec.Options).Bool(optionRecursive, false)
	if err != nil {
		return nil, err
	}
	listed = slices.DeleteFunc(listed, func(file storage.File) bool {
		return file.Size == 0 || !recursive && strings.Contains(file.Below, "/")
	})
	return pickByName(listed, f.spec.Options)
}
