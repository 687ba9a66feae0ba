package session_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rowsOf runs a script, and returns the rows of all its statements as text.
func rowsOf(ctx context.Context, s *session.Session, script string) (rows []string, err error) {
	for st := range s.Statements(script) {
		result, err := st.Run(ctx)
		if err == nil && result != nil {
			err = result.Read(ctx, func(b *vector.Batch) error {
				for row := range b.Len {
					var values []string
					for _, column := range b.Cols {
						values = append(values, spell.Literal(column.Type, column.Value(row)))
					}
					rows = append(rows, strings.Join(values, " "))
				}
				return nil
			})
		}
		if err != nil {
			return rows, err
		}
	}
	return rows, nil
}

// inWarehouse runs a script in a session of its own.
func inWarehouse(t *testing.T, folder string, fault func(storage.Op, string) error, script string) ([]string, error) {
	s, err := session.New(session.Options{Warehouse: folder, Threads: 1, Hostile: session.Hostile{StorageFault: fault}})
	check(t, err)
	defer func() { _ = s.Close() }()
	return rowsOf(t.Context(), s, script)
}

var writeID = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`)

// stateOf returns what a new session finds in the warehouse wh of a folder, and then the folder's files.
// Those that readers skip count only if hidden is set.
func stateOf(t *testing.T, root string, hidden bool) string {
	t.Helper()
	s, err := session.New(session.Options{Warehouse: filepath.Join(root, "wh"), Threads: 1})
	check(t, err)
	defer func() { check(t, s.Close()) }()
	var state []string
	for _, query := range []string{"SHOW DATABASES", "TABLE d.t", "SHOW PARTITIONS d.t", "TABLE d.u", "TABLE d.v", "TABLE d.new", "TABLE e", "TABLE d.log", "SELECT d.f()"} {
		rows, err := rowsOf(t.Context(), s, query)
		if slices.Sort(rows); err != nil && !strings.Contains(err.Error(), "NOT_FOUND") && !strings.Contains(err.Error(), "UNRESOLVED_ROUTINE") {
			t.Fatalf("%s: %v", query, err)
		}
		state = append(state, fmt.Sprint(query, rows, err != nil))
	}
	check(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !hidden && (strings.HasPrefix(entry.Name(), ".tenon-") || entry.Name() == "work") {
			return fs.SkipDir
		}
		state = append(state, writeID.ReplaceAllString(name, "ID"))
		return err
	}))
	slices.Sort(state)
	return strings.Join(state, "\n")
}

const stocked = `CREATE DATABASE d; CREATE TABLE d.t (a INT, p INT) USING parquet PARTITIONED BY (p); INSERT INTO d.t VALUES (1, 1), (2, 2), (3, 3);
	CREATE TABLE d.u USING csv AS SELECT 4 AS a; CREATE VIEW d.v AS SELECT 5; CREATE FUNCTION d.f() RETURNS INT RETURN 6;
	CREATE TABLE e (a INT, p INT) USING json PARTITIONED BY (p) LOCATION 'ROOT/e'; INSERT INTO e VALUES (7, 1), (8, 2);
	CREATE TABLE d.log USING delta AS SELECT 9 AS a`

var changes = map[string]string{
	"static overwrite":  "INSERT OVERWRITE d.t VALUES (10, 1), (11, 4)",
	"dynamic overwrite": "SET spark.sql.sources.partitionOverwriteMode=dynamic; INSERT OVERWRITE d.t VALUES (10, 1), (11, 2), (12, 4)",
	"multi-insert":      "FROM VALUES (10, 1) AS s(a, p) INSERT INTO d.u SELECT a INSERT OVERWRITE e PARTITION (p = 1) SELECT a",
	"create as":         "CREATE TABLE d.new USING parquet PARTITIONED BY (id) AS SELECT 1 AS a, id FROM range(2)",
	"rename":            "ALTER TABLE d.t RENAME TO d.new",
	"rename partition":  "ALTER TABLE d.t PARTITION (p = 1) RENAME TO PARTITION (p = 9)",
	"drop":              "DROP TABLE d.t",
	"drop database":     "DROP DATABASE d CASCADE",
	"truncate":          "TRUNCATE TABLE d.t",
	"create delta":      "CREATE TABLE d.new USING delta AS SELECT 1 AS a",
	"drop delta":        "DROP TABLE d.log",
}

// Each file operation fails in turn: alone, and then as a crash, after which none succeeds.
func TestStatementsAreWholeOrAbsent(t *testing.T) {
	for name, statement := range changes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, saved := filepath.Join(t.TempDir(), "root"), t.TempDir()
			run := func(fault func(storage.Op, string) error, script string) error {
				_, err := inWarehouse(t, filepath.Join(root, "wh"), fault, script)
				return err
			}
			check(t, run(nil, strings.ReplaceAll(stocked, "ROOT", filepath.ToSlash(root))))
			check(t, os.CopyFS(saved, os.DirFS(root)))
			before := stateOf(t, root, true)
			check(t, run(nil, statement))
			after := stateOf(t, root, true)
			visible := func(state string) string { return strings.Replace(state, "\nwh/_tenon-metadata/work", "", 1) }
			for _, crash := range []bool{false, true} {
				for at := int64(1); ; at += faultStride() {
					check(t, os.RemoveAll(root))
					check(t, os.CopyFS(root, os.DirFS(saved)))
					var count atomic.Int64
					err := run(func(storage.Op, string) error {
						if n := count.Add(1); n == at || crash && n > at {
							return syscall.ENOSPC
						}
						return nil
					}, statement)
					if count.Load() < at {
						break
					}
					again := "ALTER TABLE e SET TBLPROPERTIES ('a' = 'b')" // any change clears what a dead process left
					switch got := stateOf(t, root, false); {
					case got == visible(before) && err != nil:
						again = statement
					case got != visible(after) || err != nil && !crash:
						t.Fatalf("after operation %d (crash: %t) gave %v, there is\n%s", at, crash, err, got)
					}
					check(t, run(nil, again))
					if got := stateOf(t, root, true); got != after {
						t.Fatalf("after operation %d (crash: %t) and %s, there is\n%s\nand not\n%s", at, crash, again, got, after)
					}
				}
			}
		})
	}
}

// faultStride has a short run, as that under the race detector is, fail only some of the operations.
func faultStride() int64 {
	if testing.Short() {
		return 7
	}
	return 1
}
