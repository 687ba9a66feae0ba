package main

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed queries
var ownQueries embed.FS

// suite is some queries over one data set.
type suite struct {
	name, title string
	data        dataset
	// queries is a folder of ownQueries, or a benchmark whose queries DuckDB carries.
	queries string
	// staged, if set, makes the queries instead, for one setup with a warehouse.
	staged stager
	setups []setup
	// threads is zero for all the machine's cores.
	threads int
	// spark says that Spark runs it too, if one is installed.
	spark bool
	// format is set if the suite is about Delta or Iceberg. It then needs that format's Python, and its setups name their baselines.
	format *tableFormat
	// deltaRS says that delta-rs is timed in place of DuckDB.
	deltaRS bool
}

// stager prepares the tables of a suite and returns its queries.
type stager func(place, *tenon) ([]query, error)

// place is what a stager works with.
type place struct {
	// data holds the data set. The other folders last for one suite.
	data, warehouse, scratch string
	// python has the package of the suite's format.
	python string
	// rival is the peer whose rows Tenon must match: DuckDB too, or delta-rs.
	duckDB, rival *peer
}

// setup is a way to run Tenon.
type setup struct {
	name  string
	flags []string
	// described says that it reads the data set through tables of the suite's format.
	described bool
	// baseline names the engine to compare its time with, in a suite that has a format.
	baseline string
}

var (
	autoRules  = setup{name: "Tenon, own rules", flags: []string{"--rules", "auto"}}
	sparkRules = setup{name: "Tenon, Spark's rules"}
	sortMerge  = setup{name: "Tenon, no broadcasts", flags: []string{"--conf", "spark.sql.autoBroadcastJoinThreshold=-1"}}
	limited    = setup{name: "Tenon, 512 MiB", flags: []string{"--memory", "512MiB"}}
)

var suites = []suite{
	{name: "joins", title: "Joins, SF1", data: tpch(1), queries: "joins", setups: []setup{autoRules, sparkRules, sortMerge}, spark: true},
	{name: "tpch", title: "TPC-H, SF1", data: tpch(1), queries: "tpch", setups: []setup{autoRules, sparkRules}, spark: true},
	{name: "tpch-1-thread", title: "TPC-H, SF1, one thread", data: tpch(1), queries: "tpch", setups: []setup{autoRules}, threads: 1},
	{name: "tpch-sf10", title: "TPC-H, SF10", data: tpch(10), queries: "tpch", setups: []setup{autoRules}},
	{name: "tpcds", title: "TPC-DS, SF1", data: tpcds(1), queries: "tpcds", setups: []setup{autoRules, sparkRules}, spark: true},
	{name: "csv", title: "Join from CSV, SF1", data: tpchCSV(1), queries: "csv", setups: []setup{autoRules, sparkRules}, spark: true},
	// Spark would compare all 10^12 pairs.
	{name: "range", title: "Range join", data: ranges(1_000_000), queries: "range", setups: []setup{autoRules, sparkRules}},
	{name: "write", title: "Partitioned write, SF1", data: tpch(1), staged: partitionedWrites, setups: []setup{limited}},
	{name: "partition", title: "One partition of 10,000", data: tpch(1), staged: onePartition(10_000), setups: []setup{sparkRules}},
	delta.besideParquet(tpch(1), "TPC-H, SF1, from Delta"),
	iceberg.besideParquet(tpch(1), "TPC-H, SF1, from Iceberg"),
	besideDeltaRS("delta-log", "Opening 10,000 Delta commits", tpch(1), longLog(10_000)),
	besideDeltaRS("delta-merge", "Merging 1%, all files", tpch(1), mergeOnePercent(20, 100)),
	besideDeltaRS("delta-merge-recent", "Merging 1%, recent keys", tpch(1), mergeOnePercent(20, 5)),
}

func suiteNames() []string {
	names := make([]string, len(suites))
	for i, s := range suites {
		names[i] = s.name
	}
	return names
}

func suitesNamed(list string) ([]suite, error) {
	var chosen []suite
	for name := range strings.SplitSeq(list, ",") {
		at := slices.Index(suiteNames(), name)
		if at < 0 {
			return nil, fmt.Errorf("there is no suite %q; the suites are %s", name, strings.Join(suiteNames(), ", "))
		}
		chosen = append(chosen, suites[at])
	}
	return chosen, nil
}

// query is in the rival's dialect. Unless it has a tenonSQL, Spark's differs only in how names are quoted.
type query struct {
	name, sql, tenonSQL string
	// rowsSQL, if set, gives the rival's rows, and is not timed.
	rowsSQL string
	// written is set for a statement that makes files.
	written *written
	// after, if set, is a further check, once the times are taken.
	after func() error
}

type written struct {
	// reset undoes the statement, before each run.
	reset func() error
	// summary returns DuckDB's query of the files that the rival, or else Tenon, has just made.
	summary func(ofRival bool) (string, error)
}

func (q query) sparkSQL() string { return cmp.Or(q.tenonSQL, strings.ReplaceAll(q.sql, `"`, "`")) }

func (s suite) loadQueries(duckDB *peer) (queries []query, err error) {
	files, err := fs.Glob(ownQueries, path.Join("queries", s.queries, "*.sql"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		sql, err := ownQueries.ReadFile(file)
		if err != nil {
			return nil, err
		}
		queries = append(queries, query{name: strings.TrimSuffix(path.Base(file), ".sql"), sql: string(sql)})
	}
	if len(queries) > 0 {
		return queries, nil
	}
	listed, err := duckDB.run(fmt.Sprintf("SELECT 'q' || query_nr, query FROM %s_queries() ORDER BY query_nr", s.queries), true)
	for _, row := range listed.Rows {
		queries = append(queries, query{name: row[0], sql: strings.TrimRight(row[1], "; \n")})
	}
	return queries, err
}
