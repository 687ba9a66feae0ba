package tenon_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	changeSeed = flag.Uint64("change-seed", 1, "the first seed of the changes to Delta tables")
	changeRuns = flag.Uint64("change-runs", 2, "how many sequences of changes to compare with delta-rs")
)

// deltaEngine carries out a change, or returns in order the rows that one of the kind "read" finds.
type deltaEngine func(*testing.T, change) []string

func deltaRS(t *testing.T) deltaEngine {
	python := os.Getenv("TENON_TEST_DELTA_PYTHON")
	if python == "" {
		t.Skip("TENON_TEST_DELTA_PYTHON does not name a Python that has deltalake")
	}
	command := exec.CommandContext(t.Context(), python, "testdata/peers/delta_changes.py")
	command.Stderr = os.Stderr
	in, err := command.StdinPipe()
	must(t, err)
	out, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // the test's context has killed it
	requests, replies := json.NewEncoder(in), json.NewDecoder(out)
	return func(t *testing.T, c change) (rows []string) {
		must(t, requests.Encode(c))
		if err := replies.Decode(&rows); err != nil {
			t.Fatalf("delta-rs: %v, in\n%s", err, c.sql())
		}
		slices.Sort(rows)
		return rows
	}
}

func tenonIn(t *testing.T, m mode) deltaEngine {
	s := m.open(t)
	return func(t *testing.T, c change) []string {
		rows, err := record{kind: "query", sql: c.sql()}.run(t.Context(), s)
		if err != nil {
			t.Fatalf("%v, in\n%s", err, c.sql())
		}
		return rows
	}
}

// Each engine changes a table of its own, and they take turns at a third. Both must find the same rows in all three.
func TestPeerEndsChangesWithTheSameRows(t *testing.T) {
	const steps = 20
	peer := deltaRS(t)
	for seed := *changeSeed; seed < *changeSeed+*changeRuns; seed++ {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			maker, folder := changeMaker{rand.New(rand.NewPCG(seed, 0))}, t.TempDir()
			engines, names := []deltaEngine{peer, tenonIn(t, oneOf(maker, modes...))}, []string{"delta-rs", "tenon", "shared"}
			changed, before := 0, []string(nil)
			for step := range steps {
				c := maker.change()
				switch step {
				case 0:
					c = change{Kind: "create", PartitionBy: [][]string{{"p"}, nil}[seed%2]}
				case 1:
					c = change{Kind: "insert", Rows: maker.rows()}
				}
				for i, engine := range append(slices.Clip(engines), engines[(step+int(seed))%2]) {
					c.Path = filepath.Join(folder, names[i])
					engine(t, c)
				}
				want := peer(t, change{Kind: "read", Path: filepath.Join(folder, names[0])})
				for _, table := range names {
					for i, engine := range engines {
						if i == 0 && step < steps-1 { // delta-rs is slow to read, and at each turn builds on what Tenon wrote
							continue
						}
						if got := engine(t, change{Kind: "read", Path: filepath.Join(folder, table)}); !slices.Equal(got, want) {
							t.Fatalf("step %d: from\n%s\n%s\n%s reads in the table %s\n%s\nand delta-rs in its own\n%s", step, strings.Join(before, "\n"), c.sql(),
								names[i], table, strings.Join(got, "\n"), strings.Join(want, "\n"))
						}
					}
				}
				if !slices.Equal(before, want) {
					changed++
				}
				before = want
			}
			if changed < steps/3 {
				t.Errorf("only %d steps changed a row", changed)
			}
		})
	}
}
