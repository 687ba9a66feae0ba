// Package shufflesize measures a shuffle as Spark would see it, without making one.
//
// The rows, their size in Spark's memory and their partitions are exact. Compressed sizes are estimated from samples,
// as if one map task wrote the whole shuffle.
package shufflesize

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
)

// MostPartitions bounds the memory that measuring takes.
const MostPartitions = 1 << 18

// ErrTooManyPartitions is returned, before anything is run, for a stage of more than MostPartitions.
var ErrTooManyPartitions = fmt.Errorf("a shuffle into more than %d partitions is not measured", MostPartitions)

// Measurer returns the means to measure stages. It calls run once for each, which must call emit from one goroutine
// at a time, in the order of the rows, and with no shared list.
func Measurer(settings *conf.Settings, run func(root logical.Node, emit func(*vector.Batch) error) error) adaptive.Measure {
	return func(stage adaptive.Stage) (*adaptive.Output, error) {
		if stage.Partitions > MostPartitions {
			return nil, ErrTooManyPartitions
		}
		codec, err := newCodec(settings.ShuffleFiles)
		if err != nil {
			return nil, err
		}
		items := logical.PassThrough(stage.Rows.Output())
		s := &shuffle{columns: len(items), sampler: sampler{codec: codec, partitions: make([]partition, max(stage.Partitions, 1))}}
		for _, key := range expr.CollationKeys(stage.Keys) {
			items = append(items, logical.Item{Column: logical.NewColumn("key", key.DataType()), Expr: key})
		}
		if err := run(&logical.Project{Input: stage.Rows, Items: items}, s.add); err != nil {
			return nil, err
		}
		s.output.Partitions = s.sampler.sizes()
		asReported(s.output.Partitions)
		return &s.output, nil
	}
}

// shuffle takes batches that hold its columns and then its keys.
type shuffle struct {
	columns       int
	output        adaptive.Output
	sampler       sampler
	sizes, hashes []int64
}

func (s *shuffle) add(b *vector.Batch) error {
	cols, keys, partitions := b.Cols[:s.columns], b.Cols[s.columns:], s.sampler.partitions
	s.sizes, s.hashes = memory.Resize(s.sizes, b.Len), memory.Resize(s.hashes, b.Len)
	rowSizes(cols, s.sizes)
	if len(keys) > 0 {
		sparkhash.Murmur3.Rows(keys, s.hashes)
	} else {
		for row := range s.hashes {
			s.hashes[row] = (s.output.Rows + int64(row)) % int64(len(partitions))
		}
	}
	count := int32(len(partitions))
	for row, size := range s.sizes {
		at := int32(s.hashes[row]) % count
		at += at >> 31 & count // The remainder of a negative hash is moved up, without a branch that would be mispredicted.
		s.sampler.add(&partitions[at], cols, row, size)
		s.output.Bytes += size
	}
	s.output.Rows += int64(b.Len)
	return nil
}
