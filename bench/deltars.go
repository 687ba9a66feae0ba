package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const deltaRSName = "delta-rs"

//go:embed deltars.py
var deltaRSServer string

func startDeltaRS(python string) (*peer, error) {
	return startPeer(deltaRSName, exec.Command(python, "-c", deltaRSServer))
}

// call spells a request for one of the functions of deltars.py.
func call(functionAndArguments ...string) string {
	text, _ := json.Marshal(functionAndArguments) // strings cannot fail
	return string(text)
}

// besideDeltaRS is a suite in which delta-rs takes DuckDB's place.
func besideDeltaRS(name, title string, data dataset, staged stager) suite {
	return suite{name: name, title: title, data: data, format: delta, deltaRS: true, staged: staged,
		setups: []setup{{name: sparkRules.name, baseline: deltaRSName}}}
}

// deltaTable returns the folder of a Delta table that gets one of the data set's tables in some commits, a file in each.
// It is kept beside the data set, since it is slow to make.
func (p place) deltaTable(function, table, key string, commits int) (string, error) {
	folder := fmt.Sprintf("%s-delta-%s-%d", p.data, table, commits)
	return folder, ensureFolder(folder, func(draft string) error {
		return delta.makeTables(p.python, function, filepath.Join(p.data, table+".parquet"), key, draft, strconv.Itoa(commits))
	})
}

// longLog finds one order in a table of many commits, which takes every file's statistics and one file's rows.
// delta-rs is timed only for opening the table and listing its files.
func longLog(commits int) stager {
	return func(p place, _ *tenon) ([]query, error) {
		table, err := p.deltaTable("long_log", "orders", "o_orderkey", commits)
		return []query{{
			name: "open", sql: call("files", table), rowsSQL: call("order", table, "1"),
			tenonSQL: "SELECT * FROM delta.`" + table + "` WHERE o_orderkey = 1",
		}}, err
	}
}

const mergeCondition = "t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber"

// mergeOnePercent merges a hundredth as many rows as lineitem has into a table of some files.
// Their orders lie among the last percent of all.
func mergeOnePercent(files, percent int) stager {
	return func(p place, _ *tenon) ([]query, error) {
		original, err := p.deltaTable("append", "lineitem", "l_orderkey", files)
		if err != nil {
			return nil, err
		}
		source, table := filepath.Join(p.scratch, "changes.parquet"), filepath.Join(p.scratch, "lineitem")
		// Each row draws a lot. Nine of the lots update their row, and one adds a line to its order, which has at most seven.
		err = p.duckDB.runAll(fmt.Sprintf(`COPY (
			SELECT * EXCLUDE (lot) REPLACE (
				CAST(l_linenumber + IF(lot = 0, 7, 0) AS INT) AS l_linenumber, CAST(l_quantity + 1 AS DECIMAL(15, 2)) AS l_quantity, upper(l_comment) AS l_comment)
			FROM (SELECT *, hash(l_orderkey, l_linenumber) %% %d AS lot FROM lineitem)
			WHERE lot < 10 AND l_orderkey > (SELECT max(l_orderkey) * (1 - %d / 100) FROM lineitem)) TO %s`, 10*percent, percent, duckDBString(source)))
		return []query{{
			name: "merge", sql: call("merge", table, source, mergeCondition),
			tenonSQL: fmt.Sprintf("MERGE INTO delta.`%s` t USING parquet.`%s` s ON %s WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
				table, source, mergeCondition),
			written: &written{
				reset:   func() error { return errors.Join(os.RemoveAll(table), os.CopyFS(table, os.DirFS(original))) },
				summary: func(bool) (string, error) { return liveLineitems(p.rival, table) },
			},
		}}, err
	}
}

// liveLineitems returns DuckDB's summary of the files that delta-rs finds in a table.
func liveLineitems(deltaRS *peer, table string) (string, error) {
	listed, err := deltaRS.run(call("files", table), true)
	var files []string
	for _, row := range listed.Rows {
		files = append(files, duckDBString(row[0]))
	}
	return lineitemSummary("l_linenumber", fmt.Sprintf("read_parquet([%s])", strings.Join(files, ", "))), err
}
