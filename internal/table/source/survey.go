package source

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Survey returns the format and the partition columns of the files at a path, without reading their rows or schemas.
// The format is the spec's if it has one or there are no files.
func Survey(ctx context.Context, spec Spec, settings *conf.Settings) (format string, partitions []types.Field, err error) {
	files, err := spec.Store.List(ctx, spec.Path)
	if err == nil {
		files, err = pickByName(files, spec.Options)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = refuseLogs(ctx, spec.Store, spec.Path, files)
	}
	if format = spec.Format; err == nil && format == "" && len(files) > 0 {
		format, err = detectFormat(ctx, files)
	}
	if err != nil || !slices.ContainsFunc(files, func(f storage.File) bool { return strings.Contains(folderOf(f.Below), "=") }) {
		return format, nil, err
	}
	manifest, err := manifestOf(ctx, spec, files, settings)
	if err != nil {
		return "", nil, err
	}
	return format, manifest.PartitionFields, nil
}

// CheckPath refuses a path that is in a table with a log.
func CheckPath(ctx context.Context, spec Spec) error {
	return refuseLogs(ctx, spec.Store, spec.Path, nil)
}

// CheckOptions refuses options that files of the spec's format and schema cannot be read with, and warns of unknown ones.
func CheckOptions(ctx context.Context, spec Spec, settings *conf.Settings) error {
	_, err := New(ctx, spec, &Manifest{Partitions: &vector.Batch{}}, settings)
	return err
}
