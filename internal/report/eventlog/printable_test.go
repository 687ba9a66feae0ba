package eventlog

import (
	"fmt"
	"strings"
	"testing"
)

func TestPrintable(t *testing.T) {
	location := func(text string) string { return (&node{location: text}).named("Scan parquet ").tableName() }
	scan := func(text string) string { return new(node).named(text).tableName() }
	for _, c := range []struct {
		spell      func(string) string
		text, want string
	}{
		{printable, "((a#1L + 3) < cast(b#22.c as decimal(9,2)))", "((a + 3) < cast(b.c as decimal(9,2)))"},
		{printable, "NOT (aes_decrypt(a#1, my key, GCM) = 123456789)", "NOT (aes_decrypt(a, …) = …)"},
		{printable, "(a#1 = s3a://u:p@b/x\x1b[2J)", "(a = …)"},
		{description, "collect at /home/ann/etl/job.py:12", "collect at job.py:12"},
		{description, "$anonfun$run$1 at Job.scala:7", "$anonfun$run$1 at Job.scala:7"},
		{description, "daily\n  load\x1b\u202e", "daily load"},
		{description, "SELECT 1 -- it's\nWHERE a = 'b'", "SELECT 1 -- it…"},
		{description, "CREATE TABLE t USING jdbc OPTIONS (pin 1234)", "CREATE TABLE t USING jdbc …"},
		{description, "read jdbc:oracle:thin:ann/b@db", "read …"},
		{description, "copy s3a://a:b@c", "copy …"},
		{description, "run --db-password abc", "run …"},
		{description, "call with Bearer abc", "call with …"},
		{description, "load, key: abc", "load, …"},
		{description, "nightly xyz_Xk29fjA83kdLq0Zp17sYw4 run", "nightly …"},
		{description, "as AKIAMADEUPFORATESTXX", "as …"},
		{description, "with wJalr/bPxRfiCYEXAMPLEKEYz", "with …"},
		{description, "0f3a9c1e77b2d4e6a8c0", "…"},
		{description, "join authors on key in CustomerOrdersEnrichmentV2 20260105T020000Z", "join authors on key in CustomerOrdersEnrichmentV2 20260105T020000Z"},
		{description, "DailyS3ToDeltaETLJob daily_orders_2026_01_05_v2", "DailyS3ToDeltaETLJob daily_orders_2026_01_05_v2"},
		{location, "InMemoryFileIndex(1 paths)[https://host/share/Xk29fjA83kdLq0Zp17sYw4]", "parquet"},
		{location, "InMemoryFileIndex(2 paths)[s3a://key:pw@bucket/orders/day=1/hour=2, s3a://key:pw@bucket/o...", "orders"},
		{location, "InMemoryFileIndex(1 paths)[s3a://key:p/w...]", "parquet"},
		{location, "InMemoryFileIndex(1 paths)[s3a://key:p/w,x@bucket/t]", "parquet"},
		{location, "InMemoryFileIndex(1 paths)[wasbs://c@a/t.csv?sig=x/y]", "t.csv"},
		{scan, "Scan parquet spark_catalog.shop.orders", "shop.orders"},
		{scan, "Scan OneRowRelation", localName},
		{scan, "BatchScan lake.shop.orders", "lake.shop.orders"},
		{scan, "Scan JDBCRelation(shop.orders) [numPartitions=1] ", "shop.orders"},
		{scan, "Scan JDBCRelation((select 'x' a) t) [numPartitions=1] ", "JDBC"},
		{scan, "Scan Vendor(url=a://b:c@d) x y", "a table"},
	} {
		if got := c.spell(c.text); got != c.want {
			t.Errorf("%q is printed as %q, want %q", c.text, got, c.want)
		}
	}
}

func TestOperators(t *testing.T) {
	for line, want := range map[string]string{
		"SortMergeJoin(skew=true) [a#1, f(b#2, 0), ... 3 more fields], [c#3, d#4, ... 3 more fields], FullOuter": "{SortMergeJoin FullOuter } [a = c f(b, 0) = d] {} false",
		"BroadcastHashJoin [a#1], [b#2], LeftAnti, BuildRight, true":                                             "{BroadcastHashJoin LeftAnti right} [a = b] {} true",
		"BroadcastHashJoin [a#1[0]], [b#2], ExistenceJoin(exists#5), BuildRight, (c#3 < d#4), false":             "{BroadcastHashJoin ExistenceJoin right} [a[0] = b] {c < d} false",
		"BroadcastNestedLoopJoin BuildRight, LeftAnti, ((a#1 = b#2) OR isnull((a#1 = b#2)))":                     "{BroadcastNestedLoopJoin LeftAnti right} [] {(a = b) OR isnull((a = b))} true",
		"BroadcastNestedLoopJoin BuildLeft, RightOuter, (isnotnull(a#1) AND (a#1 >= b#2))":                       "{BroadcastNestedLoopJoin RightOuter left} [] {a >= b} false",
		"CartesianProduct":        "{CartesianProduct Cross } [] {} false",
		"ShuffledHashJoin [a#1],": "{ShuffledHashJoin  } [] {} false",
	} {
		name, _, _ := strings.Cut(line, " ")
		o := parseOperator((&node{text: line, inputs: make([]*node, 2)}).named(name))
		if got := fmt.Sprintf("%v %v {%s} %t", *o.selection(), o.keyTexts(), o.obstacle().Text, o.isNotIn()); got != want {
			t.Errorf("%s\ngives %s\n want %s", line, got, want)
		}
	}
}
