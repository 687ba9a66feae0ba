package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// everyLoop runs each loop on values made from a seed, and returns all that they wrote.
func everyLoop(seed uint64) map[string][]uint64 {
	random := rand.New(rand.NewPCG(seed, 1))
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -1, 0, math.MaxInt64}
	number := func() int64 {
		if seed%2 == 0 && random.IntN(8) == 0 {
			return edges[random.IntN(len(edges))]
		}
		return random.Int64N(600) - 200
	}
	n, set := random.IntN(300), make([]uint64, 1+random.IntN(8))
	for i := range set {
		set[i] = random.Uint64()
	}
	a, b, codes, flags := make([]int64, n), make([]int64, n), make([]int32, n), make([]bool, n)
	for i := range n {
		a[i], b[i], codes[i], flags[i] = number(), number(), random.Int32N(int32(64*len(set))), random.IntN(2) == 0
	}
	x, y := number(), number()
	results := map[string][]uint64{}
	words := func(name string) []uint64 {
		results[name] = make([]uint64, (n+63)/64)
		return results[name]
	}
	Within(words("within"), a, min(x, y), max(x, y))
	Less(words("less"), a, b)
	Equal(words("equal"), a, b)
	Pack(words("pack"), flags)
	Lookup(words("lookup"), codes, set)
	positions := make([]int32, 64*len(set))
	for _, position := range positions[:Positions(positions, set)] {
		results["positions"] = append(results["positions"], uint64(position))
	}
	numbers := make([]int64, n)
	keep := func(spreadA, spreadB uint64) []uint64 {
		kept := []uint64{spreadA, spreadB}
		for _, number := range numbers {
			kept = append(kept, uint64(number))
		}
		return kept
	}
	results["linear"] = keep(Linear(numbers, a, b, x, y))
	results["product"] = keep(Product(numbers, a, b))
	return results
}

func TestAssemblyAgreesWithGo(t *testing.T) {
	if !hasAVX2 {
		t.Skip("this processor runs only the Go loops")
	}
	for seed := range uint64(500) {
		hasAVX2 = false
		want := everyLoop(seed)
		hasAVX2 = true
		for name, got := range everyLoop(seed) {
			if !slices.Equal(got, want[name]) {
				t.Fatalf("%s, seed %d:\n got %x\nwant %x", name, seed, got, want[name])
			}
		}
	}
}

func TestMayContainMissesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	letters := make([]byte, 1<<16)
	for i := range letters {
		letters[i] = 'a' + byte(random.IntN(12))
	}
	cut := func(n int) string {
		at := random.IntN(len(letters) - n)
		return string(letters[at : at+n])
	}
	needless, tried := 0, 0
	for range 200 {
		part, strs := cut(1+random.IntN(5)), make([]string, 64*3+5)
		for i := range strs {
			strs[i] = cut(random.IntN(150)) + part[:random.IntN(len(part)+1)] + cut(random.IntN(3))
		}
		strs[0] = ""
		passed := make([]uint64, 4)
		MayContain(passed, strs, part)
		for i, s := range strs {
			may, does := passed[i/64]>>(i%64)&1 == 1, strings.Contains(s, part)
			if does && !may {
				t.Fatalf("%q is in %q", part, s)
			}
			needless, tried = needless+int(Bit(may && !does)), tried+1
		}
	}
	if hasAVX2 && needless > tried/10 {
		t.Errorf("%d of %d strings passed needlessly", needless, tried)
	}
}
