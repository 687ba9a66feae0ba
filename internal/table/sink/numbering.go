package sink

import (
	"slices"
	"time"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/grouping"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
)

// group is the rows that share a file: those of one bucket of one partition.
type group struct{ partition, bucket int32 }

// numbering gives each row the number of its group, counting from 0 in order of appearance.
type numbering struct {
	keys         []types.Field
	keyPositions []int
	zone         *time.Location
	// distinct numbers the values of the keys. Several may be one partition, as NULL and an empty string are.
	distinct    *grouping.Table
	partitionOf []int32
	partitions  []catalog.Partition
	byFolder    map[string]int32
	// listed says that a log will name the files, so that a folder's name need not be Hive's.
	listed bool

	buckets int
	hashed  []int
	pairs   *grouping.Table
	groups  []group

	picked  vector.Batch
	pair    *vector.Vector
	numbers []int32
}

// newNumbering takes the keys with their positions in the rows, and the positions of the columns that choose a bucket.
func newNumbering(keys []types.Field, positions []int, zone *time.Location, buckets int, hashed []int) *numbering {
	stored := types.Of(keys)
	for i, t := range stored {
		if t.IsFloating() {
			stored[i] = types.Int64
		}
	}
	return &numbering{
		keys: keys, keyPositions: positions, zone: zone, distinct: grouping.NewTable(stored, false), byFolder: map[string]int32{},
		buckets: buckets, hashed: hashed, pairs: grouping.NewTable([]types.Type{types.Int64}, false), pair: vector.New(types.Int64),
	}
}

func (n *numbering) has(folder string) bool {
	_, found := n.byFolder[folder]
	return found
}

func (n *numbering) group(number int32) group {
	if n.buckets == 0 {
		return group{partition: number}
	}
	return n.groups[number]
}

// number returns the groups of b's rows, which last until the next call.
func (n *numbering) number(b *vector.Batch) ([]int32, error) {
	if err := n.findPartitions(b); err != nil || n.buckets == 0 {
		return n.numbers, err
	}
	n.picked.Pick(b, n.hashed)
	n.pair.Reset(b.Len)
	sparkhash.Murmur3.Rows(n.picked.Cols, n.pair.Ints)
	count := int64(n.buckets)
	for row, hash := range n.pair.Ints {
		bucket := hash % count
		n.pair.Ints[row] = int64(n.numbers[row])*count + bucket + count&(bucket>>63)
	}
	numbers := n.pairs.Add([]*vector.Vector{n.pair}, b.Len)
	for row, number := range numbers {
		if int(number) == len(n.groups) {
			n.groups = append(n.groups, group{int32(n.pair.Ints[row] / count), int32(n.pair.Ints[row] % count)})
		}
	}
	return numbers, nil
}

func (n *numbering) findPartitions(b *vector.Batch) error {
	n.picked.Pick(b, n.keyPositions)
	for i, col := range n.picked.Cols {
		if col.Type.IsFloating() { // 0.0 and -0.0 are equal, but spelled apart
			bits := *col
			bits.Type, n.picked.Cols[i] = types.Int64, &bits
		}
	}
	n.numbers = memory.Resize(n.numbers, b.Len)
	for row, value := range n.distinct.Add(n.picked.Cols, b.Len) {
		if int(value) == len(n.partitionOf) {
			partition, err := n.partitionAt(b, row)
			if err != nil {
				return err
			}
			n.partitionOf = append(n.partitionOf, partition)
		}
		n.numbers[row] = n.partitionOf[value]
	}
	return nil
}

func (n *numbering) partitionAt(b *vector.Batch, row int) (int32, error) {
	values := make([]string, len(n.keys))
	for i, at := range n.keyPositions {
		values[i] = partitionValue(b.Cols[at], row, n.zone)
	}
	folder, err := PartitionFolder(types.Names(n.keys), values)
	if n.listed {
		folder = escapedForLog(folder)
	}
	if err == nil && !n.has(folder) {
		n.byFolder[folder] = int32(len(n.partitions))
		n.partitions = append(n.partitions, catalog.Partition{Values: slices.Clip(values), Folder: folder})
	}
	return n.byFolder[folder], err
}
