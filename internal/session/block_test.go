package session_test

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
)

func blockSession(t *testing.T, options session.Options) *session.Session {
	options.TempDir = t.TempDir()
	s, err := session.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// firstColumn runs a script, and returns the integers that start the rows of its last result.
func firstColumn(ctx context.Context, s *session.Session, script string, args ...any) (values []int64, err error) {
	for st := range s.Statements(script, args...) {
		result, err := st.Run(ctx)
		if values = nil; result != nil {
			err = result.Read(ctx, func(b *vector.Batch) error {
				for row := range b.Len {
					values = append(values, b.Cols[0].Value(row).Int)
				}
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func TestResultsOfBlocks(t *testing.T) {
	for _, c := range []struct {
		name, script string
		args         []any
		want         []int64
	}{
		{"each ? keeps its value in a loop", "SELECT ?; BEGIN DECLARE n = ?; WHILE n < ? DO SET n = n + ?; END WHILE; SELECT n * ?; END", []any{0, 1, 10, 4, 100}, []int64{1300}},
		{"a :name may stand for any literal", "BEGIN l: BEGIN IF :n > 0 THEN SELECT length(CAST(1 AS DECIMAL(9, :d))) + :n; END IF; END; END", []any{sql.Named("n", 1), sql.Named("d", 7)}, []int64{10}},
		{"the rows outlast their table", "BEGIN CREATE TABLE t USING parquet AS SELECT 7; TABLE t; DROP TABLE t; END", nil, []int64{7}},
		{"FOR does not see what its body adds", `CREATE TABLE t USING parquet AS SELECT id FROM range(2);
			BEGIN FOR TABLE t DO INSERT INTO t SELECT id + 2; END FOR; END; SELECT id FROM t ORDER BY id`, nil, []int64{0, 1, 2, 3}},
		{"a write that fails leaves nothing", `CREATE TABLE t (n BIGINT) USING parquet;
			BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT count(*) FROM t; INSERT INTO t SELECT 1 DIV (id - 9000) FROM range(9001); END`, nil, []int64{0}},
	} {
		if got, err := firstColumn(t.Context(), blockSession(t, session.Options{}), c.script, c.args...); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestABlockHoldsMoreRowsThanFitInMemory(t *testing.T) {
	const rows = 300_000
	budget := memory.NewBudget(2 << 20)
	got, err := firstColumn(t.Context(), blockSession(t, session.Options{Memory: budget}), "BEGIN SELECT id FROM range(?); END", rows)
	if err != nil || len(got) != rows || !slices.IsSorted(got) || budget.Used() != 0 {
		t.Errorf("got %d rows and %v, with %d bytes still in use", len(got), err, budget.Used())
	}
}

func TestNoHandlerTakesCancellationOrAFaultOfTenons(t *testing.T) {
	const handled = "BEGIN LOOP BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN END; %; END; END LOOP; END"
	ctx, cancel := context.WithCancel(t.Context())
	s := blockSession(t, session.Options{Warn: func(string) { cancel() }})
	if _, err := firstColumn(ctx, s, strings.Replace(handled, "%", "SELECT /*+ BROADCAST(none) */ 1", 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	_, err := firstColumn(t.Context(), s, strings.Replace(handled, "%", "\n  EXECUTE IMMEDIATE 'GRANT a'", 1))
	if placed, ok := errors.AsType[*diag.Error](err); !ok || !strings.HasPrefix(placed.Error(), "line 2, column 3") {
		t.Errorf("got %v, want the refusal with its place", err)
	}
}

func TestADryRunMeetsEachQueryOfABlockOnce(t *testing.T) {
	s := blockSession(t, session.Options{})
	var met []string
	err := s.EachQuery(t.Context(), `BEGIN
		DECLARE name = 'staged';
		CREATE TABLE staged (n INT) USING parquet;
		LOOP INSERT INTO staged SELECT 1; END LOOP;
		IF (SELECT count(*) FROM staged) = 0 THEN
			SET name = 'other';
			DROP TABLE staged;
			CREATE TEMP VIEW aside AS SELECT 2;
			SELECT * FROM missing;
		END IF;
		FOR r AS SELECT name AS called DO TABLE IDENTIFIER(called); END FOR;
	END`, func(st *session.Statement) error {
		met = append(met, strings.TrimSpace(st.Source.Text))
		_, err := st.Plan(t.Context())
		return err
	})
	want := []string{
		"INSERT INTO staged SELECT 1", "(SELECT count(*) FROM staged) = 0", "CREATE TEMP VIEW aside AS SELECT 2", "SELECT * FROM missing",
		"SELECT name AS called", "TABLE  `staged`",
	}
	if err != nil || !slices.Equal(met, want) {
		t.Errorf("got %q and %v, want %q", met, err, want)
	}
	for _, name := range []string{"staged", "aside"} {
		if _, err := firstColumn(t.Context(), s, "TABLE "+name); !diag.Is(err, diag.TableOrViewNotFound) {
			t.Errorf("%s outlasts the dry run: %v", name, err)
		}
	}
}
