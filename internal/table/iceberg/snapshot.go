// Package iceberg reads tables of that format.
package iceberg

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// Snapshot is one version of a table.
type Snapshot struct{ catalog.Logged }

// Open returns a table's latest version.
func Open(context.Context, source.Spec, *conf.Settings) (*Snapshot, error) {
	return nil, errors.New("reading iceberg tables is not supported")
}
