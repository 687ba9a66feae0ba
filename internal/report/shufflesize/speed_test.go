package shufflesize

import (
	"strconv"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
)

func BenchmarkMeasure(b *testing.B) {
	const batches = 3000
	key, settings := logical.NewColumn("key", types.Int64), conf.Default()
	rows := &logical.Project{Items: logical.PassThrough([]*logical.Column{key, key.Fresh(), logical.NewColumn("text", types.String)})}
	batch := vector.NewBatch([]types.Type{types.Int64, types.Int64, types.String})
	batch.Reset(vector.BatchRows)
	for row := range batch.Len {
		batch.Cols[1].Ints[row], batch.Cols[2].Strings()[row] = int64(row*row), strconv.Itoa(row)
	}
	batch.Cols = append(batch.Cols, batch.Cols[0])
	measure := Measurer(&settings, func(_ logical.Node, emit func(*vector.Batch) error) (err error) {
		for i := 0; i < batches && err == nil; i++ {
			for row := range batch.Len {
				batch.Cols[0].Ints[row] = int64(i*batch.Len + row)
			}
			err = emit(batch)
		}
		return err
	})
	for _, partitions := range []int64{200, 2000, MostPartitions} {
		b.Run(strconv.FormatInt(partitions, 10), func(b *testing.B) {
			for b.Loop() {
				if _, err := measure(adaptive.Stage{Rows: rows, Keys: []logical.Expr{key}, Partitions: partitions}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*batches*batch.Len), "ns/row")
		})
	}
}
