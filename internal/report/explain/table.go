package explain

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Table is the version of a table that a scan reads, and how many of its files the scan's filter leaves.
type Table struct {
	Format string `json:"format"`
	// Version is Delta's version or Iceberg's snapshot ID, or -1 if there is no snapshot.
	Version      int64 `json:"version"`
	FilesKept    int   `json:"files_kept"`
	FilesSkipped int   `json:"files_skipped"`
}

// newTable returns nil unless a node scans a table with a log.
func newTable(n logical.Node) *Table {
	scan, ok := n.(*logical.Scan)
	if !ok {
		return nil
	}
	logged, ok := scan.Table.(catalog.Skipping)
	if !ok {
		return nil
	}
	t := &Table{Format: logged.Version().Format, Version: logged.Version().ID}
	t.FilesKept, t.FilesSkipped = logged.Files()
	return t
}

func (t *Table) String() string {
	version := "Delta version"
	if t.Version < 0 {
		return "an Iceberg table with no snapshot"
	} else if t.Format == catalog.Iceberg {
		version = "Iceberg snapshot"
	}
	files := "files"
	if t.FilesKept == 1 {
		files = "file"
	}
	return fmt.Sprintf("%s %d: %d %s kept, %d skipped", version, t.Version, t.FilesKept, files, t.FilesSkipped)
}
