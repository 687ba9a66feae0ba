// Command bench times Tenon beside DuckDB, Spark and delta-rs, checks that their rows agree, and writes the figures of docs/performance.md.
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
	b := bench{formatPythons: map[*tableFormat]string{}}
	names := flag.String("suites", strings.Join(suiteNames(), ","), "the `NAMES` of the suites to run")
	write := flag.Bool("write", false, "replace these suites' figures in "+resultsFile+" and docs/"+pageFile)
	flag.StringVar(&b.dataRoot, "data", "data", "the `FOLDER` of the data sets; missing ones are written")
	flag.StringVar(&b.binary, "tenon", "", "time this `BINARY` instead of building one")
	flag.StringVar(&b.python, "python", "python3", "the Python `BINARY` to run Spark with, if it has pyspark; empty for no Spark")
	for _, f := range []*tableFormat{delta, iceberg} {
		flag.Func(f.flag(), "a Python `BINARY` with "+f.pythonPackage+"; without one the "+f.name+" suites are left out", func(python string) error {
			b.formatPythons[f] = python
			return nil
		})
	}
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
		if s.format != nil && b.formatPythons[s.format] == "" {
			log.Printf("%s is left out: it needs -%s, a Python with %s", s.name, s.format.flag(), s.format.pythonPackage)
			continue
		}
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
		baseline := r.baseline(f)
		log.Printf("%-34s %8.2f s  %6d MiB  %6.2f of the time of %s", f.Engine, f.total(), f.PeakBytes>>20, f.total()/baseline.total(), baseline.Engine)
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
