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
	d.Options.Mode = write.Mode
	return CreateFolder(ctx, d.Path, write.Fields, d.Options)
}
