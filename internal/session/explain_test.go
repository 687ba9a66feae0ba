package session

import (
	"context"
	"errors"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

var errAsked = errors.New("the table was asked for more than its size")

// sealedTable counts, and refuses, every question that would open a file.
type sealedTable struct {
	catalog.MemoryTable
	asked int
}

func (s *sealedTable) Rows(context.Context) (int64, error) {
	s.asked++
	return 0, errAsked
}

func (s *sealedTable) Statistics(context.Context, int) (catalog.Statistics, error) {
	s.asked++
	return catalog.Statistics{}, errAsked
}

func (s *sealedTable) Scan(context.Context, reading.Request) (reading.Scan, error) {
	s.asked++
	return nil, errAsked
}

func TestExplainAsksATableOnlyForItsSize(t *testing.T) {
	const sql = "SELECT /*+ MERGE(a) */ * FROM t a JOIN t b USING (k) WHERE a.k % 3 = 1 AND b.k > (SELECT max(k) FROM t)"
	for _, analyze := range []bool{false, true} {
		s, err := New(Options{})
		if err != nil {
			t.Fatal(err)
		}
		table := &sealedTable{MemoryTable: catalog.MemoryTable{Fields: []types.Field{{Name: "k", Type: types.Int64}}}}
		s.tables.Put(&catalog.Table{Name: catalog.Identifier{"t"}, Source: catalog.Fixed{Snapshot: table}})
		err = errors.Join(s.EachQuery(t.Context(), sql, func(st *Statement) error {
			_, err := st.Explain(t.Context(), ExplainOptions{Analyze: analyze})
			return err
		}), s.Close())
		if analyze && !errors.Is(err, errAsked) || !analyze && (err != nil || table.asked > 0) {
			t.Errorf("with analyze %t, the table was asked %d times, and the error is %v", analyze, table.asked, err)
		}
	}
}
