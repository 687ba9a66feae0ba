package iceberg

import (
	"context"
	"fmt"
	"path"
	"path/filepath"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// PathForSpark returns what Iceberg's plug-in can load a table from. It finds its way in a folder only if the
// metadata files there are named vN, and otherwise needs the current one.
func PathForSpark(ctx context.Context, store *storage.Store, location string) (string, error) {
	m, err := findMetadata(ctx, store, location)
	if err != nil {
		return "", fmt.Errorf("cannot read Iceberg table %s: %w", location, err)
	}
	if _, isRenamed := numberOf(path.Base(filepath.ToSlash(m.path))); isRenamed {
		return location, nil
	}
	return m.path, nil
}
