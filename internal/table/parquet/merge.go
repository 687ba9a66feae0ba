package parquet

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// mergeFields returns the fields of a and then those that only b has, as Spark's mergeSchema does.
func mergeFields(a, b []types.Field, settings *conf.Settings) ([]types.Field, error) {
	merged, names := slices.Clone(a), format.NamesOf(a, settings)
	for _, field := range b {
		at := names.Index(field.Name)
		if at < 0 {
			merged = append(merged, field)
			continue
		}
		var err error
		if merged[at].Type, err = mergeTypes(merged[at].Type, field.Type, settings); err != nil {
			return nil, fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	return merged, nil
}

func mergeTypes(a, b types.Type, settings *conf.Settings) (types.Type, error) {
	switch {
	case a.Kind == types.KindNull:
		return b, nil
	case b.Kind == types.KindNull:
		return a, nil
	case a.Kind != b.Kind || a.Scale != b.Scale || a.From != b.From || a.To != b.To:
		return a, fmt.Errorf("it is %s here and %s in an earlier file", b, a)
	case a.Kind == types.KindDecimal:
		return types.Decimal(max(a.Precision, b.Precision), a.Scale), nil
	}
	if len(a.Fields) == 0 {
		return a, nil
	}
	// The children of arrays and maps have fixed names, so they merge as fields do.
	var err error
	a.Fields, err = mergeFields(a.Fields, b.Fields, settings)
	return a, err
}
