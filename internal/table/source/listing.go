package source

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// openListed opens as a table what a path gave, by the rules for a plain folder.
func openListed(ctx context.Context, spec Spec, listed []storage.File, settings *conf.Settings) (*Table, error) {
	if spec.Warn == nil {
		spec.Warn = func(string) {}
	}
	inZone, err := zoned(settings, spec.Options)
	if err != nil {
		return nil, err
	}
	manifest, err := manifestOf(ctx, spec, listed, inZone)
	if err != nil {
		return nil, err
	}
	ofAnyTime := slices.Clone(manifest.Files)
	if err := manifest.pickByTime(spec.Options, inZone); err != nil {
		return nil, err
	}
	// A job that reads only new files finds none on a quiet day, and the old ones still tell the format.
	samples := manifest.Files
	if len(samples) == 0 {
		samples = ofAnyTime
	}
	if spec.Format == "" && len(samples) > 0 {
		if spec.Format, err = detectFormat(ctx, samples); err != nil {
			return nil, err
		}
	}
	if len(manifest.Files) == 0 && (spec.Schema == nil || spec.Format == "") {
		return nil, diag.UnableToInferSchema.With(spec.Format).Errorf("%s holds no data files, or none that the options pick; "+
			"with a schema and a format it is an empty table", spec.Path)
	}
	return New(ctx, spec, manifest, settings)
}

func manifestOf(ctx context.Context, spec Spec, listed []storage.File, settings *conf.Settings) (*Manifest, error) {
	named, err := pickByName(listed, spec.Options)
	if err != nil {
		return nil, err
	}
	if err := refuseLogs(ctx, spec.Store, spec.Path, named); err != nil {
		return nil, err
	}
	files, err := placeFiles(named, spec)
	if err != nil {
		return nil, err
	}
	return findPartitions(files, spec, settings)
}
