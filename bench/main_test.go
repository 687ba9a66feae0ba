package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testBinary is the tenon command.
var testBinary string

func TestMain(m *testing.M) {
	if os.Getenv(duckDBVariable) != "" {
		main()
		return
	}
	folder, err := os.MkdirTemp("", "tenon-bench-")
	if err == nil {
		defer func() { _ = os.RemoveAll(folder) }()
		testBinary, err = buildTenon(repository, folder)
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestSuitesAgreeWithDuckDB(t *testing.T) {
	b := bench{binary: testBinary, dataRoot: t.TempDir(), workFolder: t.TempDir(), runs: 1}
	small := map[string]dataset{"joins": tpch(0.01), "tpch": tpch(0.01), "tpcds": tpcds(0.01), "csv": tpchCSV(0.01), "range": ranges(1000)}
	for queries, data := range small {
		r, err := b.measure(suite{name: queries, data: data, queries: queries, setups: []setup{autoRules, sparkRules, sortMerge}})
		if err != nil || len(r.Queries) == 0 || len(r.tenons()[2].Seconds) != len(r.Queries) {
			t.Errorf("%s: %+v, %v", queries, r, err)
		}
	}
}

func TestTablesAgreeWithDuckDB(t *testing.T) {
	b := bench{binary: testBinary, dataRoot: t.TempDir(), workFolder: t.TempDir(), runs: 1}
	for name, staged := range map[string]stager{"write": partitionedWrites, "partition": onePartition(100)} {
		r, err := b.measure(suite{name: name, data: tpch(0.001), staged: staged, setups: []setup{limited}})
		if err != nil || len(r.Queries) == 0 {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestAgree(t *testing.T) {
	rows := func(text string) (table [][]string) {
		for row := range strings.SplitSeq(text, ";") {
			table = append(table, strings.Split(row, ","))
		}
		return table
	}
	for _, c := range []struct {
		got, want string
		agree     bool
	}{
		{"a,1;b,2", "b,2;a,1", true},
		{"0.333333,1.50,1.0E10", "0.3333333333333333,1.5,1e+10", true},
		{"a;a;b", "a;b;b", false},
		{"a", "a;a", false},
		{"9007199254740993", "9007199254740992", false},
		{"1000000.01", "1000000.02", false},
		{"NULL", "0.0", false},
	} {
		if err := agree(rows(c.got), rows(c.want)); (err == nil) != c.agree {
			t.Errorf("%s against %s: %v", c.got, c.want, err)
		}
	}
}

func TestPublishingKeepsTheProseAndShowsLosses(t *testing.T) {
	docs := t.TempDir()
	path := filepath.Join(docs, pageFile)
	if err := os.WriteFile(path, []byte("above\n"+figuresStart+"stale\n"+figuresEnd+"below\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	timed := func(duckDB, tenon []float64) result {
		return result{Queries: []string{"won", "lost"}, Engines: []figures{{Engine: duckDBName, Seconds: duckDB}, {Engine: autoRules.name, Seconds: tenon}}}
	}
	all := results{"tpch": timed([]float64{4, 1}, []float64{1, 3}), "tpch-sf10": timed([]float64{40, 10}, []float64{14, 30})}
	if err := all.publish(docs); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(path)
	for _, want := range []string{"above\n", "below\n", "| 4.00 s | 5.00 s | 0.80 |", "| 44.00 s | 50.00 s | 0.88 |", "| 1 of 2 | lost (3.00) |"} {
		if !strings.Contains(string(page), want) || strings.Contains(string(page), "stale") {
			t.Errorf("%q is not in\n%s", want, page)
		}
	}
	if chart, _ := os.ReadFile(filepath.Join(docs, chartFile)); !strings.Contains(string(chart), lossColour+`" opacity="0.7"><title>lost`) {
		t.Errorf("the loss is not marked in\n%s", chart)
	}
}
