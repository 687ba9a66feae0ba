package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// dataset is a folder with a file for each table.
type dataset struct {
	folder, format string
	// setup creates the tables in DuckDB.
	setup []string
	// tables lists those to keep. Nil means all.
	tables []string
}

func tpch(scale float64) dataset {
	return dataset{folder: fmt.Sprint("tpch-sf", scale), format: "parquet", setup: []string{fmt.Sprintf("CALL dbgen(sf = %v)", scale)}}
}

func tpcds(scale float64) dataset {
	return dataset{folder: fmt.Sprint("tpcds-sf", scale), format: "parquet", setup: []string{fmt.Sprintf("CALL dsdgen(sf = %v)", scale)}}
}

func tpchCSV(scale float64) dataset {
	d := tpch(scale)
	d.folder, d.format, d.tables = d.folder+"-csv", "csv", []string{"lineitem", "orders"}
	return d
}

// ranges scatters points and short intervals so that a point lies in about one interval.
func ranges(count int) dataset {
	scatter := func(salt, bound int) string { return fmt.Sprintf("CAST(hash(range, %d) %% %d AS BIGINT)", salt, bound) }
	const spacing = 100
	return dataset{folder: fmt.Sprint("ranges-", count), format: "parquet", setup: []string{
		fmt.Sprintf("CREATE TABLE points AS SELECT range AS point_id, %s AS position FROM range(%d)", scatter(1, spacing*count), count),
		fmt.Sprintf("CREATE TABLE intervals AS SELECT range AS interval_id, %s AS low, low + %s AS high FROM range(%d)",
			scatter(2, spacing*count), scatter(3, 2*spacing), count),
	}}
}

// ensure returns the data set's folder under root, and writes it first if it is missing.
func (d dataset) ensure(root string) (string, error) {
	folder, err := filepath.Abs(filepath.Join(root, d.folder))
	if err != nil {
		return "", err
	}
	return folder, ensureFolder(folder, func(draft string) error {
		duckDB, err := startDuckDB()
		if err != nil {
			return err
		}
		err = d.write(duckDB, draft)
		_, stopped := duckDB.stop()
		return errors.Join(err, stopped)
	})
}

// ensureFolder has a missing folder written. It gets its name last, so that an interrupted run leaves none that looks complete.
func ensureFolder(folder string, write func(draft string) error) error {
	if _, err := os.Stat(folder); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	log.Printf("writing %s", folder)
	draft := folder + ".partial"
	if err := errors.Join(os.RemoveAll(draft), os.MkdirAll(draft, 0o777)); err != nil {
		return err
	}
	if err := write(draft); err != nil {
		return err
	}
	return os.Rename(draft, folder)
}

func (d dataset) write(duckDB *peer, folder string) error {
	if err := duckDB.runAll(d.setup...); err != nil {
		return err
	}
	tables := d.tables
	if tables == nil {
		listed, err := duckDB.run("SHOW TABLES", true)
		if err != nil {
			return err
		}
		for _, row := range listed.Rows {
			tables = append(tables, row[0])
		}
	}
	for _, table := range tables {
		if err := duckDB.runAll(fmt.Sprintf("COPY %s TO %s", table, duckDBString(filepath.Join(folder, table+"."+d.format)))); err != nil {
			return err
		}
	}
	return nil
}

// views returns a statement for each table in the folder.
func (d dataset) views(folder string, define func(name, file, format string) string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var statements []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), "."+d.format); ok {
			statements = append(statements, define(name, filepath.Join(folder, entry.Name()), d.format))
		}
	}
	return statements, err
}
