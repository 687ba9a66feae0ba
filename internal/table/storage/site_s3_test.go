package storage_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

// testEdits fails each access of an edit in S3 in turn. The next user of the site must find the old objects or the new.
func testEdits(t *testing.T, prefix string, plantObject func(*testing.T, string)) {
	before := []string{"t/k=1/a:t/k=1/a", "t/k=2/b:t/k=2/b"}
	after := []string{"t/k=1/k=1/two:t/k=1/k=1/two", "t/k=1/one:t/k=1/one", "t/k=3/b:t/k=3/b"}
	store := newStore(t)
	for _, crash := range []bool{false, true} {
		for at := int64(1); ; at++ {
			root, remote := plantTables(t), fmt.Sprintf("%s/%t-%d", prefix, crash, at)
			plantObject(t, remote+"/t/k=1/a")
			plantObject(t, remote+"/t/k=2/b")
			edit := script{"add R/k=1/lost", "delete R/k=1", "fill R/k=1", "make R/k=4", "move R/k=2 R/k=3"}
			for i, line := range edit {
				edit[i] = strings.ReplaceAll(line, "R", remote+"/t")
			}
			fault, reached := failAt(at, crash)
			_, site := openSite(t, root, fault)
			err := edit.run(t.Context(), site, root)
			_ = site.Close()
			must(t, tidy(t, root, nil))
			want := before
			if tree(t, root)["wh/_tenon-metadata/record"] == "new" {
				want = after
			} else if err == nil {
				t.Fatalf("the edit was lost after access %d", at)
			}
			if got := listed(t, store, remote, remote); !slices.Equal(got, want) {
				t.Fatalf("after access %d (crash: %t) gave %v, there is %v, want %v", at, crash, err, got, want)
			}
			if !reached() {
				break
			}
		}
	}
}

func TestEditsInS3ThatAreRefused(t *testing.T) {
	m, root := s3mock.Start(t), plantTables(t)
	m.Plant(t, lake+"/t/a")
	m.Plant(t, lake+"/all/delta/_delta_log/0.json")
	_, site := openSite(t, root, nil)
	for line, cause := range map[string]string{
		"delete " + lake:               "whole bucket",
		"delete " + lake + "/all":      "Delta",
		"add " + lake + "/all/delta/x": "Delta",
		"add " + lake + "/t/a":         "something else has that name",
	} {
		expectError(t, script{line}.run(t.Context(), site, root), nil, cause)
	}
	if must(t, site.Close()); len(m.Changes) > 0 {
		t.Errorf("the server got %v", m.Changes)
	}
}

// summedStep is a script, in which R is the bucket, and the sum of t.a after it.
type summedStep struct {
	script string
	sum    int
}

// runThenDrop runs the steps in a new warehouse, and then drops the database d.
func runThenDrop(t *testing.T, steps []summedStep) {
	engine, err := tenon.Open(tenon.Options{Warehouse: t.TempDir()})
	must(t, err)
	defer func() { must(t, engine.Close()) }()
	for _, step := range steps {
		must(t, engine.Exec(t.Context(), strings.ReplaceAll(step.script, "'R/", "'"+lake+"/")))
		must(t, engine.Exec(t.Context(), "SELECT assert_true(sum(a) = ?) FROM t", step.sum))
	}
	must(t, engine.Exec(t.Context(), "DROP DATABASE d CASCADE"))
}

func TestTablesInS3(t *testing.T) {
	m := s3mock.Start(t)
	runThenDrop(t, []summedStep{
		{"CREATE TABLE t (a INT, p INT) USING parquet PARTITIONED BY (p) LOCATION 'R/external'; INSERT INTO t VALUES (1, 1), (2, 2)", 3},
		{"INSERT OVERWRITE t PARTITION (p = 1) VALUES (10); INSERT INTO t VALUES (20, 2)", 32},
		{"INSERT OVERWRITE t VALUES (5, 2), (6, 3)", 11},
		{"FROM range(1) INSERT INTO t SELECT 100, 2 INSERT OVERWRITE t PARTITION (p = 2) SELECT 1", 7},
		{"CREATE DATABASE d LOCATION 'R/d'; CREATE TABLE d.u USING csv PARTITIONED BY (p) AS TABLE t; DROP TABLE t; USE d; ALTER TABLE u RENAME TO t", 7},
		{"ALTER TABLE t PARTITION (p = 2) RENAME TO PARTITION (p = 9); TRUNCATE TABLE t PARTITION (p = 3)", 1},
	})
	if left := listed(t, newStore(t), lake, lake+"/external"); len(left) != 2 || len(m.Objects) != 3 {
		t.Errorf("only the external table's two files and its marker must be left: %v", slices.Collect(maps.Keys(m.Objects)))
	}
}

func TestDeltaTablesOfTheWarehouseInS3(t *testing.T) {
	m := s3mock.Start(t)
	runThenDrop(t, []summedStep{
		{"CREATE TABLE t USING delta PARTITIONED BY (p) LOCATION 'R/external' AS VALUES (1, 1), (2, 2) AS v(p, a)", 3},
		{"ALTER TABLE t ADD CONSTRAINT positive CHECK (a > 0); DROP TABLE t; CREATE TABLE t LOCATION 'R/external'", 3},
		{"CREATE DATABASE d LOCATION 'R/d'; CREATE TABLE d.u USING delta AS TABLE t; DROP TABLE t; USE d; ALTER TABLE u RENAME TO t", 3},
		{"CREATE OR REPLACE TABLE t USING delta AS SELECT 10 * a AS a FROM t", 30},
		{"DROP TABLE t; CREATE TABLE t (a INT) USING delta; INSERT INTO t VALUES (7)", 7},
	})
	left := slices.Collect(maps.Keys(m.Objects))
	if len(left) < 4 || slices.ContainsFunc(left, func(key string) bool { return !strings.Contains(key, "/external/") }) {
		t.Errorf("only the external table's two files and its log must be left: %v", left)
	}
}
