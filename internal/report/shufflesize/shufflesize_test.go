package shufflesize_test

import (
	"encoding/json"
	"errors"
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/shufflesize"
	"github.com/tenon-sql/tenon/internal/session"
)

var recordings = flag.String("shuffles", "testdata/shuffles.jsonl", "shuffles with the figures that Spark gave")

// shuffle is a query, and what Spark 4.1.2 said of repartitioning its rows: the stage's run-time statistics,
// and the entries of its bytesByPartitionId that are not 0.
type shuffle struct {
	SQL         string
	Keys        []string
	Partitions  int64
	Settings    map[string]string
	Rows, Bytes int64
	Sizes       map[int]int64
}

func (c shuffle) measure(t testing.TB) (output *adaptive.Output, err error) {
	s, err := session.New(session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	err = s.EachQuery(t.Context(), c.SQL, func(st *session.Statement) error {
		plan, err := st.Plan(t.Context())
		if err != nil {
			return err
		}
		stage, settings := adaptive.Stage{Rows: plan.Optimized.Root, Partitions: c.Partitions}, *st.Settings()
		for key, value := range c.Settings {
			if known, err := settings.Set(key, value); !known || err != nil {
				t.Fatal(key, known, err)
			}
		}
		for _, column := range stage.Rows.Output() {
			if slices.Contains(c.Keys, column.Name) {
				stage.Keys = append(stage.Keys, column)
			}
		}
		output, err = shufflesize.Measurer(&settings, func(root logical.Node, emit func(*vector.Batch) error) error {
			return st.RunBound(t.Context(), &logical.Query{Root: root}, emit)
		})(stage)
		return err
	})
	return output, errors.Join(err, s.Close())
}

func TestAgreesWithSpark(t *testing.T) {
	text, err := os.ReadFile(*recordings)
	if err != nil || len(text) == 0 {
		t.Fatal("no cases:", err)
	}
	for line := range strings.Lines(string(text)) {
		var want shuffle
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		got, err := want.measure(t)
		if err != nil {
			t.Fatal(want.SQL, err)
		}
		if got.Rows != want.Rows || got.Bytes != want.Bytes || len(got.Partitions) != int(want.Partitions) {
			t.Errorf("%s\nhas %d rows of %d bytes in %d partitions, not %d of %d", want.SQL, got.Rows, got.Bytes, len(got.Partitions), want.Rows, want.Bytes)
		}
		var worst, total, sparksTotal float64
		for i, size := range got.Partitions {
			if size != want.Sizes[i] {
				worst = max(worst, math.Abs(math.Log(float64(size)/float64(want.Sizes[i]))))
			}
			total, sparksTotal = total+float64(size), sparksTotal+float64(want.Sizes[i])
		}
		t.Logf("%+5.1f%% in all, %4.1f%% at worst: %v %.80s", 100*(total/sparksTotal-1), 100*math.Expm1(worst), want.Settings, want.SQL)
		// Sizes are reported in steps of a tenth, so the least error may move one by a step.
		if worst > math.Log(1.11) {
			t.Errorf("%s\nhas a partition that is out by %.0f%%", want.SQL, 100*math.Expm1(worst))
		}
	}
}

func TestRowsWithoutKeysAreDealtOut(t *testing.T) {
	got, err := shuffle{SQL: "SELECT 1 FROM range(5)", Partitions: 7}.measure(t)
	if err != nil || slices.Index(got.Partitions, 0) != 5 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestHotKeyAmongManyPartitionsHasItsOwnRatio(t *testing.T) {
	const query = "SELECT if(id < 20000, id, 0) k, if(id < 20000, md5(string(id)), repeat('x', 32)) s FROM range(60000)"
	got, err := shuffle{SQL: query, Keys: []string{"k"}, Partitions: 2000}.measure(t)
	if err != nil {
		t.Fatal(err)
	}
	// The hot key's 2.4 MB are all one row.
	if largest := slices.Max(got.Partitions); largest < 10_000 || largest > 50_000 {
		t.Errorf("the largest partition has %d bytes", largest)
	}
}

func TestTooManyPartitions(t *testing.T) {
	if _, err := (shuffle{SQL: "SELECT 1", Partitions: math.MaxInt32}).measure(t); !errors.Is(err, shufflesize.ErrTooManyPartitions) {
		t.Errorf("got %v", err)
	}
}
