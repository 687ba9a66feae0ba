//go:build unix

package main

import (
	"fmt"
	"strings"
)

const (
	// oneArray and oneMap are stored, so that no constant is folded.
	oneArray = "CREATE TABLE a AS SELECT sequence(1, {n} + int(id)) AS v FROM range(1);\n"
	oneMap   = oneArray + "CREATE TABLE m AS SELECT map_from_arrays(v, v) AS m FROM a;\n"
	oneText  = "CREATE TABLE a AS SELECT repeat('x', {n} + int(id)) AS s FROM range(1);\n"

	// longRows has n distinct strings of 32 KiB.
	longRows  = "SELECT id, concat(md5(string(id)), repeat(md5(string(-id)), 1023)) AS s FROM range({n})"
	longTable = "CREATE TEMP VIEW t AS " + longRows + ";\n"
	longBytes = 32 << 10

	narrowTable = "CREATE TEMP VIEW t AS SELECT id, xxhash64(id) AS k, string(xxhash64(id, 1)) AS s FROM range({n});\n"

	tooLong, tooMany, tooLarge = "EXCEED_LIMIT_LENGTH", "COLLECTION_SIZE_LIMIT_EXCEEDED", "raise --memory"
)

var manyThreads = []string{"--threads", "48"}

// spillingRows is so many that a tenth of them spills too, and the two runs do the same kind of work.
const spillingRows = 20_000_000

func same(n int) int       { return n }
func allButOne(n int) int  { return n - 1 }
func square(n int) int     { return n * n }
func triangle(n int) int   { return n * (n + 1) / 2 }
func allLong(n int) int    { return n * longBytes }
func allLongBut(n int) int { return (n - 1) * longBytes }

var jobs = []job{
	{name: "explode", size: 20_000, want: triangle, sql: oneArray + "SELECT sum(x) FROM a LATERAL VIEW explode(v) AS x"},
	{name: "explode-keeping-array", size: 20_000, want: triangle, sql: oneArray + "SELECT sum(v[i]) FROM a LATERAL VIEW posexplode(v) AS i, x"},
	{name: "explode-map", size: 20_000, want: triangle, sql: oneMap + "SELECT sum(x) FROM m LATERAL VIEW explode(m) AS k, x"},
	{name: "explode-parquet", size: 20_000, want: same, prepare: "SELECT transform(sequence(1, {n}), x -> struct(string(x))) AS v",
		sql: "SELECT count(*) FROM (SELECT inline(v) FROM parquet.`stored.parquet`)"},

	{name: "lambda-filter", size: 20_000, want: allButOne, sql: oneArray + "SELECT size(filter(v, x -> x > v[0])) FROM a"},
	{name: "lambda-map-zip-with", size: 10_000, want: same, sql: oneMap + "SELECT size(map_zip_with(m, m, (k, x, y) -> x + y)) FROM m"},
	{name: "array-in-join", size: 20_000, want: triangle, sql: oneArray + "SELECT sum(v[int(id)]) FROM a CROSS JOIN range({n})"},
	{name: "array-in-window", size: 20_000, want: square, sql: "SELECT sum(size(v)) FROM (SELECT collect_list(id) OVER () AS v FROM range({n}))"},
	{name: "array-in-first-value", size: 20_000, want: triangle, sql: oneArray +
		"SELECT sum(w[int(id)]) FROM (SELECT id, first(v) OVER (ORDER BY id) AS w FROM range({n}) LEFT JOIN a ON id = size(v) - {n})"},
	{name: "array-in-join-then-window", size: 20_000, want: func(n int) int { return triangle(n) - 1 }, sql: oneArray +
		"SELECT sum(w[int(id)]) FROM (SELECT id, lag(v) OVER (ORDER BY id) AS w FROM a CROSS JOIN range({n}))"},
	{name: "string-in-join-sorted", size: 20_000, want: allLong, sql: "CREATE TABLE a AS SELECT repeat('x', 32768 + int(id)) AS s FROM range(1);\n" +
		"SELECT sum(octet_length(p)) FROM (SELECT lag(s, 1, s) OVER (ORDER BY xxhash64(r.id)) AS p FROM a CROSS JOIN range({n}) r)"},

	{name: "long-projected", size: 20_000, want: allLong, sql: longTable + "SELECT sum(octet_length(s)) FROM t"},
	{name: "long-to-parquet", size: 20_000, sql: longRows, flags: []string{"-o", "out.parquet"}},
	{name: "long-partitioned", size: 20_000, sql: longTable + "SELECT *, id % 100 AS p FROM t", flags: []string{"-o", "out", "--partition-by", "p"}},
	{name: "long-to-csv", size: 20_000, sql: longRows, flags: []string{"-o", "out.csv"}},
	{name: "long-from-parquet", size: 20_000, want: allLong, prepare: longRows, sql: "SELECT sum(octet_length(s)) FROM parquet.`stored.parquet`"},
	{name: "long-sorted", size: 20_000, sql: longRows + " ORDER BY s", flags: []string{"-o", "out.parquet"}},
	{name: "long-lag", size: 20_000, want: allLongBut, sql: longTable + "SELECT sum(octet_length(p)) FROM (SELECT lag(s) OVER (ORDER BY id) AS p FROM t)"},
	{name: "long-grouped", size: 20_000, want: allLong, sql: longTable + "SELECT sum(octet_length(m)) FROM (SELECT max(s) AS m FROM t GROUP BY id)"},
	{name: "long-distinct", size: 20_000, want: same, sql: longTable + "SELECT count(DISTINCT s) FROM t"},
	{name: "long-joined", size: 20_000, want: same, sql: longTable + "SELECT count(*) FROM t a JOIN t b ON a.s = b.s"},
	{name: "long-scratch", size: 20_000, want: allLong, sql: "CREATE TABLE t AS " + longRows + ";\nSELECT sum(octet_length(s)) FROM t"},

	{name: "threads-sort", size: spillingRows, flags: append([]string{"-o", "out.csv"}, manyThreads...), sql: narrowTable + "SELECT id, s FROM t ORDER BY k"},
	{name: "threads-partitioned", size: spillingRows, flags: manyThreads, want: same,
		sql: narrowTable + "CREATE TABLE p USING parquet PARTITIONED BY (p) AS SELECT *, if(id % 2 = 0, id % 8, id % 1000) AS p FROM t;\nSELECT count(s) FROM p"},
	{name: "threads-buckets", size: spillingRows, flags: manyThreads, want: same,
		sql: narrowTable + "CREATE TABLE b USING parquet CLUSTERED BY (id) SORTED BY (k) INTO 64 BUCKETS AS SELECT * FROM t;\nSELECT count(s) FROM b"},
	{name: "threads-join", size: spillingRows, flags: manyThreads, want: same, sql: joinBy("")},
	{name: "threads-merge-join", size: spillingRows, flags: manyThreads, want: same, sql: joinBy("/*+ MERGE(b) */")},
	{name: "threads-hash-join", size: spillingRows, flags: manyThreads, want: same, sql: joinBy("/*+ SHUFFLE_HASH(b) */")},
	{name: "threads-aggregate", size: 5_000_000, flags: manyThreads, want: same, sql: narrowTable + "SELECT count(m) FROM (SELECT max(s) AS m FROM t GROUP BY k)"},
	{name: "threads-window", size: spillingRows, flags: manyThreads, want: func(n int) int { return n - 1000 },
		sql: narrowTable + "SELECT count(p) FROM (SELECT lag(s) OVER (PARTITION BY id % 1000 ORDER BY k) AS p FROM t)"},

	{name: "wide-to-parquet", size: 9_000, flags: []string{"-o", "out.parquet"},
		script: func(n int) string { return "SELECT " + series(n, "id + %d AS c%[1]d", ", ") + " FROM range(1000)" }},
	{name: "wide-partitioned", size: 9_000, flags: []string{"-o", "out", "--partition-by", "p"},
		script: func(n int) string {
			return "SELECT id % 7 AS p, " + series(n, "id + %d AS c%[1]d", ", ") + " FROM range(1000)"
		}},
	{name: "wide-json", size: 5_000, want: same, sql: "SELECT count(*) FROM json.`input.json` WHERE hash(*) IS NOT NULL",
		input: func(n int) string { return series(n, `{"k%d": 1}`, "\n") }},
	{name: "wide-aggregates", size: 9_000, flags: []string{"-o", "out.csv"},
		script: func(n int) string { return "SELECT " + series(n, "sum(id + %d) AS c%[1]d", ", ") + " FROM range(5000)" }},

	{name: "running-collect-set", size: 200_000, want: triangle, sql: overFrames("size(collect_set(id) OVER (ORDER BY id))")},
	{name: "running-collect-set-of-few", size: 200_000, want: func(n int) int { return 100*n - triangle(99) },
		sql: overFrames("size(collect_set(id % 100) OVER (ORDER BY id))")},
	{name: "running-collect-list", size: 200_000, want: triangle, sql: overFrames("size(collect_list(id) OVER (ORDER BY id))")},
	{name: "running-listagg", size: 200_000, want: triangle, sql: overFrames("octet_length(listagg(string(id % 10)) OVER (ORDER BY id))")},
	{name: "running-mode", size: 200_000, want: same, sql: overFrames("1 + mode(id % 1000, true) OVER (ORDER BY id)")},
	{name: "running-percentile", size: 200_000, want: func(n int) int { return triangle(n - 1) },
		sql: overFrames("bigint(4 * percentile(id, 0.25) OVER (ORDER BY id))")},
	{name: "sliding-percentile", size: 200_000, want: func(n int) int { return triangle(n-1) + triangle(n/2-1) },
		sql: overFrames("bigint(2 * percentile(id, 0.5) OVER (ORDER BY id ROWS BETWEEN int({n} / 2) PRECEDING AND CURRENT ROW))")},

	{name: "chained-with", size: 40, script: chainedWith, want: func(int) int { return 9 }},

	{name: "huge-replace", size: 100_000, refusal: tooLong, sql: oneText + "SELECT length(replace(s, 'x', s)) FROM a"},
	{name: "huge-regexp-replace", size: 100_000, refusal: tooLong, sql: oneText + "SELECT length(regexp_replace(s, 'x', s)) FROM a"},
	{name: "huge-concat", size: 10_000_000, refusal: tooLong, sql: oneText + "SELECT length(concat(s" + strings.Repeat(", s", 299) + ")) FROM a"},
	{name: "huge-array-join", size: 100_000, refusal: tooLong, sql: oneText + "SELECT length(array_join(array_repeat('y', {n}), s)) FROM a"},
	{name: "huge-flatten", size: 50_000, refusal: tooMany, sql: oneArray + "SELECT size(flatten(array_repeat(v, {n}))) FROM a"},
	{name: "huge-collect-list", size: 20_000, refusal: tooLarge, sql: longTable + "SELECT size(collect_list(s)) FROM t"},
	{name: "huge-frame", size: 20_000, refusal: tooLarge, sql: longTable + "SELECT max(size(v)) FROM (SELECT collect_list(s) OVER () AS v FROM t)"},

	{name: "interrupt-planning", size: 400, interrupted: true, script: longJoin},
	{name: "interrupt-call", size: 300_000, interrupted: true, sql: oneText + "SELECT levenshtein(s, replace(s, 'x', 'y')) FROM a"},
}

// series joins a format, filled with each number from 1 to n.
func series(n int, format, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(items, separator)
}

// joinBy names the strategy, or a tenth of the rows would be broadcast.
func joinBy(hint string) string {
	return narrowTable + "SELECT " + hint + " count(*) FROM t a JOIN t b ON a.k = b.k AND a.s >= b.s"
}

func overFrames(call string) string {
	return "SELECT sum(x) FROM (SELECT " + call + " AS x FROM range({n}))"
}

func chainedWith(n int) string {
	sql := "WITH t0 AS (SELECT id AS a FROM range(10))"
	for i := range n {
		sql += fmt.Sprintf(", t%d AS (SELECT a + a AS a FROM t%d)", i+1, i)
	}
	return sql + fmt.Sprintf(" SELECT count(*) FROM t%d WHERE a > 0", n)
}

// longJoin takes long to plan, and if that should change, long to run.
func longJoin(n int) string {
	return "SELECT count(*) FROM range(100000000000) t0 " + series(n, "JOIN range(100000) t%d ON t%[1]d.id = t0.id %% 100000", " ")
}
