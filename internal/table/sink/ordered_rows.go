package sink

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// countGroups returns the rows that b has of each group.
func countGroups(b *vector.Batch) (counts []int64) {
	if b.Len > 0 {
		counts = make([]int64, slices.Max(numbersOf(b))+1)
	}
	for _, number := range numbersOf(b) {
		counts[number]++
	}
	return counts
}

// orderedRows is a batch with its rows in the order of their groups. Those of group n start at starts[n].
type orderedRows struct {
	batch        *vector.Batch
	columns      []types.Type
	rows, starts []int32
}

func orderRows(b *vector.Batch, counts []int64) orderedRows {
	o := orderedRows{batch: b, columns: b.Types(), rows: make([]int32, b.Len), starts: make([]int32, len(counts)+2)}
	for number, count := range counts {
		o.starts[number+2] = o.starts[number+1] + int32(count)
	}
	for row, number := range numbersOf(b) {
		o.rows[o.starts[number+1]] = int32(row)
		o.starts[number+1]++
	}
	return o
}

// each is an orderedSource.
func (o orderedRows) each(from, to int, visit func(*vector.Batch) error) error {
	picked, last := vector.NewBatch(o.columns), len(o.starts)-1
	for rows := range slices.Chunk(o.rows[o.starts[min(from, last)]:o.starts[min(to, last)]], vector.BatchRows) {
		picked.Gather(o.batch, rows)
		if err := visit(picked); err != nil {
			return err
		}
	}
	return nil
}
