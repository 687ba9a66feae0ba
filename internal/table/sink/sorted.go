package sink

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
)

// sortedGrouper sorts all the rows by their group and then as SORTED BY says, and so writes one group after another.
type sortedGrouper struct {
	*output
	sorter  *sorting.Sorter
	account *memory.Account
	budget  *memory.Budget
}

func newSortedGrouper(out *output, by []int, o Options) *sortedGrouper {
	order := vector.Order{{Column: len(out.columns())}}
	for _, column := range by {
		order = append(order, vector.SortKey{Column: column, NullsFirst: true})
	}
	settings, account := conf.Default(), o.Memory.NewAccount()
	q := &exec.Query{Context: out.ctx, Settings: &settings, Workers: o.Workers, BatchRows: vector.BatchRows, Memory: o.Memory, Spill: out.spill}
	return &sortedGrouper{output: out, sorter: sorting.NewSorter(q, out.numbered, order, account, &exec.Metrics{}), account: account, budget: o.Memory}
}

func (g *sortedGrouper) add(b *vector.Batch) error { return g.sorter.Push(0, b) }

func (g *sortedGrouper) finish() error {
	return g.writeOrdered(max(g.budget.Limit()/4, leastStreamBytes), g.sorter.Each)
}

func (g *sortedGrouper) abort() {
	_ = g.sorter.Close()
	g.account.Release()
}
