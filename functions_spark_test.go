package tenon_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tenon-sql/tenon"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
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
	_, names, err := collectRows(t.Context(), openRemote(t), "SHOW SYSTEM FUNCTIONS")
	must(t, err)
	_, own, err := collectRows(t.Context(), open(t, tenon.Options{}), "SHOW SYSTEM FUNCTIONS")
	must(t, err)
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
				shared := openRemote(t)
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
	if examples.Load() < int64(len(names)) || agreeing.Load()*100 < int64(len(names))*97 {
		t.Error("too few examples ran, or too few functions agree")
	}
}

func compareExamples(t *testing.T, spark *tenon.Engine, name string) (ran int64, agree bool) {
	_, description, err := collectRows(t.Context(), spark, "DESCRIBE FUNCTION EXTENDED `"+name+"`")
	must(t, err)
	_, text, _ := strings.Cut(strings.Join(description, "\n"), "Examples:")
	examples := exampleStatement.FindAllStringSubmatch(text, -1)
	if slices.ContainsFunc(examples, func(e []string) bool { return !isQuery.MatchString(e[1]) }) {
		spark = openRemote(t) // what it sets must not outlast it
	}
	local := open(t, tenon.Options{Settings: map[string]string{"spark.sql.session.timeZone": "UTC"}})
	agree = true
	for _, example := range examples {
		want, got := outcomeOf(t, spark, example[1]), outcomeOf(t, local, example[1])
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

type outcome struct {
	refused           bool
	columnTypes, rows string
}

func outcomeOf(t *testing.T, engine *tenon.Engine, statement string) outcome {
	if !isQuery.MatchString(statement) {
		return outcome{refused: engine.Exec(t.Context(), statement) != nil}
	}
	columnTypes, rows, err := collectRows(t.Context(), engine, statement)
	if err != nil {
		return outcome{refused: true}
	}
	slices.Sort(rows)
	return outcome{columnTypes: fmt.Sprint(columnTypes), rows: strings.Join(rows, "\n")}
}
