package parquet_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	arrowparquet "github.com/apache/arrow-go/v18/parquet"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

var seeds = flag.Uint64("seeds", 120, "how many random files to write and read")

func store(t testing.TB, data []byte) source.Spec {
	path := filepath.Join(t.TempDir(), "sample.parquet")
	must(t, os.WriteFile(path, data, 0o666))
	return source.Spec{Path: path, Store: &storage.Store{}}
}

// rowTest is a predicate that looks at one row at a time.
type rowTest func(row []types.Value) (bool, error)

func (passes rowTest) Select(b *vector.Batch) (rows []int32, _ error) {
	values := make([]types.Value, len(b.Cols))
	for row := range b.Len {
		for i, col := range b.Cols {
			values[i] = col.Value(row)
		}
		if ok, err := passes(values); err != nil {
			return nil, err
		} else if ok {
			rows = append(rows, int32(row))
		}
	}
	return rows, nil
}

func filterOn(test rowTest, columns ...int) reading.Filter {
	return reading.Filter{Columns: columns, New: func() (reading.Predicate, error) { return test, nil }}
}

func (s sample) between(column int, low, high types.Value) reading.Filter {
	bound := reading.Bound{Column: column, Min: low, Max: high}
	filter := filterOn(func(row []types.Value) (bool, error) {
		return !row[0].Null && !bound.Excludes(s.fields[column].Type, row[0], row[0]), nil
	}, column)
	filter.Bounds, filter.Exact = []reading.Bound{bound}, true
	return filter
}

func (s sample) randomFilter(random *rand.Rand) reading.Filter {
	column, other := random.IntN(len(s.fields)), random.IntN(len(s.fields))
	col := s.rows.Cols[column]
	if len(col.Type.Fields) == 0 && random.IntN(2) == 0 {
		ends := []types.Value{col.Value(random.IntN(col.Len)), col.Value(random.IntN(col.Len))}
		slices.SortFunc(ends, col.Type.Compare)
		return s.between(column, pick(random, ends[0], types.NullValue), pick(random, ends[1], types.NullValue))
	}
	share, nullPasses := pick[uint64](random, 1, 8, 8, 15), random.IntN(2) == 0
	return filterOn(func(row []types.Value) (bool, error) {
		var hash uint64
		for _, value := range row {
			hash += uint64(value.Int) + uint64(len(value.Str)+len(value.Items))
			if value.Float > -1e9 && value.Float < 1e9 {
				hash += uint64(int64(value.Float))
			}
		}
		return row[0].Null && nullPasses || !row[0].Null && hash*0x9e3779b97f4a7c15>>60 < share, nil
	}, slices.Compact([]int{column, pick(random, column, column, other)})...)
}

// check compares a scan with the same request applied to the rows in memory.
func (s sample) check(t *testing.T, spec source.Spec, request reading.Request) {
	t.Helper()
	got, err := sourcetest.Scan(t.Context(), spec, request)
	must(t, err)
	sieve, err := reading.NewSieve(s.fields, request)
	must(t, err)
	var needed, output vector.Batch
	needed.Pick(s.rows, request.Needed())
	output.Pick(s.rows, request.Columns)
	want := vector.NewBatch(output.Types())
	must(t, sieve.Pass(&needed, func(b *vector.Batch) error { want.Append(b); return nil }))
	if got.Rows.Len != want.Len {
		t.Fatalf("got %d rows, want %d, of %v", got.Rows.Len, want.Len, s.fields)
	}
	for i, col := range want.Cols {
		if !got.Rows.Cols[i].Type.SameShape(col.Type) {
			t.Fatalf("got a column of %s, want %s", got.Rows.Cols[i].Type, col.Type)
		}
		for row := range want.Len {
			if value := got.Rows.Cols[i].Value(row); col.Type.Compare(value, col.Value(row)) != 0 {
				t.Fatalf("row %d of %s: got %v, want %v", row, col.Type, value, col.Value(row))
			}
		}
	}
}

func TestWhatOtherLibrariesWriteIsReadBack(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			columns, rows := make([]types.Type, 4), pick(random, 1, 70, 900, 900, 5000)
			for i := range columns {
				columns[i] = [...]types.Type{pick(random, physicalTypes...), randomType(random, 0), randomType(random, 3)}[seed%3]
			}
			if seed%40 == 1 && !testing.Short() {
				rows = 70_000 // enough for a row group to be cut among the workers
			}
			s := randomSample(random, columns, rows)
			var spec source.Spec
			if seed%3 == 0 {
				spec = store(t, s.writeWithParquetGo(t, random))
			} else {
				spec = store(t, s.writeWithArrow(t, s.randomArrowOptions(random)...))
			}
			s.check(t, spec, reading.Request{Columns: []int{0, 1, 2, 3}, BatchRows: vector.BatchRows})
			for filters := range 4 {
				request := reading.Request{Columns: random.Perm(4)[:random.IntN(5)], BatchRows: pick(random, 7, 300, vector.BatchRows)}
				for range max(1, filters) {
					request.Filters = append(request.Filters, s.randomFilter(random))
				}
				s.check(t, spec, request)
			}
		})
	}
}

// ascending has the numbers from 0 in two columns.
func ascending(rows int) sample {
	s := sample{fields: []types.Field{{Name: "k", Type: types.Int64}, {Name: "v", Type: types.Int64}}}
	s.rows = vector.NewBatch(types.Of(s.fields))
	s.rows.Reset(rows)
	for i := range rows {
		s.rows.Cols[0].Ints[i], s.rows.Cols[1].Ints[i] = int64(i), int64(i)
	}
	return s
}

// counted adds to a filter a count of the rows that it is shown.
func counted(filter reading.Filter) (reading.Filter, *atomic.Int64) {
	seen := new(atomic.Int64)
	test, _ := filter.New()
	filter.New = filterOn(func(row []types.Value) (bool, error) { seen.Add(1); return test.(rowTest)(row) }).New
	return filter, seen
}

func TestFiltersSeeFewRows(t *testing.T) {
	const rows = 20_000
	sorted, few := ascending(rows), ascending(rows)
	for i := range rows {
		few.rows.Cols[0].Ints[i] %= 10
	}
	narrow := sorted.between(0, types.IntValue(9100), types.IntValue(9110))
	optional := filterOn(func([]types.Value) (bool, error) { return true, nil }, 0)
	optional.Optional = true
	plain, smallPages := arrowparquet.WithDictionaryDefault(false), arrowparquet.WithDataPageSize(4000)
	for name, c := range map[string]struct {
		sample
		options []arrowparquet.WriterProperty
		filter  reading.Filter
		most    int64
	}{
		"row groups":            {sorted, []arrowparquet.WriterProperty{plain, arrowparquet.WithMaxRowGroupLength(1000)}, narrow, 1000},
		"page headers":          {sorted, []arrowparquet.WriterProperty{plain, smallPages}, narrow, 1024},
		"page index":            {sorted, []arrowparquet.WriterProperty{plain, smallPages, arrowparquet.WithPageIndexEnabled(true)}, narrow, 1024},
		"a dictionary and NULL": {few, nil, few.between(0, types.IntValue(3), types.IntValue(4)), 11},
		"no NULLs":              {sorted, []arrowparquet.WriterProperty{plain}, sorted.between(0, types.NullValue, types.NullValue), 0},
		"a useless filter":      {sorted, []arrowparquet.WriterProperty{plain}, optional, rows / 2},
	} {
		t.Run(name, func(t *testing.T) {
			spec := store(t, c.writeWithArrow(t, c.options...))
			request := reading.Request{Columns: []int{1}, Filters: []reading.Filter{c.filter}, BatchRows: 256}
			c.check(t, spec, request)
			var seen *atomic.Int64
			request.Filters[0], seen = counted(c.filter)
			_, err := sourcetest.Scan(t.Context(), spec, request)
			if must(t, err); seen.Load() > c.most {
				t.Errorf("the filter saw %d rows, want at most %d", seen.Load(), c.most)
			}
		})
	}
}

// Filters are reordered and run on dictionaries, which must not raise an error that an earlier filter guards against.
func TestAFilterFailsOnlyOnRowsThatReachIt(t *testing.T) {
	s, errBadRow := ascending(20_000), errors.New("a bad row")
	isBad := func(row []types.Value) bool { return row[0].Int%1000 == 999 }
	guard := filterOn(func(row []types.Value) (bool, error) { return !isBad(row), nil }, 0)
	guarded := filterOn(func(row []types.Value) (bool, error) {
		if isBad(row) {
			return false, errBadRow
		}
		return row[0].Int%50 == 0, nil
	}, 1)
	for _, dictionary := range []bool{false, true} {
		spec := store(t, s.writeWithArrow(t, arrowparquet.WithDictionaryDefault(dictionary)))
		s.check(t, spec, reading.Request{Columns: []int{0}, Filters: []reading.Filter{guard, guarded}, BatchRows: 100})
		_, err := sourcetest.Scan(t.Context(), spec, reading.Request{Filters: []reading.Filter{guarded, guard}, BatchRows: 100})
		if !errors.Is(err, errBadRow) {
			t.Errorf("without the guard: got error %v", err)
		}
	}
}
