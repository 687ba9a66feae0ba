package session

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// plainProviders are the formats of USING and STORED AS whose tables are only their rows, as a scratch table is.
var plainProviders = []string{"", "parquet", "orc", "avro", "csv", "json", "xml", "text", "arrow", "hive", "textfile", "sequencefile", "rcfile"}

// checkProvider refuses a format that a table without files cannot stand for.
func checkProvider(pos diag.Pos, format string) error {
	switch name := strings.TrimPrefix(format, "org.apache.spark.sql."); {
	case slices.Contains(plainProviders, name):
		return nil
	case slices.Contains([]string{"delta", "iceberg", "hudi", "jdbc"}, name):
		return diag.At(pos, "a table USING %s is not supported", name)
	}
	return diag.DataSourceNotFound.With(format).At(pos, "there is no format named %s", format)
}
