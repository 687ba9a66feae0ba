package warehouse

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// CheckOutput refuses a write of plain files to the warehouse's own folder or its metadata, or over a folder that holds it.
func (w *Warehouse) CheckOutput(path string, mode catalog.WriteMode) error {
	// Letter case is ignored, as the file system may ignore it.
	asFolder := func(path string) string {
		return strings.TrimSuffix(strings.ToLower(storage.Canonical(storage.Absolute(path))), "/") + "/"
	}
	replaces := mode == catalog.Overwrite || mode == catalog.OverwritePartitions
	switch root, target := asFolder(w.root), asFolder(path); {
	case target == root || strings.HasPrefix(target, root+storage.MetadataFolder+"/"):
		return fmt.Errorf("cannot write %s: the warehouse keeps its own files there", path)
	case replaces && strings.HasPrefix(root, target):
		return fmt.Errorf("cannot write %s: replacing it would delete the warehouse %s", path, w.root)
	}
	return nil
}
