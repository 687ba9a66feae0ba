package sink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// overwriteOption is Spark's way to set spark.sql.sources.partitionOverwriteMode for one write.
const overwriteOption = "partitionOverwriteMode"

// WithMode settles the mode from the one given, the option partitionOverwriteMode and the setting of that name,
// in that order, with fallback last. As in Spark, the option narrows an overwrite.
func (o Options) WithMode(dynamicOverwrite bool, fallback catalog.WriteMode) (Options, error) {
	value, given := o.Settings.Get(overwriteOption)
	if given {
		o.Settings, dynamicOverwrite = o.Settings.Without(overwriteOption), strings.EqualFold(value, "dynamic")
	}
	partitioned := len(o.PartitionBy) > 0
	switch {
	case given && !dynamicOverwrite && !strings.EqualFold(value, "static"):
		return o, fmt.Errorf("option %s is %q, which is neither static nor dynamic", overwriteOption, value)
	case given && !dynamicOverwrite && o.Mode == catalog.OverwritePartitions:
		return o, fmt.Errorf("option %s=%s contradicts --mode %s", overwriteOption, value, o.Mode)
	case o.Mode == catalog.OverwritePartitions && !partitioned:
		return o, fmt.Errorf("--mode %s needs --partition-by, or a Delta table that has partition columns", o.Mode)
	case given && dynamicOverwrite && !partitioned:
		return o, fmt.Errorf("option %s=%s needs columns to partition by", overwriteOption, value)
	case dynamicOverwrite && partitioned && (o.Mode == "" || given && o.Mode == catalog.Overwrite):
		o.Mode = catalog.OverwritePartitions
	}
	o.Mode = cmp.Or(o.Mode, fallback)
	return o, nil
}

// NamesFolder reports whether a write to path makes a folder whatever is there.
func (o Options) NamesFolder(path string) bool {
	return len(o.PartitionBy) > 0 || strings.HasSuffix(filepath.ToSlash(path), "/")
}

// makesFolder is NamesFolder, but with a mode it also takes a folder that exists, or a name that cannot be a file's, for one.
func (o Options) makesFolder(ctx context.Context, path string) (bool, error) {
	if o.NamesFolder(path) {
		return true, nil
	}
	isFolder, err := o.Store.IsFolder(ctx, path)
	_, named := formatOfName(path)
	switch {
	case err != nil:
		return false, err
	case isFolder && o.Mode == "":
		return false, fmt.Errorf("cannot write %s: %w: %s", path, storage.ErrIsFolder, storage.ModeChoices)
	case isFolder:
		return true, nil
	case o.Mode == catalog.Append && named:
		return false, errors.New("--mode append adds files to a folder, and " + path + " names a file: end a folder's name with /")
	}
	return o.Mode == catalog.Append || o.Mode != "" && o.Format == "" && filepath.Ext(path) == "", nil
}
