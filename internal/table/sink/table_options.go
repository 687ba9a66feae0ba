package sink

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// TableOptions returns the way to write the files of a table, given its USING and its OPTIONS, with Spark's defaults.
// As in Spark, options that say nothing about writing are passed over. The caller adds PartitionBy and Buckets.
func TableOptions(using string, options format.Options, settings *conf.Settings, store *storage.Store) (o Options, err error) {
	o = Options{
		Zone: settings.Zone, Binary: settings.Binary, TimeParser: settings.TimeParser, Settings: options, Store: store,
		ofTable: true, caseSensitive: settings.CaseSensitive, mostRows: settings.FileRows,
	}
	if o.Format, err = ParseFormat(using); err != nil {
		return o, err
	}
	if text, ok := options.Get("maxRecordsPerFile"); ok {
		if o.mostRows, err = strconv.ParseInt(text, 10, 64); err != nil {
			return o, fmt.Errorf("option maxRecordsPerFile is %q, which is not an integer", text)
		}
	}
	o.mostRows = max(o.mostRows, 0)
	switch o.Format {
	case Parquet:
		compression, ok := options.Get("compression", "parquet.compression")
		if !ok {
			compression = settings.ParquetCodec.String()
		}
		o.Settings = format.Options{"compression": compression}
	case JSON:
		if _, ok := options.Get("ignoreNullFields"); !ok {
			o.Settings = options.With("ignoreNullFields", strconv.FormatBool(!settings.KeepJSONNulls))
		}
	}
	return o, nil
}

// unwritable has the options with which Spark would write other text than Tenon can, each with the values that change nothing.
var unwritable = [...]struct {
	name   string
	format Format
	usual  []string
}{
	{"encoding", "", []string{"UTF-8", "UTF8"}},
	{"charset", "", []string{"UTF-8", "UTF8"}},
	{"locale", "", []string{"en-US", "en"}},
	{"pretty", JSON, []string{"false"}},
	{"lineSep", JSON, []string{"\n"}},
	{"charToEscapeQuoteEscaping", CSV, nil},
	{"decimalSeparator", CSV, []string{"."}},
	{"skipRows", CSV, []string{"0"}},
}

var csvExtension = lazyregexp.New(`^\pL{3}$`)

// checkTableSettings is CheckSettings for a table, whose options are for its readers too.
func (o Options) checkTableSettings() error {
	if o.Format.isBinary() {
		return nil
	}
	for _, option := range unwritable {
		value, unusual := o.Settings.Get(option.name)
		for _, usual := range option.usual {
			unusual = unusual && !strings.EqualFold(value, usual)
		}
		if unusual && (option.format == "" || option.format == o.Format) {
			return fmt.Errorf("option %s=%q is not supported for writing %s", option.name, value, o.Format)
		}
	}
	if extension, ok := o.Settings.Get("extension"); ok && o.Format == CSV && !csvExtension().MatchString(extension) {
		return fmt.Errorf("option extension is %q, which is not three letters", extension)
	}
	return nil
}

// checkTableColumns refuses what Spark keeps out of a table of the format.
func (o Options) checkTableColumns(columns []types.Field) error {
	for _, f := range columns {
		if o.ofTable && !o.Format.holds(f.Type) {
			return diag.UnsupportedDataTypeForDatasource.With(f.Name, f.Type, o.Format.sparkName()).
				Errorf("a table of %s files cannot hold column `%s`, of type %s", o.Format, f.Name, f.Type)
		}
	}
	return nil
}

func (f Format) sparkName() string {
	if f == Parquet {
		return "Parquet"
	}
	return strings.ToUpper(string(f))
}

func (f Format) holds(t types.Type) bool {
	if t.Kind == types.KindCalendar || t.Kind == types.KindTime && f != Parquet || (f == CSV || f == TSV) && (t.Kind == types.KindNull || t.Kind == types.KindVariant || t.Kind >= types.KindArray) {
		return false
	}
	for _, field := range t.Fields {
		if !f.holds(field.Type) {
			return false
		}
	}
	return true
}
