package tenon_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

var update = flag.Bool("update", false, "rewrite the rows in the corpus files that -run selects; read the difference before keeping it")

// mode is one way to run the corpus. No mode may change a result.
type mode struct {
	name     string
	rules    conf.Rules
	settings string // KEY=VALUE, under spark.sql, separated by spaces
	threads  int
	spill    bool
	hostile  session.Hostile
	// forces is what the settings must bring about.
	forces forcing
	note   func(message string)
}

const (
	sortMerge    = "autoBroadcastJoinThreshold=-1 adaptive.enabled=false"
	shuffledHash = "autoBroadcastJoinThreshold=1 shuffle.partitions=2000000000 shuffledHashJoinFactor=1 " +
		"join.preferSortMergeJoin=false adaptive.enabled=false"
	broadcast = "autoBroadcastJoinThreshold=1p"
)

var (
	tiny      = session.Hostile{BatchRows: 2}
	colliding = session.Hostile{BatchRows: 3, ConstantHash: true}
	modes     = []mode{
		{name: "default"},
		{name: "one-thread", threads: 1},
		{name: "spark-3.5", rules: conf.Spark35},
		{name: "spark-2.4", rules: conf.Spark24},
		{name: "auto", rules: conf.Auto},
		{name: "auto-tiny", rules: conf.Auto, hostile: tiny},
		{name: "auto-spill", rules: conf.Auto, spill: true},
		{name: "adaptive", settings: "autoBroadcastJoinThreshold=-1 adaptive.autoBroadcastJoinThreshold=10m", forces: lateBroadcast},
		{name: "broadcast-tiny", settings: broadcast, forces: broadcastJoin, hostile: tiny},
		{name: "broadcast-spill", settings: broadcast, forces: broadcastJoin, spill: true},
		{name: "broadcast-colliding", settings: broadcast, forces: broadcastJoin, hostile: colliding},
		{name: "shuffled-hash", settings: shuffledHash, forces: shuffledHashJoin},
		{name: "shuffled-hash-spill-colliding", settings: shuffledHash, forces: shuffledHashJoin, spill: true, hostile: colliding},
		{name: "sort-merge", settings: sortMerge, forces: sortMergeJoin},
		{name: "sort-merge-tiny", settings: sortMerge, forces: sortMergeJoin, hostile: tiny},
		{name: "sort-merge-spill-tiny", settings: sortMerge, forces: sortMergeJoin, spill: true, hostile: tiny},
	}
)

func (m mode) open(t testing.TB) *session.Session {
	options := session.Options{
		Rules: m.rules, Threads: 3, Memory: memory.NewBudget(memory.Unlimited), TempDir: t.TempDir(), Hostile: m.hostile, Note: m.note,
		Settings: []session.Setting{{Key: "spark.sql.session.timeZone", Value: "UTC"}},
	}
	if m.threads > 0 {
		options.Threads = m.threads
	}
	if m.spill {
		options.Memory = memory.NewBudget(0)
	}
	for _, setting := range strings.Fields(m.settings) {
		key, value, _ := strings.Cut(setting, "=")
		options.Settings = append(options.Settings, session.Setting{Key: "spark.sql." + key, Value: value})
	}
	s, err := session.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil || options.Memory.Used() != 0 {
			t.Errorf("closing: error %v, and %d bytes still reserved", err, options.Memory.Used())
		}
	})
	return s
}

// record is one entry of a corpus file.
type record struct {
	kind, sql string
	want      []string
	// line is the index of the record's first line, and wantLine that of the line after ----.
	line, wantLine int
}

func parseCorpus(lines []string) (records []record, err error) {
	for at := 0; at < len(lines); at++ {
		if lines[at] == "" || strings.HasPrefix(lines[at], "#") {
			continue
		}
		r := record{kind: strings.TrimSpace(lines[at]), line: at}
		for at < len(lines) && lines[at] != "" {
			at++
		}
		body := lines[r.line+1 : at]
		divider := slices.Index(body, "----")
		if !slices.Contains([]string{"statement", "query", "query ordered", "error"}, r.kind) || (divider < 0) != (r.kind == "statement") {
			return nil, fmt.Errorf("line %d: want statement, or else query, query ordered or error with a ---- line", r.line+1)
		}
		if divider >= 0 {
			body, r.want, r.wantLine = body[:divider], body[divider+1:], r.line+divider+2
		}
		r.sql = strings.Join(body, "\n")
		records = append(records, r)
	}
	return records, nil
}

// run returns the rows that the record's SQL prints.
func (r record) run(ctx context.Context, s *session.Session) (all []string, _ error) {
	for st := range s.Statements(r.sql) {
		rows, err := rowsOf(ctx, st)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return r.normal(all), nil
}

// rowsOf runs a statement, and returns the lines that spark-sql would print.
func rowsOf(ctx context.Context, st *session.Statement) ([]string, error) {
	_, rows, err := resultOf(ctx, st)
	return rows, err
}

func resultOf(ctx context.Context, st *session.Statement) (fields []types.Field, rows []string, err error) {
	var printed strings.Builder
	result, err := st.Run(ctx)
	if result != nil {
		fields = result.Fields
		var w catalog.Writer
		if w, err = sink.New(&printed, result.Fields, sink.Options{Format: sink.SparkSQL, Zone: result.Zone}); err == nil {
			err = result.WriteTo(ctx, nullChecker{w, result.Fields})
		}
	}
	return fields, slices.Collect(strings.Lines(printed.String())), err
}

// normal drops the space at the ends of rows, which editors do too, and spells a blank row, which would end the record.
func (r record) normal(lines []string) []string {
	rows := make([]string, len(lines))
	for i, line := range lines {
		if rows[i] = strings.TrimRight(line, " \t\n"); rows[i] == "" {
			rows[i] = "(empty)"
		}
	}
	if r.kind != "query ordered" {
		slices.Sort(rows)
	}
	return rows
}

// problem says how an outcome differs from the record's, or nothing.
func (r record) problem(rows []string, err error) string {
	want := strings.Join(r.want, "\n")
	switch {
	case r.kind != "error" && err != nil || errors.Is(err, exec.ErrInternal):
		return "failed: " + err.Error()
	case r.kind == "error" && (err == nil || !strings.Contains(err.Error(), want)):
		return fmt.Sprintf("want an error with %q, got %v", want, err)
	case strings.HasPrefix(r.kind, "query") && !slices.Equal(rows, r.normal(r.want)):
		return fmt.Sprintf("want\n%s\ngot\n%s", want, strings.Join(rows, "\n"))
	}
	return ""
}

func TestCorpus(t *testing.T) {
	paths, err := filepath.Glob("testdata/corpus/*.test")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no corpus: %v", err)
	}
	for _, name := range append([]string{joinsFile}, spillingFiles...) {
		if !slices.Contains(paths, filepath.Join("testdata", "corpus", name)) {
			t.Errorf("there is no %s to show that the modes take effect", name)
		}
	}
	for turn, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".test"), func(t *testing.T) {
			t.Parallel()
			if *update {
				rewriteCorpus(t, path)
			}
			_, records := readCorpus(t, path)
			for i, m := range modesFor(filepath.Base(path), turn) {
				passed := t.Run(m.name, func(t *testing.T) {
					w := &witness{mode: m}
					s := w.open(t)
					for _, r := range records {
						rows, err := r.run(t.Context(), s)
						if problem := cmp.Or(r.problem(rows, err), w.problem(r)); problem != "" {
							t.Errorf("%s:%d\n%s\n%s", path, r.line+1, r.sql, problem)
						}
					}
					w.checkFile(t, filepath.Base(path))
				})
				if i == 0 && !passed {
					return // the other modes would only repeat it
				}
			}
		})
	}
}

// modesFor lists all the modes. In a short run the files take them in turns, but for those that show the modes at work.
func modesFor(file string, turn int) []mode {
	const turns = 4
	if !testing.Short() || file == joinsFile || slices.Contains(spillingFiles, file) {
		return modes
	}
	taken := modes[:1:1]
	for i := 1 + turn%turns; i < len(modes); i += turns {
		taken = append(taken, modes[i])
	}
	return taken
}

func readCorpus(t *testing.T, path string) (lines []string, records []record) {
	text, err := os.ReadFile(path)
	if err == nil {
		lines = strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
		records, err = parseCorpus(lines)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if len(records) == 0 {
		t.Fatalf("%s holds no record", path)
	}
	return lines, records
}

func rewriteCorpus(t *testing.T, path string) {
	lines, records := readCorpus(t, path)
	s, moved := modes[0].open(t), 0
	for _, r := range records {
		if rows, err := r.run(t.Context(), s); err == nil && strings.HasPrefix(r.kind, "query") && r.problem(rows, nil) != "" {
			lines = slices.Replace(lines, r.wantLine+moved, r.wantLine+moved+len(r.want), rows...)
			moved += len(rows) - len(r.want)
		}
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
}
