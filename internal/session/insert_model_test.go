package session_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
)

// modelKey is the values of the two partition columns, as SQL.
type modelKey [2]string

// model is a table partitioned by (m, d). Each partition has its rows' numbers in order.
type model map[modelKey][]int64

var modelValues = [2][]string{{"1", "2", "NULL"}, {"'a'", "'b/c'", "'..'", "NULL"}}

// modelInsert gives values to the first static partition columns.
type modelInsert struct {
	overwrite, dynamic, ifNotExists bool
	static                          int
	named                           modelKey
	keys                            []modelKey
	first                           int64
}

func randomInsert(r *rand.Rand, first int64) modelInsert {
	randomKey := func() modelKey { return modelKey{modelValues[0][r.IntN(3)], modelValues[1][r.IntN(4)]} }
	in := modelInsert{overwrite: r.IntN(2) == 0, dynamic: r.IntN(2) == 0, static: r.IntN(3), named: randomKey(), first: first}
	in.ifNotExists = in.overwrite && in.static == 2 && r.IntN(3) == 0
	for range r.IntN(5) {
		key := randomKey()
		copy(key[:], in.named[:in.static])
		in.keys = append(in.keys, key)
	}
	return in
}

// branch takes its rows from those that inputOf gives, by their numbers.
func (in modelInsert) branch() string {
	verb, mode, clause, list := "INTO", "static", []string{"m", "d"}, []string{"n", "m", "d"}
	if in.overwrite {
		verb = "OVERWRITE"
	}
	if in.dynamic {
		mode = "dynamic"
	}
	for i := range in.static {
		clause[i] += " = " + in.named[i]
	}
	target := fmt.Sprintf("INSERT %s t WITH (partitionOverwriteMode '%s') PARTITION (%s)", verb, mode, strings.Join(clause, ", "))
	if in.ifNotExists {
		target += " IF NOT EXISTS"
	}
	return fmt.Sprintf("%s SELECT %s WHERE n >= %d AND n < %d", target, strings.Join(slices.Delete(list, 1, 1+in.static), ", "), in.first, in.first+int64(len(in.keys)))
}

func inputOf(inserts []modelInsert) string {
	rows := []string{"(-1, 0, '')"}
	for _, in := range inserts {
		for i, key := range in.keys {
			rows = append(rows, fmt.Sprintf("(%d, %s, %s)", in.first+int64(i), key[0], key[1]))
		}
	}
	return "FROM VALUES " + strings.Join(rows, ", ") + " AS input(n, m, d)"
}

func (m model) apply(in modelInsert) {
	if _, exists := m[in.named]; exists && in.ifNotExists {
		return
	}
	maps.DeleteFunc(m, func(key modelKey, _ []int64) bool {
		if in.dynamic && in.static < 2 {
			return in.overwrite && slices.Contains(in.keys, key)
		}
		return in.overwrite && slices.Equal(key[:in.static], in.named[:in.static])
	})
	if in.static == 2 && m[in.named] == nil {
		m[in.named] = []int64{}
	}
	for i, key := range in.keys {
		m[key] = append(m[key], in.first+int64(i))
	}
}

// valuesOf returns the values of a query's rows.
func valuesOf(t *testing.T, s *session.Session, query string) (rows [][]types.Value) {
	t.Helper()
	for st := range s.Statements(query) {
		result, err := st.Run(t.Context())
		if err == nil {
			err = result.Read(t.Context(), func(b *vector.Batch) error {
				for i := range b.Len {
					var row []types.Value
					for _, column := range b.Clone().Cols {
						row = append(row, column.Value(i))
					}
					rows = append(rows, row)
				}
				return nil
			})
		}
		if err != nil {
			t.Fatalf("%s: %v", query, err)
		}
	}
	return rows
}

func TestRandomInsertsMatchAModel(t *testing.T) {
	for seed, layout := range []string{"parquet", "csv", "json LOCATION '%s'", "parquet CLUSTERED BY (n) INTO 1 BUCKETS"} {
		r, want, next := rand.New(rand.NewPCG(uint64(seed), 0)), model{}, int64(0)
		s := newSession(t, session.Options{})
		script := "CREATE TABLE t (n BIGINT, m INT, d STRING) USING " + strings.ReplaceAll(layout, "%s", filepath.ToSlash(t.TempDir())) + " PARTITIONED BY (m, d)"
		expectNumber(t, s, script, 0)
		for range 40 {
			var inserts []modelInsert
			var branches []string
			for range 1 + r.IntN(2)*r.IntN(3) {
				in := randomInsert(r, next)
				inserts, branches, next = append(inserts, in), append(branches, in.branch()), next+int64(len(in.keys))
			}
			fails := r.IntN(8) == 0
			if fails {
				branches = append(branches, "INSERT INTO t SELECT 1 DIV (n + 1), m, d")
			}
			statement := inputOf(inserts) + "\n" + strings.Join(branches, "\n")
			script += ";\n" + statement
			if _, err := lastNumber(t.Context(), s, statement); (err != nil) != fails {
				t.Fatalf("%s\ngot error %v", script, err)
			}
			for _, in := range inserts {
				if !fails {
					want.apply(in)
				}
			}
			got := model{}
			for _, row := range valuesOf(t, s, `SELECT n, nvl(string(m), 'NULL'), nvl("'" || d || "'", 'NULL') FROM t`) {
				key := modelKey{row[1].Str, row[2].Str}
				got[key] = append(got[key], row[0].Int)
			}
			filled := maps.Clone(want)
			maps.DeleteFunc(filled, func(_ modelKey, rows []int64) bool { return len(rows) == 0 })
			if partitions := valuesOf(t, s, "SHOW PARTITIONS t"); len(partitions) != len(want) || !maps.EqualFunc(got, filled, slices.Equal) {
				t.Fatalf("%s\ngot %v in %d partitions, want %v", script, got, len(partitions), want)
			}
		}
	}
}
