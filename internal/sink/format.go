package sink

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/source/format"
)

// Format is a way to write rows.
type Format string

// The formats.
const (
	Table       Format = "table"
	SparkSQL    Format = "spark-sql"
	CSV         Format = "csv"
	TSV         Format = "tsv"
	Excel       Format = "excel" // CSV for spreadsheets
	JSON        Format = "json"  // an object on each line
	Parquet     Format = "parquet"
	Arrow       Format = "arrow"  // the IPC file format
	ArrowStream Format = "arrows" // the IPC stream format
)

// Formats returns the names of the formats.
func Formats() []string {
	return []string{
		string(Table), string(SparkSQL), string(CSV), string(TSV), string(Excel),
		string(JSON), string(Parquet), string(Arrow), string(ArrowStream),
	}
}

// ParseFormat returns the format with the given name or file extension.
func ParseFormat(name string) (Format, error) {
	switch lower := strings.ToLower(name); lower {
	case "jsonl", "ndjson":
		return JSON, nil
	case "feather", "ipc":
		return Arrow, nil
	default:
		if slices.Contains(Formats(), lower) {
			return Format(lower), nil
		}
	}
	return "", unknownFormat(name)
}

func unknownFormat(name string) error {
	return fmt.Errorf("format %q is not supported; the formats are %s", name, strings.Join(Formats(), ", "))
}

func (f Format) isBinary() bool { return f == Parquet || f == Arrow || f == ArrowStream }

// checkSettings refuses options that would have no effect, since the file would not be what was asked for.
func (f Format) checkSettings(settings format.Options) error {
	known := []string{"compression", "codec"}
	switch f {
	case CSV, TSV, Excel:
		known = append(known, "header", "sep", "delimiter", "quote", "escape", "quoteAll", "nullValue", "lineSep",
			"timeZone", "dateFormat", "timestampFormat", "timestampNTZFormat")
	case JSON:
		known = append(known, "ignoreNullFields", "timeZone", "dateFormat", "timestampFormat", "timestampNTZFormat")
	}
	if unknown := settings.Without(known...).Names(); len(unknown) > 0 {
		return fmt.Errorf("option %s is not supported for writing %s; the options are %s", unknown[0], f, strings.Join(known, ", "))
	}
	return nil
}

var compressionEndings = [...]struct{ compression, ending string }{{"gzip", ".gz"}, {"zstd", ".zst"}, {"zstd", ".zstd"}}

// forPath fills in the format and the compression that a path's ending names.
func (o Options) forPath(path string) (Options, error) {
	name := strings.ToLower(strings.TrimRight(path, `/\`))
	for _, c := range compressionEndings {
		if rest, found := strings.CutSuffix(name, c.ending); found {
			name, o.Settings = rest, o.Settings.Without("codec").With("compression", c.compression)
		}
	}
	if o.Format != "" {
		return o, nil
	}
	var err error
	if o.Format, err = ParseFormat(strings.TrimPrefix(filepath.Ext(name), ".")); err != nil {
		return o, fmt.Errorf("cannot tell a format from the name %s: end it in .parquet, .csv, .tsv, .json or .arrow, or give --format", path)
	}
	return o, nil
}

// extension returns the ending of a file in a folder.
func (o Options) extension() string {
	ending := "." + string(o.Format)
	switch o.Format {
	case Excel:
		ending = ".csv"
	case Table, SparkSQL:
		ending = ".txt"
	}
	for _, c := range compressionEndings {
		if c.compression == o.compression() && !o.Format.isBinary() {
			return ending + c.ending
		}
	}
	return ending
}
