// Command bench times Tenon beside DuckDB and Spark, checks that their rows agree, and writes the figures of docs/performance.md.
// Run it in its own folder:
//
//	go run . -suites joins,tpch -write
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// Paths from this module's folder.
const (
	repository  = ".."
	resultsFile = "results.json"
)

func main() {
	log.SetFlags(0)
	program := run
	if os.Getenv(duckDBVariable) != "" {
		program = serveDuckDB
	}
	if err := program(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var b bench
	names := flag.String("suites", strings.Join(suiteNames(), ","), "the `NAMES` of the suites to run")
	write := flag.Bool("write", false, "replace these suites' figures in "+resultsFile+" and docs/"+pageFile)
	flag.StringVar(&b.dataRoot, "data", "data", "the `FOLDER` of the data sets; missing ones are written")
	flag.StringVar(&b.binary, "tenon", "", "time this `BINARY` instead of building one")
	flag.StringVar(&b.python, "python", "python3", "the Python `BINARY` to run Spark with, if it has pyspark; empty for no Spark")
	flag.IntVar(&b.runs, "runs", 3, "keep the best of `N` runs of each query")
	flag.IntVar(&b.sparkRuns, "spark-runs", 3, "as -runs, for Spark")
	flag.Parse()
	if flag.NArg() > 0 || b.runs < 1 || b.sparkRuns < 1 {
		return errors.New("bench takes only flags, and at least one run; see -help")
	}
	chosen, err := suitesNamed(*names)
	if err != nil {
		return err
	}
	if b.workFolder, err = os.MkdirTemp("", "tenon-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.workFolder) }()
	if b.binary == "" {
		if b.binary, err = buildTenon(repository, b.workFolder); err != nil {
			return err
		}
	}
	if b.python != "" && !hasSpark(b.python) {
		log.Printf("Spark is left out: %s cannot import pyspark", b.python)
		b.python = ""
	}
	// A suite that fails keeps its old figures, and the others still run.
	var failures []error
	for _, s := range chosen {
		log.Printf("== %s", s.title)
		r, err := b.measure(s)
		if err == nil {
			summarise(r)
		}
		if err == nil && *write {
			err = record(s, r)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func summarise(r result) {
	for _, f := range r.Engines {
		log.Printf("%-22s %8.2f s  %6.2f of DuckDB's time  %6d MiB", f.Engine, f.total(), f.total()/r.duckDB().total(), f.PeakBytes>>20)
	}
}

func record(s suite, r result) error {
	all, err := loadResults(resultsFile)
	if err != nil {
		return err
	}
	all[s.name] = r
	return errors.Join(all.save(resultsFile), all.publish(filepath.Join(repository, "docs")))
}
