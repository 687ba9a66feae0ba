// Package format says what a file format does for package source, which finds the files and adds their partitions.
package format

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Input is what a format is asked to open.
type Input struct {
	// Files is empty only if there is a Schema.
	Files   []storage.File
	Options Options
	// Schema is the user's, without the partition columns, or nil to have it inferred.
	Schema []types.Field
	// Declared is set if the schema is a catalog's.
	Declared *Declared
	Settings *conf.Settings
	// Memory is what the buffers of one scan may take. Zero means no limit.
	Memory int64
	// IgnoreMissing says that a scan passes over a file that has been deleted.
	IgnoreMissing bool
	// Warn tells the user something. It is never nil.
	Warn func(message string)
}

// Ignores reports whether an error from opening a file is to be passed over.
func (in Input) Ignores(err error) bool { return in.IgnoreMissing && errors.Is(err, fs.ErrNotExist) }

// Table is the columns that a set of files holds. Its methods may be called from several goroutines.
type Table interface {
	Schema() []types.Field
	// Options returns the options, given or inferred, with which Spark reads the files as this table does.
	Options() Options
	// Rows and Statistics are those of catalog.Snapshot.
	Rows(ctx context.Context) (int64, error)
	Statistics(ctx context.Context, column int) (catalog.Statistics, error)
	// Scan reads the files at the given ascending positions in Input.Files. There may be none.
	Scan(ctx context.Context, files []int, request reading.Request) (Scan, error)
}

// Scan is a reading.Scan whose readers know their file.
type Scan interface {
	NewReader() (Reader, error)
	Progress() float64
	Close() error
}

// Reader is a reading.Reader whose splits each lie within one file.
type Reader interface {
	reading.Reader
	// File returns the position in Input.Files of the claimed split's file.
	File() int
}

// IndexOf returns the position of the field with the given name, or -1. Letter case counts if the settings say so.
func IndexOf(fields []types.Field, name string, settings *conf.Settings) int {
	return slices.IndexFunc(fields, func(f types.Field) bool {
		return f.Name == name || !settings.CaseSensitive && strings.EqualFold(f.Name, name)
	})
}
