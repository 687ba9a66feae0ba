//go:build unix

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func queryIn(t *testing.T, warehouse, script string) string {
	t.Helper()
	out, err := command(t, "query", "--warehouse", warehouse, "--format", "spark-sql", script).CombinedOutput()
	if err != nil {
		t.Errorf("%.80s: %v: %s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// signalAfterALine starts a script, and signals it some time after its first line of output. It returns the last line.
func signalAfterALine(t *testing.T, signal syscall.Signal, pause time.Duration, args ...string) (last string) {
	cmd := command(t, append([]string{"query", "--format", "spark-sql"}, args...)...)
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start tenon")
	}
	for lines := bufio.NewScanner(out); lines.Scan(); last = lines.Text() {
		if last == "" {
			time.Sleep(pause)
			_ = cmd.Process.Signal(signal)
		}
	}
	_ = cmd.Wait()
	return last
}

func TestAKilledProcessLeavesWholeStatements(t *testing.T) {
	root, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	warehouse := filepath.Join(root, "wh")
	const overwrite = "FROM range(6) INSERT OVERWRITE t SELECT %[1]d, id INSERT OVERWRITE e SELECT %[1]d, id; SELECT %[1]d;"
	queryIn(t, warehouse, fmt.Sprintf("CREATE TABLE t (a INT, p INT) USING parquet PARTITIONED BY (p); "+
		"CREATE TABLE e (a INT, p INT) USING parquet PARTITIONED BY (p) LOCATION '%s/e'", root))
	for round := range 12 {
		script := "SET spark.sql.sources.partitionOverwriteMode=" + []string{"static;", "dynamic;"}[round%2]
		for i := range 200 {
			script += fmt.Sprintf(overwrite, 1000*round+i)
		}
		said, _ := strconv.Atoi(signalAfterALine(t, syscall.SIGKILL, time.Duration(random.IntN(60_000))*time.Microsecond, "--warehouse", warehouse, script))
		got := queryIn(t, warehouse, fmt.Sprintf("SELECT count(*), count(DISTINCT a), min(a) - %d IN (0, 1) FROM (TABLE t UNION ALL TABLE e)", said))
		if got != "12\t1\ttrue" {
			t.Fatalf("in round %d, after statement %d was done, got %q", round, said, got)
		}
	}
	queryIn(t, warehouse, "DROP TABLE t")
	for _, pattern := range []string{".tenon*", "e/.tenon*", "wh/t", "wh/_tenon-metadata/work/*", "e/p=0/*/*"} {
		if left, _ := filepath.Glob(filepath.Join(root, pattern)); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
}

func TestProcessesThatInsertAtOnceLoseNothing(t *testing.T) {
	warehouse := filepath.Join(t.TempDir(), "wh")
	var processes sync.WaitGroup
	for process := range 4 {
		script := "CREATE TABLE IF NOT EXISTS t (a INT, p INT) USING parquet PARTITIONED BY (p);"
		for i := range 10 {
			script += fmt.Sprintf("INSERT INTO t VALUES (%d, %[1]d), (%[1]d, -1);", 10*process+i)
		}
		processes.Go(func() { queryIn(t, warehouse, script) })
	}
	processes.Wait()
	if got := queryIn(t, warehouse, "SELECT count(*), count(DISTINCT a), count(DISTINCT p) FROM t"); got != "80\t40\t41" {
		t.Errorf("got %q", got)
	}
}

func TestTheTemporaryWarehouseGoes(t *testing.T) {
	temp := t.TempDir()
	// What the killed process leaves, the next one removes.
	for _, test := range []struct {
		signal syscall.Signal
		left   int
	}{{syscall.SIGTERM, 0}, {syscall.SIGKILL, 1}, {syscall.SIGHUP, 0}} {
		signalAfterALine(t, test.signal, 0, "--temp-dir", temp, "CREATE TABLE t AS SELECT 1 AS a; SELECT 1; SELECT max(id % 7) FROM range(1e15)")
		if left, _ := os.ReadDir(temp); len(left) != test.left {
			t.Errorf("%s left %v", test.signal, left)
		}
	}
}
