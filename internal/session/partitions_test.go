package session_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func TestAQueryTouchesOnlyThePartitionsThatItPicks(t *testing.T) {
	for _, rules := range []conf.Rules{conf.Spark41, conf.Spark24, conf.Auto} {
		var mutex sync.Mutex
		touched := map[string]bool{}
		s := newSession(t, session.Options{Rules: rules, Hostile: session.Hostile{StorageFault: func(_ storage.Op, path string) error {
			mutex.Lock()
			defer mutex.Unlock()
			if _, below, ok := strings.Cut(filepath.ToSlash(path), "/k="); ok {
				partition, _, _ := strings.Cut(below, "/")
				touched[partition] = true
			}
			return nil
		}}})
		expectNumber(t, s, "CREATE TABLE t PARTITIONED BY (k) AS SELECT id AS n, int(id % 50) AS k FROM range(200); DECLARE wanted = 7; SELECT 1", 1)
		for _, query := range []string{
			"SELECT count(*) FROM t WHERE k = 7",
			"SELECT count(*) FROM t WHERE k * 2 = wanted + 7 AND n >= 0",
			"SELECT count(*) FROM t WHERE k = 7 AND n < 100 OR k = 7 AND n >= 100",
			"SELECT count(*) FROM t a JOIN t b ON a.k = b.k AND a.n = b.n WHERE a.k = '7'",
			"SELECT count(*) FROM range(500) JOIN (SELECT * FROM default.t) ON id = n WHERE k IN (7, 70)",
		} {
			clear(touched)
			if expectNumber(t, s, query, 4); len(touched) != 1 || !touched["7"] {
				t.Errorf("%s under %s touched the partitions %v", query, rules, touched)
			}
		}
	}
}

func TestAQueryReadsThePartitionsOfWhenItWasPlanned(t *testing.T) {
	s := newSession(t, session.Options{})
	expectNumber(t, s, "CREATE TABLE t PARTITIONED BY (k) AS SELECT 1 AS n, 1 AS k; SELECT 1", 1)
	for st := range s.Statements("SELECT sum(n) FROM t") {
		result, err := st.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		expectNumber(t, s, "INSERT INTO t VALUES (10, 1), (100, 2); SELECT sum(n) FROM t", 111)
		var sum int64
		if err := result.Read(t.Context(), func(b *vector.Batch) error { sum = b.Cols[0].Ints[0]; return nil }); sum != 1 || err != nil {
			t.Errorf("got %d and error %v, want 1", sum, err)
		}
	}
}
