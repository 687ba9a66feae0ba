package storage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Mode says what a write does about what is already there. The empty mode leaves that to the default.
type Mode string

// The modes.
const (
	ErrorIfExists Mode = "error"
	Append        Mode = "append"
	Overwrite     Mode = "overwrite"
	// OverwritePartitions replaces each subfolder that gets a file.
	OverwritePartitions Mode = "overwrite-partitions"
)

// Modes returns the names of the modes.
func Modes() []string {
	return []string{string(ErrorIfExists), string(Append), string(Overwrite), string(OverwritePartitions)}
}

// ParseMode returns the mode with the given name.
func ParseMode(name string) (Mode, error) {
	if lower := strings.ToLower(name); slices.Contains(Modes(), lower) {
		return Mode(lower), nil
	}
	return "", fmt.Errorf("use one of %s", strings.Join(Modes(), ", "))
}

// ModeChoices tells a user how to write to a folder that exists.
const ModeChoices = "give --mode append to add to it, --mode overwrite-partitions to replace the partitions that get rows, " +
	"or --mode overwrite to replace all that it holds"

var (
	// ErrNotEmpty is how ErrorIfExists refuses a folder.
	ErrNotEmpty = errors.New("[PATH_ALREADY_EXISTS] the folder already exists and is not empty, which is an error by default: " + ModeChoices)
	// ErrIsFolder is how the write of a file refuses a folder.
	ErrIsFolder = errors.New("it is a folder")
	// ErrRaced says that a write gave way to another.
	ErrRaced = errors.New("another writer changed the folder at the same time, so this write was dropped")

	errIsFile = errors.New("it is a file, not a folder")
)

func errFileExists(path string) error {
	return diag.PathAlreadyExists.With(path).Errorf("the file already exists: give --mode overwrite to replace it")
}
