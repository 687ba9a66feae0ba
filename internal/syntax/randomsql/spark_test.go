package randomsql

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/remote"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first query")
	queries   = flag.Uint64("queries", 100, "how many queries to try")
)

// leastAgreement is the share of plans that must be Spark's. docs/join-selection.md lists why the rest may differ.
const leastAgreement = 0.95

func TestSparkAgrees(t *testing.T) {
	address := os.Getenv("TENON_TEST_REMOTE")
	if address == "" {
		t.Skip("needs a Spark Connect server: set TENON_TEST_REMOTE")
	}
	folder := writeTables(t)
	spark, engines := open(t, folder, session.Options{Backend: remote.At(address)}), openEngines(t, folder)
	// Few partitions make Spark quick, and without reuse it prints each join wherever it is used.
	const sparkSettings = "SET spark.sql.shuffle.partitions=4; SET spark.sql.exchange.reuse=false; SET spark.sql.execution.reuseSubquery=false"
	if _, err := rowsOf(t.Context(), spark, sparkSettings); err != nil {
		t.Fatal(err)
	}
	var compared, samePlans float64
	eachQuery(t, func(t *testing.T, script string) {
		want, err := rowsOf(t.Context(), spark, script)
		if err != nil {
			t.Skipf("%s\nSpark refuses it: %v", script, err)
		}
		compared++
		checkRows(t, engines, script, want)
		if plansAgree(t, spark, script) {
			samePlans++
		}
	})
	t.Logf("Spark ran %.0f queries, and %.0f plans agree", compared, samePlans)
	if compared == 0 || samePlans < leastAgreement*compared {
		t.Error("too few plans agree; -v shows the others")
	}
}

// TestRulesAgree needs no Spark: the rule sets rewrite a query in different ways, and must give the same rows.
func TestRulesAgree(t *testing.T) {
	engines := openEngines(t, writeTables(t))
	eachQuery(t, func(t *testing.T, script string) {
		want, err := rowsOf(t.Context(), engines[0], script)
		if err != nil {
			t.Fatalf("%s\n%v", script, err)
		}
		checkRows(t, engines[1:], script, want)
	})
}

func eachQuery(t *testing.T, test func(t *testing.T, script string)) {
	for seed := *firstSeed; seed < *firstSeed+*queries; seed++ {
		script, settings := Query(seed)
		for key, value := range settings {
			script = fmt.Sprintf("SET %s=%s;\n%s", key, value, script)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, script) })
	}
}

func checkRows(t *testing.T, engines []*session.Session, script string, want []string) {
	for _, engine := range engines {
		if got, err := rowsOf(t.Context(), engine, script); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\nunder %s: error %v\nwant %d rows %.300q\ngot %d rows %.300q",
				script, engine.Settings().Rules, err, len(want), strings.Join(want, ""), len(got), strings.Join(got, ""))
		}
	}
}

func plansAgree(t *testing.T, spark *session.Session, script string) (agree bool) {
	err := spark.EachQuery(t.Context(), script, func(st *session.Statement) error {
		explanation, err := st.Explain(t.Context(), session.ExplainOptions{})
		if err != nil {
			return err
		}
		if agree = explanation.Cluster.Agrees; !agree {
			t.Logf("the plans differ:\n%s", script)
			return explanation.Cluster.WriteText(t.Output())
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	return agree
}

func writeTables(t *testing.T) (folder string) {
	folder = t.TempDir()
	writer := open(t, folder, session.Options{})
	for _, table := range Tables {
		if _, err := rowsOf(t.Context(), writer, table.Definition(folder)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func openEngines(t *testing.T, folder string) (engines []*session.Session) {
	for _, rules := range []conf.Rules{conf.Spark41, conf.Spark35, conf.Spark24, conf.Auto} {
		engines = append(engines, open(t, folder, session.Options{Rules: rules}))
	}
	return engines
}

func open(t *testing.T, folder string, options session.Options) *session.Session {
	s, err := session.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	for _, table := range Tables {
		s.AddFiles(table.Name, session.Files{Path: filepath.Join(folder, table.Name)})
	}
	return s
}

// rowsOf runs a script, and returns the sorted rows of its query.
func rowsOf(ctx context.Context, s *session.Session, script string) ([]string, error) {
	var printed strings.Builder
	for st := range s.Statements(script) {
		result, err := st.Run(ctx)
		if err == nil && st.IsQuery() {
			var w catalog.Writer
			if w, err = sink.New(&printed, result.Fields, sink.Options{Format: sink.SparkSQL}); err == nil {
				err = result.WriteTo(ctx, w)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.Sorted(strings.Lines(printed.String())), nil
}
