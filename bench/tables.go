package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func partitionedFiles(folder string) string {
	return fmt.Sprintf("read_parquet(%s, hive_partitioning = true)", duckDBString(filepath.Join(folder, "*", "*.parquet")))
}

// lineitemSummary counts and hashes the rows that have each value of a column.
func lineitemSummary(column, from string) string {
	return fmt.Sprintf("SELECT %s, count(*), bit_xor(hash(l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity, l_extendedprice, l_discount, l_tax, "+
		"l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment))::VARCHAR || 'h' FROM %s GROUP BY 1",
		column, from)
}

// partitionedWrites stages lineitem in a few partitions, in some and in many.
func partitionedWrites(p place, _ *tenon) (queries []query, _ error) {
	copied := filepath.Join(p.scratch, "copied")
	reset := func() error { return errors.Join(os.RemoveAll(copied), os.RemoveAll(p.warehouse)) }
	for _, by := range []struct{ name, column, added string }{
		{"3-flags", "l_returnflag", ""},
		{"7-modes", "l_shipmode", ""},
		{"7-years", "shipped", ", CAST(year(l_shipdate) AS INT) AS shipped"},
		{"84-months", "shipped", ", CAST(year(l_shipdate) * 100 + month(l_shipdate) AS INT) AS shipped"},
		{"2526-days", "l_shipdate", ""},
	} {
		rows := "SELECT *" + by.added + " FROM lineitem"
		summary := func(ofDuckDB bool) (string, error) {
			folder := filepath.Join(p.warehouse, "staged")
			if ofDuckDB {
				folder = copied
			}
			return lineitemSummary(by.column, partitionedFiles(folder)), nil
		}
		queries = append(queries, query{
			name:     by.name,
			sql:      fmt.Sprintf("COPY (%s) TO %s (FORMAT parquet, PARTITION_BY (%s))", rows, duckDBString(copied), by.column),
			tenonSQL: fmt.Sprintf("CREATE TABLE staged USING parquet PARTITIONED BY (%s) AS %s", by.column, rows),
			written:  &written{reset, summary},
		})
	}
	return queries, nil
}

// onePartition reads one partition of a table that has many.
func onePartition(partitions int) stager {
	return func(p place, t *tenon) ([]query, error) {
		builder := *t // so that the write's memory is not counted
		_, err := builder.run(fmt.Sprintf("CREATE TABLE parted USING parquet PARTITIONED BY (part) AS "+
			"SELECT *, CAST(o_custkey %% %d AS INT) AS part FROM orders", partitions), false)
		folder, chosen := filepath.Join(p.warehouse, "parted"), partitions/2
		sql := func(table, comparison string) string {
			return fmt.Sprintf("SELECT count(*), sum(o_totalprice) FROM %s WHERE part %s %d", table, comparison, chosen)
		}
		return []query{{
			name: "one-partition", sql: sql(partitionedFiles(folder), "="), tenonSQL: sql("parted", "="),
			after: func() error {
				return opensOnly(&builder, folder, fmt.Sprint("part=", chosen), sql("parted", "="), sql("parted", "<>"))
			},
		}}, err
	}
}

// opensOnly makes a link to itself of every partition's folder but one, so that any look at it fails. The query
// must still give its rows, and one that is about the others must fail.
func opensOnly(t *tenon, table, partition, sql, otherSQL string) error {
	want, err := t.run(sql, true)
	if err != nil {
		return err
	}
	others, err := filepath.Glob(filepath.Join(table, "*=*"))
	for _, other := range others {
		if name := filepath.Base(other); err == nil && name != partition {
			err = errors.Join(os.RemoveAll(other), os.Symlink(name, other))
		}
	}
	if err != nil {
		return err
	}
	got, err := t.run(sql, true)
	if err == nil {
		err = agree(got.Rows, want.Rows)
	}
	if err != nil {
		return fmt.Errorf("the query needs other partitions than %s: %w", partition, err)
	}
	if _, err := t.run(otherSQL, false); err == nil {
		return errors.New("a query on a broken partition did not fail, so the check shows nothing")
	}
	log.Printf("Tenon opens only %s of %d partitions", partition, len(others))
	return nil
}
