package keyfilter

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func randomKeys(random *rand.Rand, n int, span int64) *vector.Vector {
	keys := vector.New(types.Int64)
	keys.Reset(n)
	for i := range keys.Ints {
		keys.Ints[i] = random.Int64N(span) - span/2
	}
	return keys
}

func TestBitmapKernelAgreesWithItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	build := randomKeys(random, 100, 300)
	low, high := Span(build)
	set := newBitmap(build, low, high)
	for n := range 70 {
		keys := append(randomKeys(random, n, 400).Ints, math.MinInt64, math.MaxInt64, low+1<<32, low, high, high+1)
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		got, want := make([]int32, len(keys)), make([]int32, len(keys))
		got, want = got[:set.selectRows(keys, got)], want[:set.selectPortable(keys, 0, want)]
		if !slices.Equal(got, want) {
			t.Fatalf("%d keys: got %v, want %v", len(keys), got, want)
		}
	}
}

func TestAFilterPassesEveryBuildKeyAndFewOthers(t *testing.T) {
	const built, probed = 500, 5000
	for name, column := range map[string]struct {
		t     types.Type
		value func(i int) types.Value
	}{
		"dense":   {types.Int64, func(i int) types.Value { return types.IntValue(int64(i * 7919 % probed)) }},
		"sparse":  {types.Int64, func(i int) types.Value { return types.IntValue(int64(i) << 40) }},
		"strings": {types.String, func(i int) types.Value { return types.Value{Str: strconv.Itoa(i)} }},
	} {
		all, build := vector.New(column.t), vector.New(column.t)
		for i := range probed {
			all.AppendValue(column.value(i))
		}
		build.Slice(all, 0, built)
		var slot Slot
		slot.Fill(build)
		filter, ok := slot.Filter(0, probed)
		if !ok {
			t.Fatalf("%s: no filter", name)
		}
		predicate, err := filter.New()
		if err != nil {
			t.Fatal(err)
		}
		rows, err := predicate.Select(&vector.Batch{Cols: []*vector.Vector{all}, Len: probed})
		if err != nil || len(rows) < built || len(rows) > built+probed/20 || !slices.Equal(rows[:built], vector.AllRows(built)) {
			t.Errorf("%s: %d rows pass, error %v", name, len(rows), err)
		}
	}
}

func BenchmarkBitmap(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	build, keys, rows := randomKeys(random, 10_000, 200_000), randomKeys(random, vector.BatchRows, 200_000), make([]int32, vector.BatchRows)
	low, high := Span(build)
	set := newBitmap(build, low, high)
	b.Run("dispatched", func(b *testing.B) {
		for b.Loop() {
			set.selectRows(keys.Ints, rows)
		}
	})
	b.Run("portable", func(b *testing.B) {
		for b.Loop() {
			set.selectPortable(keys.Ints, 0, rows)
		}
	})
}
