package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// WriteMode says what a write does about what is already there. The empty mode leaves that to the default.
type WriteMode string

// The modes.
const (
	ErrorIfExists WriteMode = "error"
	Append        WriteMode = "append"
	Overwrite     WriteMode = "overwrite"
	// OverwritePartitions replaces each partition that gets a row.
	OverwritePartitions WriteMode = "overwrite-partitions"
)

// WriteModes returns the names of the modes.
func WriteModes() []string {
	return []string{string(ErrorIfExists), string(Append), string(Overwrite), string(OverwritePartitions)}
}

// ParseWriteMode returns the mode with the given name.
func ParseWriteMode(name string) (WriteMode, error) {
	if lower := strings.ToLower(name); slices.Contains(WriteModes(), lower) {
		return WriteMode(lower), nil
	}
	return "", fmt.Errorf("use one of %s", strings.Join(WriteModes(), ", "))
}
