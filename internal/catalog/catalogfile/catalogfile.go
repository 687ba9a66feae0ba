// Package catalogfile reads and writes the catalog file: what Spark's planner knows of tables, with none of their rows.
package catalogfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/catalog"
)

const (
	version  = 2
	maxBytes = 64 << 20
)

// Read reads a catalog file of any version. It tells warn what it passes over.
func Read(r io.Reader, warn func(string)) ([]*catalog.Unreachable, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, fmt.Errorf("a catalog file may have at most %s", bytesize.Format(maxBytes))
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// The version comes first, since another one may give the other fields another shape.
	var head struct{ Version int }
	if err := unmarshal(text, &head); err != nil {
		return nil, err
	}
	switch head.Version {
	case 0:
		return nil, fmt.Errorf(`a catalog file needs a version: start it with {"version": %d, "tables": [`, version)
	case 1:
		return readVersion1(text, warn)
	case version:
		return readVersion2(string(text))
	}
	return nil, fmt.Errorf("the catalog file has version %d, and this Tenon reads versions 1 and %d", head.Version, version)
}

func unmarshal[T any](text []byte, into *T) error {
	err := json.Unmarshal(text, into)
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not JSON: %w", lineAt(malformed.Offset), err)
	}
	if misplaced, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if misplaced.Field == "Version" {
			return fmt.Errorf(`line %d: "version" must be a whole number without quotes, such as %d`, lineAt(misplaced.Offset), version)
		}
		return fmt.Errorf("line %d: a catalog file has no %s here", lineAt(misplaced.Offset), misplaced.Value)
	}
	return err
}
