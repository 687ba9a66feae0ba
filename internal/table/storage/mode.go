package storage

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// ModeChoices tells a user how to write to a folder that exists.
const ModeChoices = "give --mode append to add to it, --mode overwrite-partitions to replace the partitions that get rows, " +
	"or --mode overwrite to replace all that it holds"

var (
	// ErrIsFolder is how the write of a file refuses a folder.
	ErrIsFolder = errors.New("it is a folder")
	// ErrRaced says that a write gave way to another.
	ErrRaced = errors.New("another writer changed the folder at the same time, so this write was dropped")

	errIsFile = errors.New("it is a file, not a folder")
)

// NotEmpty is how ErrorIfExists refuses a folder.
func NotEmpty(path string) error {
	return diag.PathAlreadyExists.With(path).Errorf("the folder already exists and is not empty, which is an error by default: " + ModeChoices)
}

func errFileExists(path string) error {
	return diag.PathAlreadyExists.With(path).Errorf("the file already exists: give --mode overwrite to replace it")
}
