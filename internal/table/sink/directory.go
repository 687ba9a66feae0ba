package sink

import (
	"context"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// Directory is the catalog.Target of a folder of files.
type Directory struct {
	Path string
	// Options take their Mode from each write.
	Options Options
}

// Begin implements catalog.Target.
func (d Directory) Begin(ctx context.Context, write catalog.Write) (catalog.Writer, error) {
	d.Options.Mode, d.Options.Workers, d.Options.Memory = write.Mode, write.Workers, write.Memory
	return CreateFolder(ctx, d.Path, write.Fields, d.Options)
}
