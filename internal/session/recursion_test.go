package session_test

import (
	"slices"
	"testing"

	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/joinselect"
)

func TestEachLevelIsPlannedForTheSizeOfTheLast(t *testing.T) {
	// The levels have 1, 100 and 1 rows, and only those of one row are small enough to broadcast.
	const script = `SET spark.sql.autoBroadcastJoinThreshold = 200;
		WITH RECURSIVE r(n, depth) AS (
		  SELECT 0L, 0 UNION ALL
		  SELECT id, depth + 1 FROM r JOIN range(100) ON n = id DIV 100 WHERE depth = 0 OR depth + id = 1)
		SELECT * FROM r`
	var planned []joinselect.Strategy
	passes := make(chan exec.JoinPass, 1000)
	if err := runScript(t.Context(), t, session.Hostile{OnJoin: func(_ *exec.Query, pass exec.JoinPass) { passes <- pass }}, script); err != nil {
		t.Fatal(err)
	}
	close(passes)
	for pass := range passes {
		planned = append(planned, pass.Planned)
	}
	want := []joinselect.Strategy{joinselect.BroadcastHashJoin, joinselect.SortMergeJoin, joinselect.BroadcastHashJoin}
	if got := slices.Compact(planned); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
