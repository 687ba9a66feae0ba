package delta_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// skips reports whether a query leaves the file f unread, which shows once that is gone.
func (h *handmade) skips(condition string) bool {
	h.must(os.Rename(h.path("f"), h.path("aside")))
	defer func() { h.must(os.Rename(h.path("aside"), h.path("f"))) }()
	_, err := h.query("SELECT * FROM $t WHERE " + condition)
	return err == nil
}

func TestReadSkipsOnlyWhatIsSafe(t *testing.T) {
	long := strings.Repeat("m", 32)
	// A file holds one value, or two. Statistics as some writer leaves them must keep it for the last, and skip it for a condition.
	for _, c := range []struct{ deltaType, values, low, high, skippedBy string }{
		{"long", "9007199254740993L", "9007199254740993", "9007199254740993", "v = 9007199254740992"},
		{"boolean", "true", "true", "true", "v < true"},
		{"date", "DATE '2024-01-02'", `"2024-01-02"`, `"2024-01-02"`, "v > DATE '2024-01-02'"},
		{"date", "DATE '1992-01-02'", "8036", "8036", ""},
		{"string", "'A'", `"A"`, `"A"`, "v = 'B'"},
		{"string", "'" + long + "z'", `"` + long + `"`, `"` + long + `"`, "v >= 'n'"},
		{"string", "'" + long + "😀'", `"` + long + `"`, `"` + long + `\ufffd"`, "v < 'm'"},
		{"string", "'mm😀'", `"mm"`, `"mm"`, "v = 'mn'"},
		{"string", "string(x'6d80')", `"m\ufffd"`, `"m\ufffd"`, "v = 'o'"},
		{"string", "string(x'ffff')", `"\ufffd"`, `"\ufffd"`, ""},
		{"binary", "x'00'", `"AA=="`, `"AA=="`, ""},
		{"timestamp", "TIMESTAMP '2024-01-02 03:04:05.006999Z'", `"2024-01-01T19:04:05.006-08:00"`, `"2024-01-01T19:04:05.006-08:00"`, "v >= TIMESTAMP '2024-01-02 03:04:05.007Z'"},
		{"timestamp", "TIMESTAMP '1880-01-01 07:52:58Z'", `"1880-01-01T00:00:00.000-07:52"`, `"1880-01-01T00:00:00.000-07:52"`, "v > TIMESTAMP '1881-01-01'"},
		{"timestamp", "TIMESTAMP '2024-01-02 03:00:00+09:00'", `"2024-01-02 03:00:00"`, `"2024-01-02 03:00:00"`, "v > TIMESTAMP '2024-01-04'"},
		{"timestamp_ntz", "TIMESTAMP_NTZ '2024-01-02 03:04:05.006999'", `"2024-01-02T03:04:05.006Z"`, `"2024-01-02T03:04:05.006"`, "v < TIMESTAMP_NTZ '2024-01-02 03:04:05'"},
		{"double", "1D, double('NaN')", "1.0", "1.0", "v = 2"},
		{"double", "double('NaN'), 1D", `"NaN"`, `"NaN"`, ""},
		{"double", "1D, double('Infinity')", "1.0", "null", "v < 0"},
		{"float", "0.1F", "0.1", "0.10000000149011612", "v = 0.2F"},
		{"decimal(4,2)", "12.34", "12.34", "12.339999999999998", "v > 12.34"},
		{"decimal(18,2)", "9999999999999999.99", "1e+16", "1e+16", ""},
		{"decimal(29,9)", "12345678901234567890.123456789", "1.234567890123457e+19", "1.234567890123457e+19", "v < 1"},
		{"decimal(23,0)", "12345678901234567890123", "9223372036854775807", "9223372036854775807", ""},
		{"integer", "5", `{"a":1}`, `"soon"`, "v IS NULL"},
	} {
		t.Run(c.deltaType, func(t *testing.T) {
			h := newHandmade(t)
			h.parquet("f", "SELECT explode(array("+c.values+")) AS v")
			stats := fmt.Sprintf(`{"minValues":{"v":%s},"maxValues":{"v":%s},"nullCount":{"v":0}}`, c.low, c.high)
			h.commit(0, h.protocol("timestampNtz"), h.metadata("v "+c.deltaType), h.add("f", `"stats":`+h.json(stats)))
			values := strings.Split(c.values, ", ")
			last := values[len(values)-1]
			for _, condition := range []string{"v = %s", "v >= %s", "v <= %s", "v IN (SELECT %s)"} {
				h.gives("SELECT count(*) > 0 FROM $t WHERE "+fmt.Sprintf(condition, last), "true")
			}
			if h.skips("v = "+last) || c.skippedBy != "" && !h.skips(c.skippedBy) {
				t.Errorf("with %s, the file should be read for %s and skipped by %s", stats, last, c.skippedBy)
			}
		})
	}
}

func TestReadTrustsOnlyWholeNullCounts(t *testing.T) {
	h := newHandmade(t)
	h.parquet("f", "SELECT int(NULL) AS none, nullif(int(id), 0) AS some, array(int(NULL)) AS list FROM range(2)")
	h.commit(0, h.protocol(), h.metadata(`none integer; some integer; list {"type":"array","elementType":"integer"}`),
		h.add("f", `"stats":`+h.json(`{"numRecords":2,"tightBounds":false,"nullCount":{"none":2,"some":1,"list":2}}`)))
	for condition, want := range map[string]bool{"none IS NOT NULL": true, "none IS NULL": false, "some = 1": false, "some IS NULL": false, "list IS NOT NULL": false} {
		if h.skips(condition) != want {
			t.Errorf("%s should skip the file: %t", condition, want)
		}
	}
	h.commit(1, h.add("f", `"stats":`+h.json(`{"numRecords":2,"maxValues":{"some":0`)))
	h.gives("SELECT some FROM $t WHERE some = 1", "1")
}

func TestReadParsedStatistics(t *testing.T) {
	h := newHandmade(t)
	h.parquet("f", "SELECT 5 AS k, 'é' AS s, DATE '2024-01-02' AS d, TIMESTAMP '2024-01-02 03:04:05' AS ts, 1.25 AS n, 0.5D AS x, named_struct('a', 1) AS inside")
	const columns = "struct<k:int,s:string,d:date,ts:timestamp,n:decimal(3,2),x:double,inside:struct<a:int>,list:array<int>>"
	const values = `{"k":5,"s":"é","d":"2024-01-02","ts":"2024-01-02T03:04:05Z","n":1.25,"x":0.5,"inside":{"a":1}}`
	const stats = `{"numRecords":1,"minValues":` + values + `,"maxValues":` + values + `}`
	h.checkpoint(txlog.CheckpointName(0), ",stats_parsed:struct<numRecords:bigint,minValues:"+columns+",maxValues:"+columns+">",
		h.key(1), h.protocol(), h.metadata("k integer; s string; d date; ts timestamp; n decimal(3,2); x double"), h.add("f", `"stats_parsed":`+stats))
	state, err := h.log().Load(t.Context(), txlog.Latest)
	h.must(err)
	if state.Files[0].Stats != "" || state.Files[1].Stats != stats {
		t.Errorf("the statistics are %q and %q", state.Files[0].Stats, state.Files[1].Stats)
	}
	if !h.skips("k = 1") || h.skips("n = 1.25") {
		t.Error("the statistics are not used as they should be")
	}
}
