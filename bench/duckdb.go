package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"
)

const (
	duckDBName = "DuckDB"
	// duckDBVariable, in the environment, turns this program into the DuckDB peer.
	duckDBVariable = "TENON_BENCH_DUCKDB"
)

func startDuckDB() (*peer, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.Command(self)
	process.Env = append(os.Environ(), duckDBVariable+"=1")
	return startPeer(duckDBName, process)
}

func duckDBString(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

func duckDBView(name, file, _ string) string {
	return fmt.Sprintf("CREATE VIEW %s AS FROM %s", name, duckDBString(file))
}

func serveDuckDB() error {
	// NULLs sort as in Spark, or a LIMIT would keep other rows.
	db, err := sql.Open("duckdb", "?default_null_order=nulls_first_on_asc_last_on_desc&autoinstall_known_extensions=false")
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	// Spark rounds 23 / 40 up, as the decimal 0.575. DuckDB's double lies just below it.
	if _, err := db.Exec("CREATE MACRO round(x, places := 0) AS system.main.round(CAST(x AS DECIMAL(38, 10)), places)"); err != nil {
		return err
	}
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var asked request
		if err := requests.Decode(&asked); err != nil {
			return err
		}
		var r reply
		start := time.Now()
		if asked.Fetch {
			r.Rows, err = fetch(db, asked.SQL)
		} else {
			_, err = db.Exec(asked.SQL)
		}
		if r.Seconds = time.Since(start).Seconds(); err != nil {
			r.Error = err.Error()
		}
		if err := json.NewEncoder(os.Stdout).Encode(r); err != nil {
			return err
		}
	}
	return db.Close()
}

func fetch(db *sql.DB, query string) (table [][]string, err error) {
	rows, err := db.Query(query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		row, targets := make([]string, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = (*cell)(&row[i])
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		table = append(table, row)
	}
	return table, rows.Err()
}

// cell spells one of DuckDB's values as Tenon prints it, for the types that the suites return.
type cell string

func (c *cell) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		*c = "NULL"
	case time.Time:
		*c = cell(strings.TrimSuffix(value.Format(time.DateTime), " 00:00:00"))
	default:
		*c = cell(fmt.Sprint(value))
	}
	return nil
}
