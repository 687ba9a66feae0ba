package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPeerSuitesOfDelta(t *testing.T) {
	data := tpch(0.002)
	measureBesideBaselines(t, "TENON_TEST_DELTA_PYTHON", delta.besideParquet(data, ""), besideDeltaRS("log", "", data, longLog(20)),
		besideDeltaRS("merge", "", data, mergeOnePercent(3, 100)), besideDeltaRS("recent", "", data, mergeOnePercent(3, 5)))
}

func TestPeerSuitesOfIceberg(t *testing.T) {
	measureBesideBaselines(t, "TENON_TEST_ICEBERG_PYTHON", iceberg.besideParquet(tpch(0.002), ""))
}

func measureBesideBaselines(t *testing.T, pythonVariable string, small ...suite) {
	python := os.Getenv(pythonVariable)
	format := small[0].format
	if python == "" {
		t.Skipf("%s does not name a Python with %s", pythonVariable, format.pythonPackage)
	}
	b := bench{binary: testBinary, dataRoot: t.TempDir(), workFolder: t.TempDir(), runs: 1, formatPythons: map[*tableFormat]string{format: python}}
	for _, s := range small {
		r, err := b.measure(s)
		if err != nil {
			t.Errorf("%s: %v", s.name, err)
			continue
		}
		last := r.Engines[len(r.Engines)-1]
		if baseline, ok := r.engine(last.Baseline); !ok || baseline.total() == 0 || last.total() == 0 {
			t.Errorf("%s has no time beside a baseline: %+v", s.name, r)
		}
	}
}

func TestPublishingShowsFormatsBesideTheirBaselines(t *testing.T) {
	docs := t.TempDir()
	path := filepath.Join(docs, pageFile)
	if err := os.WriteFile(path, []byte(figuresStart+figuresEnd), 0o666); err != nil {
		t.Fatal(err)
	}
	timed := func(engine, baseline string, seconds float64) figures {
		return figures{Engine: engine, Baseline: baseline, Seconds: []float64{seconds}}
	}
	const plain = "Tenon, own rules, from Parquet"
	all := results{
		"tpch-delta":  {Queries: []string{"q1"}, Engines: []figures{timed(duckDBName, "", 1), timed(plain, "", 4), timed(autoRules.name, plain, 5)}},
		"delta-merge": {Queries: []string{"merge"}, Engines: []figures{timed(deltaRSName, "", 6), timed(sparkRules.name, deltaRSName, 3)}},
	}
	if err := all.publish(docs); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(path)
	for _, want := range []string{
		"| TPC-H, SF1, from Delta | own rules | " + plain + " | 5.00 s | 4.00 s | **1.25** |",
		"| Spark's rules | delta-rs | 3.00 s | 6.00 s | 0.50 |",
	} {
		if !strings.Contains(string(page), want) {
			t.Errorf("%q is not in\n%s", want, page)
		}
	}
	if rows := strings.Count(string(page), " s | "); rows != 4 {
		t.Errorf("other times are shown too in\n%s", page)
	}
}
