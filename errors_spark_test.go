package tenon_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
)

func openRemote(t *testing.T) *tenon.Engine {
	// Which fault Spark meets first, and the class of a sum's overflow, depend on how the rows are partitioned.
	settings := map[string]string{"spark.sql.session.timeZone": "UTC", "spark.sql.leafNodeDefaultParallelism": "1"}
	return open(t, tenon.Options{Remote: sparkAddress(t), Settings: settings})
}

func TestSparkGivesTheSameParameters(t *testing.T) { checkClassified(t, openRemote(t)) }

// ownClasses are for what Spark has no limit on, or no name for, and for a call of Java, which Spark would run.
var ownClasses = regexp.MustCompile(`LIMIT_LENGTH|SIZE_LIMIT|SEQUENCE_BOUNDARIES|JOIN_HINT|PARTITIONING_HINT|TIME_WINDOW|PIVOT_AGGREGATE|DIFF_SIZES|LOAD_FUNCTION_CLASS`)

// namedOtherwise lists the queries whose fault Spark finds at another step of its analysis, and so under another class.
var namedOtherwise = []string{
	"SELECT approx_count_distinct(id, 0.4) FROM range(9)",
	"SELECT count(*) FILTER (WHERE max(a) > 1) FROM t",
	"SELECT * FROM t PIVOT (sum(v) FOR s IN (s))",
	"SELECT a FROM t LIMIT a",
	"SELECT a FROM t ORDER BY 1 + (SELECT max(c) FROM u WHERE u.a = b)",
	"SELECT t.IDENTIFIER(lower('A')) FROM t",
}

// TestSparkGivesTheCorpusItsClasses compares classes up to their subclass, wherever both give one.
func TestSparkGivesTheCorpusItsClasses(t *testing.T) {
	// The server may be shared, so nothing is run that outlives a session.
	ofSession := regexp.MustCompile(`(?i)^(SELECT|WITH|VALUES|SET|RESET|DECLARE|EXECUTE|DROP TEMP|CREATE (OR REPLACE )?TEMP)`)
	compared := 0
	for _, path := range corpusForSpark(t) {
		remote, local := openRemote(t), open(t, tenon.Options{Settings: map[string]string{"spark.sql.session.timeZone": "UTC"}})
		_, records := readCorpus(t, path)
		for _, r := range records {
			if strings.HasPrefix(r.kind, "query") {
				continue
			}
			got, _ := errors.AsType[*tenon.Error](local.Exec(t.Context(), r.sql))
			if !ofSession.MatchString(r.sql) || r.kind == "error" && (got == nil || got.Class == "" || ownClasses.MatchString(got.Class)) {
				continue
			}
			want, _ := errors.AsType[*tenon.Error](remote.Exec(t.Context(), r.sql))
			if got == nil || want == nil || want.SQLState == "" || want.Class == "TABLE_OR_VIEW_NOT_FOUND" && got.Class != want.Class {
				continue
			}
			if compared++; (mainClass(got) != mainClass(want)) != slices.Contains(namedOtherwise, r.sql) {
				t.Errorf("%s:%d: %s\ngot %s, want %s", path, r.line+1, r.sql, got.Class, want.Class)
			} else if mainClass(got) == mainClass(want) && got.SQLState != want.SQLState {
				t.Errorf("%s has the SQLSTATE %s, want %s", got.Class, got.SQLState, want.SQLState)
			}
		}
	}
	if compared < 250 {
		t.Errorf("only %d errors were compared", compared)
	}
}

func mainClass(e *tenon.Error) string {
	main, _, _ := strings.Cut(e.Class, ".")
	return main
}
