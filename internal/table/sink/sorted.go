package sink

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// sortedGrouper sorts all the rows by their group and then as SORTED BY says, and so writes one group after another.
type sortedGrouper struct {
	sorter  *sorting.Sorter
	account *memory.Account
	newPart func(number int64) (*series, error)
	open    *series
	number  int64 // of the open group
	run     *vector.Batch
}

func newSortedGrouper(ctx context.Context, data []types.Type, by []int, o Options, dir *spill.Dir, newPart func(int64) (*series, error)) *sortedGrouper {
	order := vector.Order{{Column: len(data)}}
	for _, column := range by {
		order = append(order, vector.SortKey{Column: column, NullsFirst: true})
	}
	settings, account := conf.Default(), o.Memory.NewAccount()
	q := &exec.Query{Context: ctx, Settings: &settings, Workers: o.Workers, BatchRows: vector.BatchRows, Memory: o.Memory, Spill: dir}
	return &sortedGrouper{
		sorter:  sorting.NewSorter(q, append(slices.Clone(data), types.Int64), order, account, &exec.Metrics{}),
		account: account, newPart: newPart, number: -1, run: vector.NewBatch(data),
	}
}

func (g *sortedGrouper) add(b *vector.Batch) error { return g.sorter.Push(0, b) }

func (g *sortedGrouper) finish() error {
	if err := g.sorter.Each(g.write); err != nil || g.open == nil {
		return err
	}
	return g.open.Commit()
}

func (g *sortedGrouper) write(b *vector.Batch) (err error) {
	numbers := b.Cols[len(b.Cols)-1].Ints
	for from, to := 0, 0; from < b.Len && err == nil; from = to {
		for to < b.Len && numbers[to] == numbers[from] {
			to++
		}
		if err = g.turnTo(numbers[from]); err == nil {
			g.run.Slice(b, from, to)
			err = g.open.Write(g.run)
		}
	}
	return err
}

func (g *sortedGrouper) turnTo(number int64) (err error) {
	if number == g.number {
		return nil
	}
	if g.open != nil {
		if err := g.open.Commit(); err != nil {
			return err
		}
	}
	g.number = number
	g.open, err = g.newPart(number)
	return err
}

func (g *sortedGrouper) abort() {
	if g.open != nil {
		g.open.Abort()
	}
	_ = g.sorter.Close()
	g.account.Release()
}
