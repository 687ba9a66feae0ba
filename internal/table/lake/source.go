package lake

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Source is the catalog.Source of a path: a table with a log, or else plain files.
type Source struct {
	spec  source.Spec
	files *source.Cached
}

// NewSource returns a source that has opened nothing yet. Without a Format, it goes by what is at the path.
func NewSource(spec source.Spec) *Source { return &Source{spec, source.NewCached(spec)} }

// Open implements catalog.Source.
func (s *Source) Open(ctx context.Context, settings *conf.Settings) (_ catalog.Snapshot, err error) {
	spec := s.spec
	if spec.Format == "" {
		if spec.Format, err = formatOf(ctx, spec, settings); err != nil {
			return nil, err
		}
	}
	if !IsFormat(spec.Format) {
		return s.files.Open(ctx, settings)
	}
	table, err := Open(ctx, spec, settings)
	if err != nil {
		return nil, err
	}
	if spec.Schema != nil && !slices.EqualFunc(spec.Schema, table.Schema(), isSameColumn) {
		return nil, fmt.Errorf("the columns of %s are those in its log, %s, and no other schema can be given", spec.Path, types.Struct(table.Schema()...))
	}
	return table, nil
}

// formatOf is FormatAt for a path that may pick a version of a Delta table.
func formatOf(ctx context.Context, spec source.Spec, settings *conf.Settings) (string, error) {
	if folder, _, ok := delta.CutAsOf(ctx, spec, settings.Zone); ok {
		if found, err := hasFolder(ctx, spec.Store, folder, storage.DeltaLog); found || err != nil {
			return catalog.Delta, err
		}
	}
	return FormatAt(ctx, spec.Store, spec.Path)
}

func isSameColumn(a, b types.Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }
