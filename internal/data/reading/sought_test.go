package reading_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// evenFile has no odd value, as a bucket might not, and none above most, which its range does not say.
type evenFile struct {
	known reading.Range
	most  int64
	asked *int
}

func (f evenFile) Range(int) reading.Range { return f.known }

func (f evenFile) Excludes(b reading.Bound) bool {
	*f.asked++
	return b.Min.Int > f.most || b.Min.Int == b.Max.Int && b.Min.Int%2 != 0
}

func soughtOf(values []types.Value) *reading.Sought {
	v := vector.New(types.Int64)
	for _, value := range values {
		v.AppendValue(value)
	}
	return reading.NewSought(v)
}

func TestSoughtValuesAreFoundBeforeAndAfterSorting(t *testing.T) {
	value := rapid.Map(rapid.Int64Range(-8, 8), func(n int64) types.Value { return types.Value{Int: n, Null: n == 3} })
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 0, 6).Draw(t, "values")
		file := evenFile{reading.Range{Min: value.Draw(t, "min"), Max: value.Draw(t, "max")}, value.Draw(t, "most").Int, new(0)}
		want := slices.ContainsFunc(values, func(v types.Value) bool {
			return !v.Null && v.Int%2 == 0 && v.Int <= file.most &&
				(file.known.Min.Null || v.Int >= file.known.Min.Int) && (file.known.Max.Null || v.Int <= file.known.Max.Int)
		})
		sought := soughtOf(values)
		for range 100 {
			if sought.MayBeIn(file, 0) != want || sought.MayBeIn(evenFile{reading.UnknownRange, -9, new(0)}, 0) {
				t.Fatalf("want %v, and false for a file that excludes all", want)
			}
		}
	})
}

func TestManyFilesAreNotEachAskedForEverySoughtValue(t *testing.T) {
	const count = 2000
	var values []types.Value
	for n := range int64(count) {
		values = append(values, types.IntValue(n))
	}
	sought, file := soughtOf(values), evenFile{reading.UnknownRange, -1, new(0)}
	for range count {
		sought.MayBeIn(file, 0)
	}
	if *file.asked > 100*count {
		t.Errorf("%d files were asked %d times about %d values", count, *file.asked, count)
	}
}
