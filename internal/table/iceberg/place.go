package iceberg

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// place finds the files of a table that may have been moved or copied, since its metadata has whole paths.
type place struct {
	// recorded is the table's folder as its metadata has it, in canonical form, and actual is where that is now.
	// Both are empty if the metadata file does not lie where it would in a copy of that folder.
	recorded, actual string
}

func placeOf(m *metadata) place {
	recorded, below := strings.TrimRight(canonical(m.Location), "/"), "/"+storage.IcebergLog
	if folder, ok := m.Properties["write.metadata.path"]; ok {
		if below, ok = strings.CutPrefix(strings.TrimRight(canonical(folder), "/")+"/", recorded+"/"); !ok {
			return place{}
		}
		below = strings.TrimSuffix("/"+below, "/")
	}
	file := filepath.ToSlash(storage.Absolute(m.path))
	actual, ok := strings.CutSuffix(file[:max(0, strings.LastIndexByte(file, '/'))], below)
	if !ok {
		return place{}
	}
	return place{recorded + "/", actual + "/"}
}

// canonical gives one spelling to the ways in which writers name one file. Nothing in a path is URL-encoded.
func canonical(name string) string {
	for _, scheme := range [...]string{"s3a://", "s3n://"} {
		if rest, ok := strings.CutPrefix(name, scheme); ok {
			return "s3://" + rest
		}
	}
	for _, prefix := range [...]string{"file://localhost/", "file:/"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return path.Clean("/" + rest)
		}
	}
	if strings.Contains(name, "://") {
		return name
	}
	return path.Clean(name)
}

// find returns where to read a file that the metadata names. One in the table's folder is never sought in the original of a copy.
func (p place) find(recorded string) (string, error) {
	name := canonical(recorded)
	if below, ok := strings.CutPrefix(name, p.recorded); ok && p.actual != "" {
		return p.actual + below, nil
	}
	if !path.IsAbs(name) && !filepath.IsAbs(name) && !strings.Contains(name, "://") {
		return "", fmt.Errorf("the path %q is neither absolute nor in the table's location", recorded)
	}
	return name, nil
}
