package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// dieInOverwrite leaves the table e in a folder as a process would that was killed between the old files and the new.
func dieInOverwrite(t *testing.T, options session.Options, folder string) {
	var armed, dead atomic.Bool
	options.Hostile.StorageFault = func(storage.Op, string) error {
		if _, err := os.Stat(folder); armed.Load() && err != nil || dead.Load() {
			dead.Store(true)
			return syscall.EIO
		}
		return nil
	}
	s, err := session.New(options)
	check(t, err)
	defer func() { _ = s.Close() }()
	_, err = rowsOf(t.Context(), s, "CREATE TABLE e USING parquet LOCATION '"+folder+"' AS SELECT 1 AS k")
	check(t, err)
	armed.Store(true)
	if _, err := rowsOf(t.Context(), s, "INSERT OVERWRITE e VALUES (2)"); err == nil {
		t.Fatal("the overwrite was not cut short")
	}
}

func TestOnlyARealRunUndoesAStatementThatWasCutShort(t *testing.T) {
	for _, lasting := range []bool{true, false} {
		root := filepath.ToSlash(t.TempDir())
		options, query := session.Options{TempDir: root, Threads: 1}, "SELECT * FROM parquet.`"+root+"/e`"
		if lasting {
			options.Warehouse, query = root+"/wh", "TABLE e"
		}
		dieInOverwrite(t, options, root+"/e")
		before := snapshot(t, root)
		s, err := session.New(options)
		check(t, err)
		err = s.EachQuery(t.Context(), "CREATE DATABASE d; SELECT 1", func(*session.Statement) error { return nil })
		if lasting != (err != nil && strings.Contains(err.Error(), "cut short")) || snapshot(t, root) != before {
			t.Errorf("a dry run changed files or gave %v", err)
		}
		if got, err := rowsOf(t.Context(), s, query); err != nil || !slices.Equal(got, []string{"1"}) {
			t.Errorf("%s gave %q, %v", query, got, err)
		}
		check(t, s.Close())
	}
}

func TestDropIfExistsMayLoseARace(t *testing.T) {
	s, err := session.New(session.Options{TempDir: t.TempDir()})
	check(t, err)
	defer func() { check(t, s.Close()) }()
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			_, err := rowsOf(t.Context(), s, strings.Repeat("CREATE TABLE IF NOT EXISTS t (k INT); DROP TABLE IF EXISTS t;", 20))
			return err
		})
	}
	check(t, group.Wait())
}
