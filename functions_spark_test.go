package tenon_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/connect/remote"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/session"
)

var (
	// unrepeatable lists the functions with an example that Spark itself answers differently each time, or in each release.
	unrepeatable = strings.Fields("aes_encrypt current_timestamp localtimestamp now rand randn random shuffle unix_timestamp uuid version")
	// tied lists those with an example whose result Spark leaves to the order of a hash table.
	tied = strings.Fields("approx_top_k mode")

	exampleStatement = regexp.MustCompile(`(?ms)^\s*> (.*?);\s*$`)
)

// TestSparkAgreesOnItsExamples runs all that DESCRIBE FUNCTION EXTENDED prints, for each function that is not refused by name.
func TestSparkAgreesOnItsExamples(t *testing.T) {
	const list = "SHOW SYSTEM FUNCTIONS"
	names, own := strings.Fields(outcomeOf(t, sparkSession(t), list).rows), strings.Fields(outcomeOf(t, mode{}.open(t), list).rows)
	for _, name := range names {
		if listed, refused := slices.Contains(own, name), builtin.Needs(name) != ""; listed == refused {
			t.Errorf("%s: listed is %v and refused is %v", name, listed, refused)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return builtin.Needs(name) != "" })

	var examples, agreeing atomic.Int64
	t.Run("functions", func(t *testing.T) {
		for part := range slices.Chunk(names, len(names)/2+1) {
			t.Run(part[0], func(t *testing.T) {
				t.Parallel()
				shared := sparkSession(t)
				for _, name := range part {
					ran, agree := compareExamples(t, shared, name)
					if examples.Add(ran); agree {
						agreeing.Add(1)
					}
				}
			})
		}
	})
	t.Logf("%d of %d functions agree, in %d examples", agreeing.Load(), len(names), examples.Load())
	if examples.Load() <= int64(len(names)) || agreeing.Load()*100 < int64(len(names))*97 {
		t.Error("too few examples ran, or too few functions agree")
	}
}

func compareExamples(t *testing.T, spark *session.Session, name string) (ran int64, agree bool) {
	_, text, _ := strings.Cut(outcomeOf(t, spark, "DESCRIBE FUNCTION EXTENDED `"+name+"`").rows, "Examples:")
	examples := exampleStatement.FindAllStringSubmatch(text, -1)
	if slices.ContainsFunc(examples, func(e []string) bool { return !isQuery.MatchString(e[1]) }) {
		spark = sparkSession(t) // what it sets must not outlast it
	}
	local := mode{}.open(t)
	agree = true
	for _, example := range examples {
		want, got := outcomeOf(t, spark, example[1]).sorted(), outcomeOf(t, local, example[1]).sorted()
		if !isQuery.MatchString(example[1]) {
			got.rows = want.rows
		}
		agree = agree && got == want
		if slices.Contains(unrepeatable, name) || slices.Contains(tied, name) {
			got.rows = want.rows
		}
		if got != want {
			t.Errorf("%s\nSpark: %+v\nTenon: %+v", example[1], want, got)
		}
	}
	return int64(len(examples)), agree
}

// sparkSession keeps the rows in one partition, as their order decides that of a list and the last digits of a statistic.
func sparkSession(t *testing.T) *session.Session {
	s, err := session.New(session.Options{
		Backend: remote.At(sparkAddress(t)), Memory: memory.NewBudget(memory.Unlimited), TempDir: t.TempDir(),
		Settings: []session.Setting{
			{Key: "spark.sql.session.timeZone", Value: "UTC"},
			{Key: "spark.sql.leafNodeDefaultParallelism", Value: "1"},
			{Key: "spark.sql.shuffle.partitions", Value: "1"},
		},
	})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

type outcome struct {
	refused           bool
	columnTypes, rows string
}

func outcomeOf(t *testing.T, s *session.Session, statement string) (o outcome) {
	for st := range s.Statements(statement) {
		fields, rows, err := resultOf(t.Context(), st)
		if err != nil {
			return outcome{refused: true}
		}
		o = outcome{columnTypes: fmt.Sprint(types.Of(fields)), rows: strings.Join(rows, "")}
	}
	return o
}

func (o outcome) sorted() outcome {
	o.rows = strings.Join(slices.Sorted(strings.Lines(o.rows)), "")
	return o
}
