package source

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/table/arrow"
	"github.com/tenon-sql/tenon/internal/table/csv"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/json"
	"github.com/tenon-sql/tenon/internal/table/parquet"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// reader is a format that can be read.
type reader struct {
	name string
	// extensions also serve as other names for the format.
	extensions []string
	// magic is how a file starts, for one whose name says nothing.
	magic   []string
	options format.Known
	open    func(context.Context, format.Input) (format.Table, error)
}

var readers = []reader{
	{name: "parquet", extensions: []string{"parquet", "parq", "pq"}, magic: []string{"PAR1", "PARE"}, options: parquet.Known, open: parquet.Open},
	{name: "csv", extensions: []string{"csv", "tsv"}, options: csv.Known, open: csv.Open},
	{name: "json", extensions: []string{"json", "jsonl", "ndjson"}, magic: []string{"{", "["}, options: json.Known, open: json.Open},
	{name: "arrow", extensions: []string{"arrow", "arrows", "feather", "ipc"}, magic: []string{"ARROW1", "\xff\xff\xff\xff"}, open: arrow.Open},
}

// fallbackFormat is the format of a file that neither its name nor its first bytes give away.
const fallbackFormat = "csv"

func readerNamed(name string) (reader, error) {
	name = strings.ToLower(name)
	names := make([]string, len(readers))
	for i, r := range readers {
		if r.name == name || slices.Contains(r.extensions, name) {
			return r, nil
		}
		names[i] = r.name
	}
	return reader{}, fmt.Errorf("format %q is not supported; the formats are %s", name, strings.Join(names, ", "))
}

// IsFormat reports whether files can be read in a format of this name.
func IsFormat(name string) bool {
	_, err := readerNamed(name)
	return err == nil
}

// extension returns what a file's name says of its format, past the ending of any compression.
func extension(name string) string {
	name = strings.ToLower(name)
	for _, compressed := range []string{".gz", ".gzip", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, compressed)
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}

// FormatOf returns the format that a file's extension names.
func FormatOf(name string) (format string, ok bool) {
	ending := extension(name)
	at := slices.IndexFunc(readers, func(r reader) bool { return slices.Contains(r.extensions, ending) })
	if at < 0 {
		return "", false
	}
	return readers[at].name, true
}

// detectFormat finds the format of files by their extensions, or else by how the first one starts.
func detectFormat(ctx context.Context, files []storage.File) (string, error) {
	var found, example string
	for _, file := range files {
		name, ok := FormatOf(file.Path)
		if ok && found != "" && name != found {
			return "", fmt.Errorf("%s is %s but %s is %s; pick one kind with a glob or the pathGlobFilter option",
				example, found, file.Path, name)
		}
		if ok {
			found, example = name, file.Path
		}
	}
	if found != "" {
		return found, nil
	}
	return sniffFormat(ctx, files[0])
}

func sniffFormat(ctx context.Context, file storage.File) (string, error) {
	stream, err := text.OpenStream(ctx, file)
	if err != nil {
		return "", err
	}
	defer func() { _ = stream.Close() }()
	head, err := stream.Peek(1024)
	if err != nil {
		return "", err
	}
	start := strings.TrimLeft(head, "\ufeff \t\r\n")
	for _, r := range readers {
		if slices.ContainsFunc(r.magic, func(magic string) bool { return strings.HasPrefix(start, magic) }) {
			return r.name, nil
		}
	}
	return fallbackFormat, nil
}
