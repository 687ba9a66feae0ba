package join

import (
	"context"
	"errors"
	"flag"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/exec/spill/faultfs"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// TestMain fixes the seed and the number of cases. The -rapid.seed and -rapid.checks flags override them.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "20"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

func newQuery(workers, batchRows int, limit int64) *exec.Query {
	settings := conf.Default()
	settings.Adaptive = false
	return &exec.Query{
		Context: context.Background(), Settings: &settings, Workers: workers, BatchRows: batchRows,
		Memory: memory.NewBudget(limit), Spill: spill.NewDir("", &faultfs.FS{}),
	}
}

func drawQuery(t *rapid.T) *exec.Query {
	q := newQuery(rapid.IntRange(1, 3).Draw(t, "workers"), rapid.SampledFrom([]int{2, 7, vector.BatchRows}).Draw(t, "batch rows"),
		rapid.SampledFrom([]int64{memory.Unlimited, memory.Unlimited, 6000, 0}).Draw(t, "memory"))
	q.ConstantHash = rapid.IntRange(0, 4).Draw(t, "constant hash") == 4
	q.Settings.Adaptive = rapid.IntRange(0, 2).Draw(t, "adaptive") == 2
	q.Settings.BroadcastThreshold = 1500
	return q
}

// source spreads rows over all the workers, in batches that it then overwrites as a scan would.
type source struct {
	columns []types.Type
	rows    []row
}

func (s source) Run(q *exec.Query, out exec.Sink) error {
	chunks := slices.Collect(slices.Chunk(s.rows, q.BatchRows))
	return q.Parallel(func(worker int) error {
		b := vector.NewBatch(s.columns)
		for i := worker; i < len(chunks); i += q.Workers {
			b.Reset(0)
			for _, r := range chunks[i] {
				for c, col := range b.Cols {
					value := r[c]
					value.Str = col.Keep(value.Str)
					col.AppendValue(value)
				}
			}
			b.Len = len(chunks[i])
			if err := out.Push(worker, b); err != nil {
				return err
			}
		}
		return nil
	})
}

func newSide(first, second types.Type, rows []row) Side {
	var columns []*logical.Column
	for _, t := range []types.Type{types.Int64, first, second, types.Int64, types.Int64} {
		columns = append(columns, logical.NewColumn("c", t))
	}
	return Side{Input: source{logical.TypesOf(columns), rows}, Columns: columns}
}

func newJoin(strategy joinselect.Strategy, joinType joinselect.JoinType, build joinselect.Side, left, right Side) *Join {
	j := &Join{Type: joinType, Left: left, Right: right, Build: build, Exists: logical.NewColumn("exists", types.Bool), Metrics: &exec.Metrics{}}
	j.Decision.Strategy = strategy
	j.Facts = joinselect.Facts{Type: joinType, HasKeys: true, Left: joinselect.Input{Bytes: big.NewInt(1 << 40)}, Right: joinselect.Input{Bytes: big.NewInt(1 << 40)}}
	j.Output = (&logical.Join{Type: joinType, Exists: j.Exists, Left: &logical.Values{Columns: left.Columns}, Right: &logical.Values{Columns: right.Columns}}).Output()
	return j
}

// addKey adds the same column of both sides as a key, and returns the equality.
func (j *Join) addKey(at int, nullSafe bool) condition {
	j.Left.Keys, j.Right.Keys, j.NullSafe = append(j.Left.Keys, at), append(j.Right.Keys, at), append(j.NullSafe, nullSafe)
	operator := logical.Equal
	if nullSafe {
		operator = logical.NullSafe
	}
	return conditions{j.Left.Columns, j.Right.Columns}.compare(at, operator, at)
}

func collect(q *exec.Query, j *Join) ([]row, error) {
	var mutex sync.Mutex
	var rows []row
	err := j.Run(q, exec.SinkFunc(func(_ int, b *vector.Batch) error {
		if b.Len < 1 || b.Len > q.BatchRows {
			return errors.New("a batch is empty or too long")
		}
		mutex.Lock()
		defer mutex.Unlock()
		for i := range b.Len {
			var r row
			for _, col := range b.Cols {
				r = append(r, col.Value(i))
			}
			rows = append(rows, r)
		}
		return nil
	}))
	if q.Memory.Used() != 0 {
		err = errors.Join(err, errors.New("memory was not given back"))
	}
	return rows, err
}

func agrees(q *exec.Query, j *Join, on condition) error {
	got, err := collect(q, j)
	want, ok := nestedLoop(j.Type, j.Left.Input.(source).rows, j.Right.Input.(source).rows, on)
	switch {
	case !ok && errors.Is(err, ErrTooManyRows):
		return nil
	case !ok:
		return errors.Join(errors.New("a second match must be an error"), err)
	case err != nil:
		return err
	}
	return sameRows(got, want)
}

func drawSides(t *rapid.T) (left, right Side) {
	first, second := rapid.SampledFrom(domains).Draw(t, "key type"), rapid.SampledFrom(domains[:4]).Draw(t, "second key type")
	return newSide(first.Type, second.Type, drawRows(t, "left", first, second)), newSide(first.Type, second.Type, drawRows(t, "right", first, second))
}

func TestEveryStrategyTypeAndBuildSideAgreesWithANestedLoop(t *testing.T) {
	for strategy := joinselect.BroadcastHashJoin; strategy <= joinselect.CartesianProduct; strategy++ {
		for joinType := joinselect.Inner; joinType <= joinselect.ExistenceJoin; joinType++ {
			for _, build := range []joinselect.Side{joinselect.Left, joinselect.Right} {
				if joinType == joinselect.LeftSingle && build == joinselect.Left {
					continue
				}
				t.Run(strategy.String()+"/"+joinType.String()+"/"+build.String(), rapid.MakeCheck(func(t *rapid.T) {
					// One seed serves all the combinations, so each skips to cases of its own.
					for range int(strategy)*18 + int(joinType)*2 + int(build) {
						rapid.Bool().Draw(t, "skipped")
					}
					left, right := drawSides(t)
					j := newJoin(strategy, joinType, build, left, right)
					on := rapid.SampledFrom(conditions{left.Columns, right.Columns}.residuals()).Draw(t, "residual")
					j.Residual = on.expr
					if strategy <= joinselect.SortMergeJoin {
						for at := range rapid.IntRange(1, 2).Draw(t, "keys") {
							on = both(j.addKey(keyAt+at, rapid.Bool().Draw(t, "null-safe")), on)
						}
					}
					if err := agrees(drawQuery(t), j, on); err != nil {
						t.Fatal(err)
					}
				}))
			}
		}
	}
}

func TestNullAwareAntiJoinAgreesWithNotIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		left, right := drawSides(t)
		j := newJoin(joinselect.BroadcastHashJoin, joinselect.LeftAnti, joinselect.Right, left, right)
		j.Decision.NullAware = true
		j.addKey(keyAt, false)
		if err := agrees(drawQuery(t), j, conditions{left.Columns, right.Columns}.notInTerm(keyAt)); err != nil {
			t.Fatal(err)
		}
	})
}

// numbered returns a side of n rows with the given keys.
func numbered(n int, key func(i int) int64) Side {
	rows := make([]row, n)
	for i := range rows {
		rows[i] = ints(int64(i), key(i), 0, int64(i), int64(i))
	}
	return newSide(types.Int64, types.Int64, rows)
}

// The inputs here are long enough for radix passes, several tasks and runs, and a second level of partitions.
func TestLargeInputs(t *testing.T) {
	const rows = 70_000
	shuffled := rand.New(rand.NewPCG(1, 2)).Perm(rows)
	for name, spread := range map[string]int64{"dense": 1, "sparse": 1 << 12, "hashed": 1 << 44} {
		left := numbered(rows, func(i int) int64 { return int64(shuffled[i]/2) * spread })
		right := numbered(rows, func(i int) int64 { return int64(shuffled[rows-1-i]) * spread })
		for strategy := joinselect.BroadcastHashJoin; strategy <= joinselect.SortMergeJoin; strategy++ {
			build, limit := joinselect.Left+joinselect.Side(strategy%2), int64(memory.Unlimited)
			if name == "sparse" {
				limit = 200 << 10
			}
			j := newJoin(strategy, joinselect.Inner, build, left, right)
			j.addKey(keyAt, false)
			j.Output = []*logical.Column{left.Columns[idAt], right.Columns[idAt]}
			got, err := collect(newQuery(2, 256, limit), j)
			wrong := slices.ContainsFunc(got, func(r row) bool { return shuffled[r[0].Int]/2 != shuffled[rows-1-r[1].Int] })
			slices.SortFunc(got, func(a, b row) int { return int(a[0].Int - b[0].Int) })
			distinct := len(slices.CompactFunc(slices.Clone(got), func(a, b row) bool { return a[0].Int == b[0].Int }))
			if err != nil || wrong || len(got) != rows || distinct != rows {
				t.Errorf("%s, %s: %d rows, %d distinct, a wrong pair: %t, error: %v", name, strategy, len(got), distinct, wrong, err)
			}
		}
	}
}

func TestChangesOfCourseAreTakenAndReported(t *testing.T) {
	same, distinct := func(int) int64 { return 7 }, func(i int) int64 { return int64(i) }
	for _, c := range []struct {
		note        string
		strategy    joinselect.Strategy
		left, right Side
		limit       int64
	}{
		{"SortMergeJoin became BroadcastHashJoin, building its right side", joinselect.SortMergeJoin, numbered(300, distinct), numbered(9, distinct), memory.Unlimited},
		{"SortMergeJoin became BroadcastHashJoin, building its left side", joinselect.SortMergeJoin, numbered(9, distinct), numbered(300, distinct), memory.Unlimited},
		{"the right side is empty", joinselect.SortMergeJoin, numbered(9, distinct), numbered(0, distinct), memory.Unlimited},
		{"carried on as a partitioned hash join", joinselect.BroadcastHashJoin, numbered(300, distinct), numbered(300, distinct), 10_000},
		{"one key's rows outgrew", joinselect.ShuffledHashJoin, numbered(9, same), numbered(900, same), 10_000},
		{"shared among the workers", joinselect.BroadcastHashJoin, numbered(9, same), numbered(900, same), memory.Unlimited},
	} {
		q := newQuery(2, 8, c.limit)
		q.Settings.Adaptive, q.Settings.BroadcastThreshold = true, 1000
		j := newJoin(c.strategy, joinselect.Inner, joinselect.Right, c.left, c.right)
		if err := agrees(q, j, j.addKey(keyAt, false)); err != nil {
			t.Errorf("%s: %v", c.note, err)
		}
		if notes := strings.Join(j.Metrics.Notes(), "; "); !strings.Contains(notes, c.note) {
			t.Errorf("notes are %q, want %q", notes, c.note)
		}
	}
}

func TestCancellationStopsAProductInTheMiddleOfABatch(t *testing.T) {
	side := func() Side { return numbered(500, func(int) int64 { return 0 }) }
	q := newQuery(1, 500, memory.Unlimited)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	q.Context = ctx
	batches := 0
	err := newJoin(joinselect.CartesianProduct, joinselect.Cross, joinselect.Right, side(), side()).Run(q, exec.SinkFunc(func(int, *vector.Batch) error {
		batches++
		cancel()
		return nil
	}))
	if !errors.Is(err, context.Canceled) || batches != 1 {
		t.Errorf("got %v after %d batches", err, batches)
	}
}
