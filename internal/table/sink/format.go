package sink

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/table/format"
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
	Delta       Format = "delta"  // a table, which package delta writes
)

// Formats returns the names of the formats.
func Formats() []string {
	return []string{
		string(Table), string(SparkSQL), string(CSV), string(TSV), string(Excel),
		string(JSON), string(Parquet), string(Arrow), string(ArrowStream), string(Delta),
	}
}

// ParseFormat returns the format with the given name or file extension.
func ParseFormat(name string) (Format, error) {
	switch lower := strings.ToLower(name); lower {
	case "jsonl", "ndjson":
		return JSON, nil
	case "feather", "ipc":
		return Arrow, nil
	case "iceberg":
		return "", errors.New("writing Iceberg is not supported: write delta or parquet")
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

// CheckSettings refuses options that would have no effect, since the file would not be what was asked for.
// Others are further names that will have one.
func (f Format) CheckSettings(settings format.Options, others ...string) error {
	known := append([]string{"compression", "codec"}, others...)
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
	for _, names := range [...][2]string{{"sep", "delimiter"}, {"compression", "codec"}} {
		first, hasFirst := settings.Get(names[0])
		if second, hasSecond := settings.Get(names[1]); hasFirst && hasSecond && first != second {
			return fmt.Errorf("options %s and %s mean the same, but are %q and %q", names[0], names[1], first, second)
		}
	}
	return nil
}

var compressionEndings = [...]struct{ compression, ending string }{{"gzip", ".gz"}, {"zstd", ".zst"}, {"zstd", ".zstd"}}

// splitCompression returns a file's name without the ending of a compression, and that compression.
func splitCompression(path string) (name, compression string) {
	name = strings.ToLower(strings.TrimRight(path, `/\`))
	for _, c := range compressionEndings {
		if rest, found := strings.CutSuffix(name, c.ending); found {
			return rest, c.compression
		}
	}
	return name, ""
}

func formatOfName(path string) (_ Format, ok bool) {
	name, _ := splitCompression(path)
	named, err := ParseFormat(strings.TrimPrefix(filepath.Ext(name), "."))
	return named, err == nil
}

// NamesDelta reports whether the format, or without one the path's ending, is Delta.
func (o Options) NamesDelta(path string) bool {
	named, _ := formatOfName(path)
	return cmp.Or(o.Format, named) == Delta
}

// forPath fills in the format and the compression that a path's ending names.
func (o Options) forPath(path string) (Options, error) {
	if _, named := splitCompression(path); named != "" {
		if given := o.compression(); given != "" && given != named {
			return o, fmt.Errorf("option compression is %s, but the name %s says %s", given, path, named)
		}
		o.Settings = o.Settings.With("compression", named)
	}
	if o.Format != "" {
		return o, nil
	}
	var ok bool
	if o.Format, ok = formatOfName(path); !ok {
		return o, fmt.Errorf("cannot tell a format from the name %s: end it in .parquet, .csv, .tsv, .json or .arrow, or give --format", path)
	}
	return o, nil
}

// extension returns the ending of a file in a folder.
func (o Options) extension() string {
	ending := "." + string(o.Format)
	switch o.Format {
	case CSV, Excel:
		if ending = ".csv"; o.ofTable {
			chosen, _ := o.Settings.Get("extension")
			ending = "." + cmp.Or(chosen, "csv")
		}
	case Table, SparkSQL:
		ending = ".txt"
	case Parquet:
		_, infix, _ := parquetCodec(o.compression())
		return infix + ending
	}
	for _, c := range compressionEndings {
		if c.compression == o.compression() && !o.Format.isBinary() {
			return ending + c.ending
		}
	}
	return ending
}
