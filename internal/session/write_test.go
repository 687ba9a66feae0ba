package session_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func newSession(t *testing.T, options session.Options) *session.Session {
	t.Helper()
	options.TempDir = t.TempDir()
	s, err := session.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// lastNumber runs a script, and returns the first value of its last query.
func lastNumber(ctx context.Context, s *session.Session, script string) (n int64, err error) {
	for st := range s.Statements(script) {
		result, err := st.Run(ctx)
		if result != nil {
			err = result.Read(ctx, func(b *vector.Batch) error { n = b.Cols[0].Value(0).Int; return nil })
		}
		if err != nil {
			return 0, err
		}
	}
	return n, nil
}

func expectNumber(t *testing.T, s *session.Session, script string, want int64) {
	t.Helper()
	if got, err := lastNumber(t.Context(), s, script); err != nil || got != want {
		t.Fatalf("%s: got %d and error %v, want %d", script, got, err, want)
	}
}

func TestFailedWritesLeaveNoTrace(t *testing.T) {
	const failsLate = "SELECT 100 DIV (5000 - id) AS n, id % 2 AS k FROM range(9000)"
	for _, rules := range []conf.Rules{conf.Spark41, conf.Auto} {
		budget := memory.NewBudget(64 << 20)
		s := newSession(t, session.Options{Rules: rules, Memory: budget, Hostile: session.Hostile{BatchRows: 64}})
		expectNumber(t, s, "CREATE TABLE t PARTITIONED BY (k) AS SELECT 7L AS n, 1L AS k; TABLE t", 7)
		held := budget.Used()
		for _, write := range []string{
			"INSERT INTO t", "INSERT OVERWRITE t", "SET spark.sql.sources.partitionOverwriteMode=dynamic; INSERT OVERWRITE t",
			"CREATE OR REPLACE TABLE t AS", "CREATE TABLE u AS",
		} {
			if _, err := lastNumber(t.Context(), s, write+" "+failsLate); err == nil || !strings.Contains(err.Error(), "DIVIDE_BY_ZERO") {
				t.Errorf("%s: got error %v", write, err)
			}
			expectNumber(t, s, "SELECT sum(n) FROM t", 7)
			if tables := (session.Completion{Session: s}).Tables(t.Context()); len(tables) != 1 || budget.Used() != held {
				t.Errorf("%s: left the tables %v and %d more bytes", write, tables, budget.Used()-held)
			}
		}
	}
}

func TestOverwritesOfDifferentPartitionsAllLast(t *testing.T) {
	const writers = 6
	s := newSession(t, session.Options{})
	expectNumber(t, s, `CREATE TABLE t OPTIONS (partitionOverwriteMode 'dynamic') PARTITIONED BY (k) AS SELECT 0 AS n, id AS k FROM range(10);
		SELECT count(*) FROM t`, 10)
	var group errgroup.Group
	for k := range writers {
		group.Go(func() error {
			_, err := lastNumber(t.Context(), s, fmt.Sprintf("INSERT OVERWRITE t SELECT 1, %d FROM range(5000)", k))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	expectNumber(t, s, "SELECT count(*) FROM t", writers*5000+10-writers)
}

func TestAutoDoesNotRepeatAWriteThatItsTargetFailed(t *testing.T) {
	for _, op := range []storage.Op{storage.OpWrite, storage.OpCommit} {
		var struck atomic.Bool
		failOnce := func(at storage.Op, _ string) error {
			if at == op && !struck.Swap(true) {
				return syscall.EIO
			}
			return nil
		}
		s := newSession(t, session.Options{Rules: conf.Auto, Hostile: session.Hostile{StorageFault: failOnce}})
		script := fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s/out' USING csv SELECT id FROM range(50000)", filepath.ToSlash(t.TempDir()))
		if _, err := lastNumber(t.Context(), s, script); !errors.Is(err, syscall.EIO) {
			t.Errorf("got error %v", err)
		}
	}
}

// The first branch is written before the auto rules' plan for the second overflows, on rows that Spark's plan drops first.
func TestAutoFallsBackWithoutWritingTwice(t *testing.T) {
	var fellBack bool
	s := newSession(t, session.Options{Rules: conf.Auto, Note: func(note string) { fellBack = fellBack || strings.Contains(note, "ran again") }})
	expectNumber(t, s, `
		CREATE TABLE readings AS SELECT if(id % 100 < 99, 'num', 'txt') AS kind, if(id % 100 < 99, id % 7, 9223372036854775807) AS n FROM range(6000);
		CREATE TABLE kinds AS SELECT if(id = 0, 'num', if(id = 1, 'txt', string(id))) AS kind, id <> 1 AS countable FROM range(2000);
		CREATE TABLE counts (n BIGINT);
		INSERT INTO counts SELECT 1 UNION ALL SELECT count(*) FROM readings JOIN kinds USING (kind) JOIN range(3) r ON n + 1 = r.id WHERE countable;
		SELECT sum(n) FROM counts`, 1+1697)
	if !fellBack {
		t.Error("the write did not run again")
	}
}
