package sink

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

const (
	// mostHeldBytes bounds the rows that wait to be grouped.
	mostHeldBytes = 16 << 20
	// The files that stay open, each with buffers for each column, are at most mostOpenParts with mostOpenLeaves in all.
	mostOpenParts  = 8
	mostOpenLeaves = 256
	// bucketBits is how many bits of a partition's number one pass sorts by.
	bucketBits = 5
	buckets    = 1 << bucketBits
)

// grouper writes the rows of each partition, in their order, to one file, in bounded memory. The last column of its
// batches is the partition's number. A few large partitions stream to open files. The others' rows spill to buckets,
// and each bucket is then grouped in the same way.
type grouper struct {
	columns      []types.Type
	leaves       int
	spill        *spill.Dir
	newPart      func(number int64) (*series, error)
	held, picked *vector.Batch
	heldBytes    int64
	order        []uint64
	rows         []int32
	pass
}

// pass is the grouping of the input, or of one bucket.
type pass struct {
	// shift is how many low bits all its partitions' numbers share.
	shift   int
	open    map[int64]*series
	spilled map[int64]bool
	buckets [buckets]*spill.File
}

func newPass(shift int) pass {
	return pass{shift: shift, open: map[int64]*series{}, spilled: map[int64]bool{}}
}

func newGrouper(data []types.Type, dir *spill.Dir, newPart func(int64) (*series, error)) *grouper {
	columns := append(slices.Clone(data), types.Int64)
	return &grouper{
		columns: columns, leaves: countLeaves(data), spill: dir, newPart: newPart,
		held: vector.NewBatch(columns), picked: vector.NewBatch(columns), pass: newPass(0),
	}
}

func (g *grouper) add(b *vector.Batch) error {
	return eachPiece(b, g.leaves, largePieceBytes, func(piece *vector.Batch) error {
		g.held.Append(piece)
		if g.heldBytes += piece.Bytes(); g.heldBytes < mostHeldBytes {
			return nil
		}
		return g.release(false)
	})
}

// release empties held. In the last release of a pass, a partition that has not spilled is all there.
func (g *grouper) release(last bool) error {
	numbers := g.held.Cols[len(g.columns)-1].Ints[:g.held.Len]
	g.order, g.rows = g.order[:0], g.rows[:0]
	for row, number := range numbers {
		g.order = append(g.order, uint64(number)<<32|uint64(row))
	}
	slices.Sort(g.order)
	for _, key := range g.order {
		g.rows = append(g.rows, int32(uint32(key)))
	}
	var spilling [buckets][]int32
	for rest := g.rows; len(rest) > 0; {
		number, n := numbers[rest[0]], 1
		for n < len(rest) && numbers[rest[n]] == number {
			n++
		}
		if g.open[number] != nil || !g.spilled[number] && (last || g.deservesFile(n)) {
			if err := g.write(number, rest[:n], last); err != nil {
				return err
			}
		} else {
			bucket := &spilling[number>>g.shift%buckets]
			*bucket, g.spilled[number] = append(*bucket, rest[:n]...), true
		}
		rest = rest[n:]
	}
	for bucket, rows := range spilling {
		if err := g.spillTo(bucket, rows); err != nil {
			return err
		}
	}
	g.held.Reset(0)
	g.heldBytes = 0
	return nil
}

func (g *grouper) deservesFile(rows int) bool {
	return rows >= g.held.Len/(2*mostOpenParts) && len(g.open) < min(mostOpenParts, 1+mostOpenLeaves/g.leaves)
}

func (g *grouper) write(number int64, rows []int32, last bool) (err error) {
	part := g.open[number]
	if part == nil {
		if part, err = g.newPart(number); err != nil {
			return err
		}
		g.open[number] = part
	}
	err = g.each(rows, func(b *vector.Batch) error {
		return part.Write(&vector.Batch{Cols: b.Cols[:len(b.Cols)-1], Len: b.Len})
	})
	if err != nil {
		return err
	}
	if !last {
		return part.flush()
	}
	delete(g.open, number)
	return part.Commit()
}

func (g *grouper) spillTo(bucket int, rows []int32) (err error) {
	if len(rows) > 0 && g.buckets[bucket] == nil {
		if g.buckets[bucket], err = g.spill.Create(g.columns, nil); err != nil {
			return err
		}
	}
	return g.each(rows, func(b *vector.Batch) error { return eachPiece(b, g.leaves, largePieceBytes, g.buckets[bucket].Write) })
}

// each passes some of the held rows to visit.
func (g *grouper) each(rows []int32, visit func(*vector.Batch) error) error {
	for some := range slices.Chunk(rows, vector.BatchRows) {
		g.picked.Gather(g.held, some)
		if err := visit(g.picked); err != nil {
			return err
		}
	}
	return nil
}

// finish ends the pass, and makes one for each of its buckets.
func (g *grouper) finish() error {
	if err := g.release(true); err != nil {
		return err
	}
	for _, part := range g.open {
		if err := part.Commit(); err != nil {
			return err
		}
	}
	shift, filled := g.shift+bucketBits, g.buckets
	for _, bucket := range filled {
		if bucket == nil {
			continue
		}
		g.pass = newPass(shift)
		if err := g.addBucket(bucket); err != nil {
			return err
		}
		if err := g.finish(); err != nil {
			return err
		}
	}
	return nil
}

func (g *grouper) addBucket(bucket *spill.File) error {
	var buffer spill.Buffer
	for block := range bucket.Blocks() {
		b, err := bucket.ReadBlock(block, &buffer)
		if err == nil {
			err = g.add(b)
		}
		if err != nil {
			return err
		}
	}
	return bucket.Close()
}

func (g *grouper) abort() {
	for _, part := range g.open {
		part.Abort()
	}
}
