package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// engine is Tenon in one setup, or a peer.
type engine interface {
	run(sql string, fetch bool) (reply, error)
	stop() (peakBytes int64, err error)
}

// contender is a running engine and its figures so far.
type contender struct {
	engine
	figures
}

// bench is what all suites share.
type bench struct {
	binary, dataRoot, workFolder string
	// python has pyspark, or is empty.
	python          string
	runs, sparkRuns int
}

// measure has the engines take turns at each query, so that a machine whose speed drifts is fair to all.
func (b *bench) measure(s suite) (r result, err error) {
	folder, err := s.data.ensure(b.dataRoot)
	if err != nil {
		return r, err
	}
	duckDB, err := startDuckDB()
	if err != nil {
		return r, err
	}
	contenders := []*contender{{duckDB, figures{Engine: duckDBName, Runs: b.runs}}}
	at := place{folder, filepath.Join(b.workFolder, s.name+"-warehouse"), filepath.Join(b.workFolder, s.name+"-duckdb")}
	var t *tenon
	for _, setup := range s.setups {
		t = &tenon{binary: b.binary, flags: slices.Concat(setup.flags, []string{"--data", folder})}
		if s.staged != nil {
			t.flags = append(t.flags, "--warehouse", at.warehouse)
		}
		if s.threads > 0 {
			t.flags = append(t.flags, "--threads", strconv.Itoa(s.threads))
		}
		contenders = append(contenders, &contender{t, figures{Engine: setup.name, Runs: b.runs}})
	}
	defer func() {
		for _, c := range contenders {
			var stopped error
			c.PeakBytes, stopped = c.stop()
			r.Engines, err = append(r.Engines, c.figures), errors.Join(err, stopped)
		}
	}()
	if s.threads > 0 {
		if err := duckDB.runAll(fmt.Sprint("SET threads = ", s.threads)); err != nil {
			return r, err
		}
	}
	if contenders[0].Version, err = prepare(duckDB, s.data, folder, duckDBView); err != nil {
		return r, err
	}
	if s.spark && b.python != "" {
		spark, err := startSpark(b.python, b.workFolder)
		if err != nil {
			return r, err
		}
		c := &contender{spark, figures{Engine: sparkName, Runs: b.sparkRuns}}
		contenders = append(contenders, c)
		if c.Version, err = prepare(spark, s.data, folder, sparkView); err != nil {
			return r, err
		}
	}
	var queries []query
	if s.staged != nil {
		queries, err = s.staged(at, t)
	} else {
		queries, err = s.loadQueries(duckDB)
	}
	if err != nil {
		return r, err
	}
	r.Machine = describeMachine()
	for _, q := range queries {
		if err := race(q, contenders); err != nil {
			return r, fmt.Errorf("%s %s: %w", s.name, q.name, err)
		}
		r.Queries = append(r.Queries, q.name)
	}
	return r, nil
}

// prepare shows a peer the tables, and returns its version.
func prepare(p *peer, data dataset, folder string, define func(name, file, format string) string) (string, error) {
	views, err := data.views(folder, define)
	if err != nil {
		return "", err
	}
	if err := p.runAll(views...); err != nil {
		return "", err
	}
	r, err := p.run("SELECT version()", true)
	if err != nil {
		return "", err
	}
	version, _, _ := strings.Cut(strings.TrimPrefix(r.Rows[0][0], "v"), " ")
	return version, nil
}

// race adds each contender's best time for a query. The first is DuckDB, whose rows the others must match.
func race(q query, contenders []*contender) error {
	var want [][]string
	var progress strings.Builder
	for i, c := range contenders {
		best := math.Inf(1)
		for run := range c.Runs {
			r, err := q.runOn(c, contenders[0], run == 0)
			switch {
			case err != nil:
				return err
			case run > 0:
			case i == 0:
				want = r.Rows
			default:
				if err := agree(r.Rows, want); err != nil {
					return fmt.Errorf("%s disagrees with %s: %w", c.Engine, duckDBName, err)
				}
			}
			best = min(best, r.Seconds)
		}
		c.Seconds = append(c.Seconds, math.Round(best*1e4)/1e4)
		fmt.Fprintf(&progress, " | %s %.3f s", c.Engine, best)
	}
	log.Printf("%-20s%s", q.name, &progress)
	if q.after != nil {
		return q.after()
	}
	return nil
}

// runOn runs a query once. The rows of a write are those that DuckDB then finds in its files.
func (q query) runOn(c, duckDB *contender, fetch bool) (reply, error) {
	sql := q.sparkSQL()
	if c == duckDB {
		sql = q.sql
	}
	if q.written == nil {
		return c.run(sql, fetch)
	}
	for _, folder := range q.written.folders {
		if err := os.RemoveAll(folder); err != nil {
			return reply{}, err
		}
	}
	settleDisk()
	r, err := c.run(sql, false)
	if err != nil || !fetch {
		return r, err
	}
	if sql = q.written.tenon; c == duckDB {
		sql = q.written.duckDB
	}
	found, err := duckDB.run(sql, true)
	return reply{Seconds: r.Seconds, Rows: found.Rows}, err
}
