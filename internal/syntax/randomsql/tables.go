package randomsql

import (
	"fmt"
	"path/filepath"
)

// Table is a Parquet table that the queries read.
type Table struct {
	Name string
	// padding sets the table's size apart from its number of rows.
	rows, padding int
}

// Tables lists the tables from the smallest to the largest.
var Tables = []Table{{"few", 4, 0}, {"several", 12, 1}, {"many", 30, 2}, {"padded", 20, 12}}

// Schema is that of every table.
const Schema = "id BIGINT, k INT, n INT, s STRING, d DATE, m DECIMAL(9, 2), f DOUBLE, padding STRING"

var tableColumns = []value{{"id", integer}, {"k", integer}, {"n", integer}, {"s", text}, {"d", date}, {"m", decimal}, {"f", double}}

// Definition is the statement that writes the table. Each column repeats its values, and all but id have NULLs.
func (t Table) Definition(folder string) string {
	digit := func(salt int) string {
		return fmt.Sprintf("nullif(int((id * id * %d + id * 7 + %d) %% 101 %% 9), 8)", salt, t.rows)
	}
	return fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT id, %s AS k, %s AS n, concat('s', %s) AS s, "+
		"date_add(DATE '2024-01-10', %s) AS d, CAST(%s + 0.5 AS DECIMAL(9, 2)) AS m, %s + 0.5D AS f, "+
		"repeat(md5(string(id)), %d) AS padding FROM range(%d)",
		filepath.ToSlash(filepath.Join(folder, t.Name)), digit(3), digit(5), digit(11), digit(13), digit(17), digit(19), t.padding, t.rows)
}
