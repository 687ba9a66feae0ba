package sink

import (
	"fmt"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// TableOptions returns the way to write the files of a table, given its USING and its OPTIONS, with Spark's defaults.
// The caller adds PartitionBy and Buckets.
func TableOptions(using string, options format.Options, settings *conf.Settings, store *storage.Store) (o Options, err error) {
	o = Options{Zone: settings.Zone, TimeParser: settings.TimeParser, Store: store, ofTable: true}
	if o.Format, err = ParseFormat(using); err != nil {
		return o, err
	}
	if text, ok := options.Get("maxRecordsPerFile"); ok {
		if o.mostRows, err = strconv.ParseInt(text, 10, 64); err != nil {
			return o, fmt.Errorf("option maxRecordsPerFile is %q, which is not an integer", text)
		}
		o.mostRows = max(o.mostRows, 0)
	}
	o.Settings = options.Without("path", "maxRecordsPerFile", overwriteOption)
	if _, ok := options.Get("header"); !ok && o.Format == CSV {
		o.Settings = o.Settings.With("header", "false")
	}
	return o, nil
}

// checkTableColumns refuses what Spark keeps out of a table of the format.
func (o Options) checkTableColumns(columns []types.Field) error {
	for _, f := range columns {
		if o.ofTable && !o.Format.holds(f.Type) {
			return diag.UnsupportedDataTypeForDatasource.With(f.Name, f.Type, string(o.Format)).
				Errorf("a table of %s files cannot hold column `%s`, of type %s", o.Format, f.Name, f.Type)
		}
	}
	return nil
}

func (f Format) holds(t types.Type) bool {
	if t.Kind == types.KindCalendar || (f == CSV || f == TSV) && (t.Kind == types.KindNull || t.Kind >= types.KindArray) {
		return false
	}
	for _, field := range t.Fields {
		if !f.holds(field.Type) {
			return false
		}
	}
	return true
}
