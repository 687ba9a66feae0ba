package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// foldersAtOnce is how many are listed together, which hides the waits of object storage.
const foldersAtOnce = 16

// RecoverPartitions returns, in order, a partition for each folder below the spec's path that is named for the columns.
// It lists no folder of data files. Of other folders it warns.
func RecoverPartitions(ctx context.Context, spec Spec, columns []types.Field, settings *conf.Settings) ([]catalog.Partition, error) {
	level := []catalog.Partition{{}}
	var strays []string
	for _, column := range columns {
		below, passed := make([][]catalog.Partition, len(level)), make([][]string, len(level))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(foldersAtOnce)
		for i, parent := range level {
			group.Go(func() (err error) {
				if err = ctx.Err(); err == nil {
					below[i], passed[i], err = partitionsIn(ctx, spec, parent, column, settings)
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		level, strays = slices.Concat(below...), append(strays, slices.Concat(passed...)...)
	}
	if len(strays) > 0 {
		spec.Warn(fmt.Sprintf("%s: passed over what is not named as a partition is, such as %s (%d in all)", spec.Path, strays[0], len(strays)))
	}
	slices.SortStableFunc(level, catalog.ComparePartitions)
	for i := 1; i < len(level); i++ {
		if slices.Equal(level[i-1].Values, level[i].Values) {
			return nil, fmt.Errorf("%s: the folders %s and %s are one partition: move their files into one of them", spec.Path, level[i-1].Folder, level[i].Folder)
		}
	}
	return level, nil
}

// partitionsIn extends a partition by each value that its folder has for the next column.
func partitionsIn(ctx context.Context, spec Spec, parent catalog.Partition, column types.Field, settings *conf.Settings) (found []catalog.Partition, strays []string, err error) {
	entries, err := spec.Store.Children(ctx, strings.TrimSuffix(spec.Path+"/"+parent.Folder, "/"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		folder := strings.TrimPrefix(parent.Folder+"/"+entry.Name, "/")
		key, text, ok := strings.Cut(entry.Name, "=")
		if key = unescape(key); !ok || !entry.IsFolder || key != column.Name && (settings.CaseSensitive || !strings.EqualFold(key, column.Name)) {
			strays = append(strays, folder)
			continue
		}
		value, ok := catalogSpelling(text, column.Type, settings)
		if !ok {
			return nil, nil, diag.InvalidPartitionValue.With(text, column.Type, column.Name).Errorf(
				"%s: the folder %s does not name a value of type %s: rename it, or move it away", spec.Path, folder, column.Type)
		}
		found = append(found, catalog.Partition{Values: append(slices.Clip(parent.Values), value), Folder: folder})
	}
	return found, strays, err
}

// catalogSpelling turns a value in a folder's name into one of Partition.Values.
func catalogSpelling(text string, t types.Type, settings *conf.Settings) (string, bool) {
	value, ok := partitionValue(text, t.Plain(), settings)
	switch {
	case !ok || text == "":
		return "", false
	case value.Null:
		return catalog.NullPartition, true
	case t.Fit == types.Padded && !settings.CharAsString:
		return value.Str + strings.Repeat(" ", max(0, t.Precision-utf8.RuneCountInString(value.Str))), true
	}
	return string(spell.AppendCast(nil, vector.Of(t.Plain(), value), 0, settings.Zone)), true
}
