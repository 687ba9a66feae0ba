package tenon_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const endless = "SELECT id FROM range(1000000000000000)"

func open(t *testing.T, options tenon.Options) *tenon.Engine {
	t.Helper()
	engine, err := tenon.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	return engine
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// collect returns a query's rows, with | between values and a space between rows.
func collect(ctx context.Context, engine *tenon.Engine, query string, args ...any) (string, error) {
	records, err := engine.Query(ctx, query, args...)
	if err != nil {
		return "", err
	}
	defer records.Release()
	var rows []string
	for records.Next() {
		for row := range int(records.RecordBatch().NumRows()) {
			var values []string
			for _, column := range records.RecordBatch().Columns() {
				values = append(values, column.ValueStr(row))
			}
			rows = append(rows, strings.Join(values, "|"))
		}
	}
	return strings.Join(rows, " "), records.Err()
}

func expect(t *testing.T, engine *tenon.Engine, want, query string, args ...any) {
	t.Helper()
	if got, err := collect(t.Context(), engine, query, args...); err != nil || got != want {
		t.Errorf("%s: got %q and error %v, want %q", query, got, err, want)
	}
}

func expectError(t *testing.T, engine *tenon.Engine, want, query string, args ...any) {
	t.Helper()
	if _, err := collect(t.Context(), engine, query, args...); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got error %v, want one with %q", query, err, want)
	}
}

func checkArguments(t *testing.T, engine *tenon.Engine) {
	const hostile = `'; DROP TABLE t; -- \' ${x} ?`
	seven := 7
	expect(t, engine, hostile, "SELECT ?", hostile)
	expect(t, engine, "int|bigint|bigint|double|boolean|binary|void|interval day to second",
		"SELECT typeof(?), typeof(?), typeof(?), typeof(?), typeof(?), typeof(?), typeof(?), typeof(?)",
		1, int64(1), 1<<40, 1.5, true, []byte("a"), nil, time.Hour)
	expect(t, engine, "14|(null)", "SELECT :n + :n, :s", sql.Named("n", &seven), sql.Named("s", sql.NullString{}))
	expect(t, engine, "86400000001", "SELECT unix_micros(?)", time.Unix(86400, 1000))
	expect(t, engine, "0 1", "SELECT id FROM range(9) ORDER BY id LIMIT ?", 2)
	expect(t, engine, "second", "SELECT ?; SELECT ?", "first", "second")
	expect(t, engine, "${x}", "SELECT '${x}'")
	expectError(t, engine, "UNBOUND_SQL_PARAMETER", "SELECT ?, ?", 1)
	expectError(t, engine, "UNBOUND_SQL_PARAMETER", "SELECT :a", sql.Named("b", 1))
	expectError(t, engine, "more arguments than ? markers", "SELECT ?", 1, 2)
	expectError(t, engine, "argument 1: unsupported type", "SELECT ?", struct{}{})
}

func TestArgumentsAreBound(t *testing.T) { checkArguments(t, open(t, tenon.Options{})) }

func TestScriptWithoutRowsGivesEmptyReader(t *testing.T) {
	engine := open(t, tenon.Options{})
	expect(t, engine, "", "-- nothing")
	expect(t, engine, "", "CREATE TEMP VIEW v AS SELECT 1")
	expect(t, engine, "1", "TABLE v")
}

func TestLateErrorComesFromReader(t *testing.T) {
	expectError(t, open(t, tenon.Options{}), "DIVIDE_BY_ZERO", "SELECT 1 / (id - 9000) FROM range(10000)")
}

func TestStoppingAQuery(t *testing.T) {
	start := func(t *testing.T, ctx context.Context) (*tenon.Engine, array.RecordReader) {
		engine := open(t, tenon.Options{})
		records, err := engine.Query(ctx, endless)
		must(t, err)
		if !records.Next() {
			t.Fatalf("no rows: %v", records.Err())
		}
		return engine, records
	}
	drain := func(t *testing.T, records array.RecordReader, want error) {
		defer records.Release()
		for records.Next() {
		}
		if !errors.Is(records.Err(), want) {
			t.Errorf("got error %v, want %v", records.Err(), want)
		}
	}
	t.Run("release", func(t *testing.T) {
		defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
		_, records := start(t, t.Context())
		records.Release()
	})
	t.Run("cancel", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		_, records := start(t, ctx)
		cancel()
		drain(t, records, context.Canceled)
	})
	t.Run("close", func(t *testing.T) {
		engine, records := start(t, t.Context())
		must(t, engine.Close())
		drain(t, records, tenon.ErrClosed)
		expectError(t, engine, tenon.ErrClosed.Error(), "SELECT 1")
	})
}

func TestDeadlineStopsEveryOperator(t *testing.T) {
	engine := open(t, tenon.Options{Memory: 64 << 20, TempDir: t.TempDir()})
	for _, query := range []string{
		"SELECT sum(id % 2) FROM (" + endless + ")",
		"SELECT count(*) FROM (" + endless + ") GROUP BY id",
		endless + " ORDER BY id % 1000",
		"SELECT count(*) FROM range(100000000) a JOIN range(10000) b ON a.id * b.id % 7 = 8",
		"SELECT /*+ MERGE(a) */ sum(a.id ^ b.id) FROM range(1000000) a JOIN range(1000000) b ON a.id % 1 = b.id % 1",
		"SELECT /*+ BROADCAST(a) */ count(*) FROM range(100000) a JOIN range(100000000) b ON a.id % 1 = b.id % 1 AND a.id * b.id < 0",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if err := engine.Exec(ctx, query); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got error %v", query, err)
		}
		cancel()
	}
}

func TestConcurrentStatementsShareAnEngine(t *testing.T) {
	const callers, rows = 6, 30000
	engine := open(t, tenon.Options{Memory: 4 << 20, TempDir: t.TempDir()})
	must(t, engine.Exec(t.Context(), "CREATE TABLE counts (caller INT, n BIGINT)"))
	var group errgroup.Group
	for caller := range callers {
		group.Go(func() error {
			return engine.Exec(t.Context(), fmt.Sprintf(`SET spark.sql.shuffle.partitions = %d;
				INSERT INTO counts SELECT ?, count(*) FROM range(%[2]d) a JOIN range(%[2]d) b ON a.id = b.id`, caller+1, rows), caller)
		})
	}
	must(t, group.Wait())
	expect(t, engine, fmt.Sprintf("%d|%d", callers, callers*rows), "SELECT count(DISTINCT caller), sum(n) FROM counts")
}

func TestTableFollowsItsFile(t *testing.T) {
	engine, path := open(t, tenon.Options{}), filepath.Join(t.TempDir(), "t.txt")
	must(t, engine.AddFiles("t", path, map[string]string{"format": "csv", "schema": "k STRING", "header": "false"}))
	expectError(t, engine, "t.txt", "TABLE t")
	must(t, os.WriteFile(path, []byte("1\n"), 0o600))
	expect(t, engine, "1", "TABLE t")
	must(t, os.WriteFile(path, []byte("1\n02\n"), 0o600))
	expect(t, engine, "1 02", "TABLE t ORDER BY k DESC")
}

func TestWarnings(t *testing.T) {
	var warnings []string
	engine := open(t, tenon.Options{
		Settings: map[string]string{"spark.executor.memory": "4g", "spark.sql.ansi.enable": "false"},
		Warn:     func(message string) { warnings = append(warnings, message) },
	})
	expect(t, engine, "0", "SELECT /*+ BROADCAST(nobody) */ id FROM range(1)")
	for _, want := range []string{"did you mean spark.sql.ansi.enabled", "BROADCAST(nobody)"} {
		if !slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, want) }) {
			t.Errorf("no warning of %s among %q", want, warnings)
		}
	}
	if len(warnings) != 2 {
		t.Errorf("want no warning of a harmless setting, got %q", warnings)
	}
}

func TestOpenRefusesBadOptions(t *testing.T) {
	for _, options := range []tenon.Options{
		{Threads: -1}, {Memory: -1}, {Remote: "spark://host"}, {Settings: map[string]string{"spark.sql.ansi.enabled": "maybe"}},
	} {
		if _, err := tenon.Open(options); err == nil {
			t.Errorf("%+v: no error", options)
		}
	}
}

func TestSparkBindsArgumentsAndTakesRecords(t *testing.T) {
	address := os.Getenv("TENON_TEST_REMOTE")
	if address == "" {
		t.Skip("needs a Spark Connect server: set TENON_TEST_REMOTE")
	}
	remote := open(t, tenon.Options{Remote: address})
	checkArguments(t, remote)

	records, err := open(t, tenon.Options{}).Query(t.Context(), "SELECT id AS `a b`, array(id) AS list FROM range(3)")
	must(t, err)
	defer records.Release()
	must(t, remote.AddRecords(t.Context(), "odd ` name", records))
	expect(t, remote, "3|3", "SELECT sum(`a b`), sum(list[0]) FROM `odd `` name`")

	// Both executors are busy until the cluster is told to stop.
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	if err := remote.Exec(ctx, "SELECT sum(id % 2) FROM ("+endless+")"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got error %v", err)
	}
	expect(t, remote, "45", "SELECT sum(id) FROM range(10)")
}
