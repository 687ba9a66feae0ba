package runner

import (
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/logical"
)

func TestOnlyWidePlansGetShortBatches(t *testing.T) {
	for _, c := range []struct{ columns, rows int }{{1, vector.BatchRows}, {500, vector.BatchRows}, {8192, 128}, {1 << 17, 16}} {
		columns := make([]*logical.Column, c.columns)
		for i := range columns {
			columns[i] = logical.NewColumn("c", types.Int64)
		}
		wide := &logical.Project{Input: &logical.Values{Columns: columns}, Items: logical.PassThrough(columns)}
		root := &logical.Project{Input: wide, Items: logical.PassThrough(columns[:1])}
		if got := batchRowsFor(exectest.NewQuery(2, vector.BatchRows, 128<<20), root); got != c.rows {
			t.Errorf("%d columns: got batches of %d rows, want %d", c.columns, got, c.rows)
		}
	}
}
