package physical_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/exec/runner"
	"github.com/tenon-sql/tenon/internal/physical"
)

// rowsOf runs a plan and returns its rows as sorted text.
func rowsOf(t *testing.T, plan *physical.Plan) (rows []string) {
	err := runner.Run(exectest.NewQuery(2, 64, memory.Unlimited), plan, runner.NewProfile(true), func(b *vector.Batch) error {
		for _, row := range exectest.RowsOf(b) {
			rows = append(rows, fmt.Sprint(row))
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	slices.Sort(rows)
	return rows
}

func TestPlanningScansNothing(t *testing.T) {
	for _, rules := range []conf.Rules{conf.Spark41, conf.Spark24, conf.Auto} {
		for _, r := range readRecords(t) {
			ts := newTables(t)
			plan := ts.plan(t, r.sql, rules)
			if scans := len(ts.few.requests) + len(ts.many.requests); scans > 0 {
				t.Errorf("%s: planning under %s made %d scans", r.sql, rules, scans)
			}
			if rowsOf(t, plan); len(ts.few.requests)+len(ts.many.requests) == 0 {
				t.Errorf("%s: the scans of a run are not seen either", r.sql)
			}
		}
	}
}

func TestAPlanRunsAgainAndManyTimesAtOnce(t *testing.T) {
	for _, rules := range []conf.Rules{conf.Spark41, conf.Auto} {
		for _, r := range readRecords(t) {
			plan := newTables(t).plan(t, r.sql, rules)
			before, want := spellPlan(plan.Root, ""), rowsOf(t, plan)
			var group sync.WaitGroup
			for range 4 {
				group.Go(func() {
					if got := rowsOf(t, plan); len(got) == 0 || !slices.Equal(got, want) {
						t.Errorf("%s: under %s the first run gave %d rows, and a later one %d others", r.sql, rules, len(want), len(got))
					}
				})
			}
			group.Wait()
			if after := spellPlan(plan.Root, ""); after != before {
				t.Errorf("%s: running changed\n%sto\n%s", r.sql, before, after)
			}
		}
	}
}

func TestEachRunBoundsItsScansByItsOwnSubqueries(t *testing.T) {
	ts := newTables(t)
	plan := ts.plan(t, "SELECT n FROM many WHERE id = (SELECT max(id) FROM few)", conf.Spark41)
	for run, greatest := range []int64{39, 1234} {
		ts.few.Batches[0].Cols[0].Ints[39] = greatest
		if rows := rowsOf(t, plan); len(rows) != 1 || len(ts.few.requests) != run+1 {
			t.Fatalf("run %d gave %d rows, after %d scans for the subquery", run, len(rows), len(ts.few.requests))
		}
		exact := func(b reading.Bound) bool {
			return b.Column == 0 && b.Min.Identical(types.IntValue(greatest)) && b.Max.Identical(b.Min)
		}
		filters := ts.many.requests[run].Filters
		if !slices.ContainsFunc(filters, func(f reading.Filter) bool { return slices.ContainsFunc(f.Bounds, exact) }) {
			t.Errorf("the scan has no bound at %d: %+v", greatest, filters)
		}
	}
}

func TestAutoWithholdsRowsWhileAnAggregateMayStillFail(t *testing.T) {
	for call, want := range map[string]bool{
		"sum(n)": true, "corr(n, id)": true, "percentile(n, 0.5, id)": true,
		"max(n)": false, "try_sum(n)": false, "count(*)": false, "covar_pop(n, id)": false,
	} {
		sql := "SELECT * FROM few JOIN (SELECT k, " + call + " FROM many GROUP BY k) USING (k)"
		if got := newTables(t).plan(t, sql, conf.Auto).Withheld; got != want {
			t.Errorf("%s: got %t, want %t", call, got, want)
		}
	}
}
