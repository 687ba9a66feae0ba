package tenon_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/tenon-sql/tenon"
)

// allocatedBy returns the bytes that work allocates.
func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// smallMemory allows a value of 4 MiB.
const smallMemory = 16 << 20

func TestHugeValuesAreRefusedBeforeTheyAreMade(t *testing.T) {
	defer regexp2.StopTimeoutClock()
	engine := open(t, tenon.Options{Memory: smallMemory, Threads: 1})
	const text, list = "[EXCEED_LIMIT_LENGTH]", "[COLLECTION_SIZE_LIMIT_EXCEEDED]"
	for call, class := range map[string]string{
		"repeat(s, 50000)":                                              text,
		"lpad(s, 2000000000)":                                           text,
		"replace(s, 'a', s)":                                            text,
		"regexp_replace(s, '.', s)":                                     text,
		"regexp_replace(s, '.+', repeat('$0', 50000))":                  text,
		"array_join(array_repeat(left(s, 1), 50000), s)":                text,
		"concat_ws(s, array_repeat(left(s, 1), 50000))":                 text,
		"format_string(repeat('%1$s', 50000), s)":                       text,
		"aggregate(sequence(1, 40), s, (a, x) -> concat(a, a))":         text,
		"aggregate(sequence(1, 40), s, (a, x) -> hex(a))":               text,
		"aggregate(sequence(1, 40), s, (a, x) -> overlay(a, a, 1, 0))":  text,
		"aggregate(sequence(1, 40), v, (a, x) -> concat(a, a))":         list,
		"aggregate(sequence(1, 40), v, (a, x) -> flatten(array(a, a)))": list,
		"array_repeat(s, 50000)":                                        list,
		"flatten(array_repeat(v, 50000))":                               list,
		"transform(v, x -> v)":                                          list,
		"transform(v, x -> s)":                                          list,
		"array_insert(v, 2000000000, 1)":                                list,
		"sequence(id, 2000000000)":                                      list,
	} {
		var err error
		bytes := allocatedBy(func() {
			_, err = collect(t.Context(), engine, "SELECT hash("+call+") FROM (SELECT id, repeat('a', 50000 + int(id)) AS s, sequence(id, 50000) AS v FROM range(1))")
		})
		if err == nil || !strings.Contains(err.Error(), class) || bytes > 8*smallMemory {
			t.Errorf("%s: want %s, got %v after %d MiB", call, class, err, bytes>>20)
		}
	}
}

func TestLongResultsAreMadeAFewRowsAtATime(t *testing.T) {
	engine := open(t, tenon.Options{Memory: smallMemory, Threads: 1})
	for query, want := range map[string]string{
		"SELECT sum(length(upper(repeat('x', 100000 + int(id))))) FROM range(200)":                           "20019900",
		"SELECT count(*), sum(id) FROM range(200) WHERE length(repeat('x', 100000 + int(id))) % 50 = 0":      "4|300",
		"SELECT count_if(array_contains(sequence(1, 400000), id * 100)) FROM range(5000)":                    "4000",
		"SELECT sum(size(array_repeat(id, 20000))) FROM range(100)":                                          "2000000",
		"SELECT array_max(transform(sequence(1, 200), x -> length(repeat('x', 100000 + x))))":                "100200",
		"SELECT sum(size(filter(sequence(id, 100), x -> size(array_repeat(x, 500)) > 0))) FROM range(1, 51)": "3775",
	} {
		if got, err := collect(t.Context(), engine, query); err != nil || got != want {
			t.Errorf("%s: want %s, got %s and %v", query, want, got, err)
		}
	}
}

func TestSeededValuesDoNotDependOnHowABatchIsSplit(t *testing.T) {
	engine := open(t, tenon.Options{Memory: smallMemory, Threads: 1})
	sum := func(length string) string {
		got, err := collect(t.Context(), engine, "SELECT sum(hash(r)), count(s) FROM (SELECT rand(7) AS r, repeat('x', "+length+" + int(id)) AS s FROM range(100))")
		must(t, err)
		return got
	}
	if whole, split := sum("1"), sum("100000"); whole != split {
		t.Errorf("got %s whole and %s in parts", whole, split)
	}
}

func TestLongListsStayOutOfThePlan(t *testing.T) {
	engine := open(t, tenon.Options{Threads: 1})
	var got string
	var err error
	bytes := allocatedBy(func() {
		got, err = collect(t.Context(), engine, "SELECT count(*) FROM (SELECT explode(v) FROM (SELECT sequence(1, n) AS v FROM VALUES (500000) t(n)))")
	})
	if err != nil || got != "500000" || bytes > 64<<20 {
		t.Errorf("got %s and %v after %d MiB", got, err, bytes>>20)
	}
}

func TestListsAreNotCopiedForEachElement(t *testing.T) {
	engine := open(t, tenon.Options{Threads: 1})
	for call, want := range map[string]string{
		"filter(v, x -> x > v[0])":                   "4999",
		"filter(v, (x, i) -> x = v[i])":              "5000",
		"filter(v, x -> array_contains(v, x * 2))":   "2500",
		"filter(v, x -> x * 2 > array_max(v))":       "2500",
		"filter(v, (x, i) -> x = array(v, v)[1][i])": "5000",
		"map_filter(m, (k, x) -> m[k * 2] > x)":      "2500",
		"map_zip_with(m, m, (k, a, b) -> a + b)":     "5000",
	} {
		var got string
		var err error
		bytes := allocatedBy(func() {
			got, err = collect(t.Context(), engine, "SELECT size("+call+") FROM (SELECT v, map_from_arrays(v, v) AS m FROM (SELECT sequence(id + 1, 5000) AS v FROM range(1)))")
		})
		// A copy for each element would take 200 MB.
		if err != nil || got != want || bytes > 8<<20 {
			t.Errorf("%s: want %s, got %s and %v after %d MiB", call, want, got, err, bytes>>20)
		}
	}
}

// Each call would run for hours.
func TestCancellingEndsALongCall(t *testing.T) {
	defer regexp2.StopTimeoutClock()
	engine := open(t, tenon.Options{Threads: 1})
	for _, call := range []string{
		"levenshtein(repeat('a', 3000000), repeat('b', 3000000))",
		"levenshtein(repeat('a', 3000000 + int(id)), repeat('b', 3000000))",
		"repeat('a', 9000000 + int(id)) LIKE concat('%', repeat('a_', 100000), 'b%')",
		"repeat('a', 100000 + int(id)) RLIKE '(.*a)(.*a)(.*a)\\\\1[bc]'",
		"exists(sequence(id, 500000), x -> exists(sequence(id, 500000), y -> x + y < 0))",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := collect(ctx, engine, "SELECT "+call+" FROM range(1)"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", call, err)
		}
		cancel()
	}
}
