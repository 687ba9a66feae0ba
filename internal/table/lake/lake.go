// Package lake opens Delta and Iceberg tables, by the name of their format or by what their folder holds.
package lake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/iceberg"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// IsFormat reports whether a name is that of a format whose tables keep a log.
func IsFormat(name string) bool {
	return strings.EqualFold(name, catalog.Delta) || strings.EqualFold(name, catalog.Iceberg)
}

// FormatAt returns the format of the table whose folder or metadata file a path is. It is empty for plain files, and for nothing.
// A table that has both logs is Delta's, since only Delta writes the other's too.
func FormatAt(ctx context.Context, store *storage.Store, path string) (format string, err error) {
	if path == storage.Stdin {
		return "", nil
	} else if storage.IsIcebergMetadata(path) {
		return catalog.Iceberg, nil
	}
	if found, err := hasFolder(ctx, store, path, storage.DeltaLog); found || err != nil {
		return catalog.Delta, err
	}
	if found, err := hasFolder(ctx, store, path, storage.IcebergLog); !found {
		return "", err
	}
	files, err := store.FilesIn(ctx, storage.Join(path, storage.IcebergLog), "")
	if slices.ContainsFunc(files, func(f storage.File) bool { return storage.IsIcebergMetadata(f.Below) }) {
		return catalog.Iceberg, nil
	}
	return "", err
}

// hasFolder passes over a refusal, since a user may be allowed to read a file and not to list beside it.
func hasFolder(ctx context.Context, store *storage.Store, path, name string) (bool, error) {
	found, err := store.IsFolder(ctx, storage.Join(path, name))
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return found, err
}

// Open returns the latest version of a table in the spec's Format, or the one that its options pick.
func Open(ctx context.Context, spec source.Spec, settings *conf.Settings) (table catalog.Logged, err error) {
	if spec.Format = strings.ToLower(spec.Format); spec.Warn == nil {
		spec.Warn = func(string) {}
	}
	when, err := readOptions(spec, settings)
	if err != nil {
		return nil, err
	}
	switch spec.Format {
	case catalog.Delta:
		table, err = delta.Open(ctx, spec, settings)
	case catalog.Iceberg:
		table, err = iceberg.Open(ctx, spec, settings)
	default:
		err = fmt.Errorf("%s is not a format whose tables keep a log", spec.Format)
	}
	if err != nil {
		return nil, err
	} else if when != nil {
		return table.AsOf(ctx, *when)
	}
	return table, nil
}
