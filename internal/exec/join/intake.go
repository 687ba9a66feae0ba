package join

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// indexBytesPerRow covers the codes, table and row order of the largest index.
	indexBytesPerRow = 40
	// maxHeldRows keeps row numbers within an int32, with room for a hash table's slots.
	maxHeldRows = math.MaxInt32 / 4
)

// heldCost is the memory that rows take at the peak of a build: they exist twice while they are put together.
func heldCost(bytes, rows int64) int64 { return bytes + max(bytes, indexBytesPerRow*rows) }

// intake takes the build side: into memory while it fits, and into partitions on disk from then on.
type intake struct {
	r           *run
	held        *store
	rows, bytes atomic.Int64
	sawNullKey  atomic.Bool

	full     atomic.Bool
	once     sync.Once
	overflow *partitioner
}

func newIntake(r *run) *intake { return &intake{r: r, held: newStore(r.q, r.build)} }

func (in *intake) fill() error {
	if err := in.r.build.Input.Run(in.r.q, in); err != nil || in.overflow == nil {
		return err
	}
	if err := in.r.q.Parallel(in.evict); err != nil {
		return err
	}
	in.r.account.Release()
	return in.overflow.flush()
}

func (in *intake) Push(worker int, b *vector.Batch) error {
	if in.r.Decision.NullAware && slices.Contains(b.Cols[in.r.build.Keys[0]].Nulls, true) {
		in.sawNullKey.Store(true)
	}
	rows := in.rows.Add(int64(b.Len))
	if !in.full.Load() {
		if bytes := b.Bytes(); rows <= maxHeldRows && in.r.account.TryGrow(heldCost(bytes, int64(b.Len))) {
			in.bytes.Add(bytes)
			return in.held.Push(worker, b)
		}
	}
	in.once.Do(func() {
		in.overflow = newPartitioner(in.r, in.r.build, 0)
		in.full.Store(true)
	})
	if err := in.evict(worker); err != nil {
		return err
	}
	return in.overflow.Push(worker, b)
}

func (in *intake) evict(worker int) error { return in.held.drain(worker, in.overflow) }

func (in *intake) close() {
	if in.overflow != nil {
		in.overflow.close()
	}
}
