package scratch

import (
	"slices"
	"strconv"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

func TestOverwritesMorePartitionsThanFitInMemory(t *testing.T) {
	const partitions, budget = 60_000, 1 << 20
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	space := NewSpace(memory.NewBudget(budget), spill.NewDir(t.TempDir(), spill.OS{}))
	defer func() { must(space.Close()) }()
	fields := []types.Field{{Name: "n", Type: types.Int64}, {Name: "k", Type: types.String}}
	table := space.NewTable(fields, 1)
	// write gives every step-th partition one row, and returns their values. Partition 0 is that of NULL.
	write := func(step int, base int64) (values []int64) {
		w, err := table.Begin(t.Context(), catalog.Write{Fields: fields, Mode: catalog.OverwritePartitions})
		must(err)
		for k := 0; k < partitions; {
			b := vector.NewBatch(types.Of(fields))
			for ; b.Len < 500; b.Len, k = b.Len+1, k+step {
				values = append(values, base+int64(k))
				b.Cols[0].AppendValue(types.IntValue(base + int64(k)))
				b.Cols[1].AppendValue(types.Value{Str: "partition " + strconv.Itoa(k), Null: k == 0})
			}
			must(w.Write(b))
		}
		must(w.Commit())
		return values
	}
	want := slices.DeleteFunc(write(1, 0), func(k int64) bool { return k%2 == 0 })
	want = append(want, write(2, partitions)...)

	var got []int64
	rows := table.current.Load()
	must(rows.each(func(b *vector.Batch) error { got = append(got, b.Cols[0].Ints[:b.Len]...); return nil }))
	if !slices.Equal(got, want) {
		t.Errorf("got %d rows, want %d: those that were kept, in their order, and then the new ones", len(got), len(want))
	}
	if table.Drop(); space.account.Used() != 0 || space.account.Peak() > budget {
		t.Errorf("%d bytes are still held, and the peak was %d", space.account.Used(), space.account.Peak())
	}
}
