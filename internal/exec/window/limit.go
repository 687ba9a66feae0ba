package window

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/grouping"
	"github.com/tenon-sql/tenon/internal/logical"
)

// mostRank is the limit up to which rows are weeded out before they are sorted.
const mostRank = 1000

// rankLimit says that only rows up to a rank are wanted. Zero wants all.
type rankLimit struct {
	rank  int
	dense bool
}

// limitOf finds a bound on a rank in the condition. There is none if some call depends on the rows past it.
func limitOf(calls []logical.WindowCall, condition logical.Expr) rankLimit {
	if slices.ContainsFunc(calls, func(call logical.WindowCall) bool { return !call.IsRank() }) {
		return rankLimit{}
	}
	for _, part := range logical.Conjuncts(condition) {
		for _, call := range calls {
			if rank := upperBound(part, call.Column); rank > 0 && rank <= mostRank {
				return rankLimit{rank: int(rank), dense: call.Op == logical.DenseRank}
			}
		}
	}
	return rankLimit{}
}

// upperBound returns a constant that a comparison keeps column from exceeding, or 0.
func upperBound(e logical.Expr, column logical.Expr) int64 {
	call, ok := e.(*logical.Call)
	if !ok || len(call.Args) != 2 {
		return 0
	}
	low, high := call.Args[0], call.Args[1]
	switch {
	case call.Op == logical.Greater, call.Op == logical.GreaterEqual, call.Op == logical.Equal && high == column:
		low, high = high, low
	case call.Op != logical.Less && call.Op != logical.LessEqual && call.Op != logical.Equal:
		return 0
	}
	if bound, ok := high.(*logical.Literal); ok && low == column && !bound.Value.Null {
		return bound.Value.Int
	}
	return 0
}

// sieve drops, of one worker's rows, those that enough others of their partition precede by the first key alone.
type sieve struct {
	*plan
	account    *memory.Account
	reserved   int64
	partitions *grouping.Table // nil once the sieve has given up
	// best holds, for each partition, the least ordinals so far in order.
	best         []int64
	seen, passed int

	keys []*vector.Vector
	rows []int32
	out  *vector.Batch
}

// sifted returns a sink that passes out at least the rows within the plan's limit.
func (p *plan) sifted(q *exec.Query, account *memory.Account, out exec.Sink) exec.Sink {
	if p.limit.rank == 0 || len(p.order) == 0 || p.columns[p.order[0].Column].Layout() > types.LayoutFloat {
		return out
	}
	sieves := make([]sieve, q.Workers)
	for i := range sieves {
		var keys []types.Type
		for _, key := range p.partition {
			keys = append(keys, p.columns[key.Column])
		}
		sieves[i] = sieve{plan: p, account: account, partitions: grouping.NewTable(keys, q.ConstantHash), out: vector.NewBatch(p.columns)}
	}
	return exec.SinkFunc(func(worker int, b *vector.Batch) error {
		if b = sieves[worker].sift(b); b.Len == 0 {
			return nil
		}
		return out.Push(worker, b)
	})
}

func (s *sieve) sift(b *vector.Batch) *vector.Batch {
	if s.partitions == nil || b.Cols[s.order[0].Column].High != nil {
		return b
	}
	s.keys = s.keys[:0]
	for _, key := range s.partition {
		s.keys = append(s.keys, b.Cols[key.Column])
	}
	partitions, rank := s.partitions.Add(s.keys, b.Len), s.limit.rank
	if !s.grow() {
		s.account.Shrink(s.reserved)
		s.partitions, s.best = nil, nil
		return b
	}
	s.rows = s.rows[:0]
	for row, partition := range partitions {
		ordinal, best := s.ordinal(b, row), s.best[int(partition)*rank:][:rank]
		if ordinal > best[rank-1] {
			continue
		}
		s.rows = append(s.rows, int32(row))
		if at, found := slices.BinarySearch(best, ordinal); !found || !s.limit.dense {
			copy(best[at+1:], best[at:])
			best[at] = ordinal
		}
	}
	s.seen, s.passed = s.seen+b.Len, s.passed+len(s.rows)
	s.out.Gather(b, s.rows)
	return s.out
}

// grow makes room for new partitions. It reports false if the sieve is no longer worth its time or memory.
func (s *sieve) grow() bool {
	const trialRows, memoryShare = 128 << 10, 32
	had, size := len(s.best), s.partitions.Len()*s.limit.rank
	bytes := s.partitions.Bytes() + 16*int64(size)
	if s.seen > trialRows && s.passed > s.seen/4*3 || bytes > s.account.Allowance()/memoryShare {
		return false
	}
	s.account.Grow(bytes - s.reserved)
	s.reserved, s.best = bytes, memory.Extend(s.best, size)
	for i := had; i < size; i++ {
		s.best[i] = math.MaxInt64
	}
	return true
}

// ordinal never puts a row before one that precedes it. NULL may tie with the first or the last value.
func (s *sieve) ordinal(b *vector.Batch, row int) int64 {
	key := s.order[0]
	col := b.Cols[key.Column]
	ordinal := col.Ints[row]
	switch {
	case col.IsNull(row) && key.NullsFirst:
		return math.MinInt64
	case col.IsNull(row):
		return math.MaxInt64
	case col.Type.Kind == types.KindFloat64 || col.Type.Kind == types.KindFloat32:
		ordinal = types.FloatKey(col.Floats()[row])
	}
	if key.Descending {
		return ^ordinal
	}
	return ordinal
}
