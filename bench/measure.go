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
	// formatPythons has the Python for each format whose suites can run.
	formatPythons map[*tableFormat]string
}

// measure has the engines take turns at each query, so that a machine whose speed drifts is fair to all.
func (b *bench) measure(s suite) (r result, err error) {
	at := place{python: b.formatPythons[s.format]}
	if at.data, err = s.data.ensure(b.dataRoot); err != nil {
		return r, err
	}
	if at.scratch, err = os.MkdirTemp(b.workFolder, s.name); err != nil {
		return r, err
	}
	at.warehouse = filepath.Join(at.scratch, "warehouse")
	if at.duckDB, err = startDuckDB(); err != nil {
		return r, err
	}
	at.rival = at.duckDB
	contenders := []*contender{{at.duckDB, figures{Engine: duckDBName, Runs: b.runs}}}
	defer func() {
		for _, c := range contenders {
			var stopped error
			if c.PeakBytes, stopped = c.stop(); len(c.Seconds) > 0 {
				r.Engines = append(r.Engines, c.figures)
			}
			err = errors.Join(err, stopped)
		}
		err = errors.Join(err, os.RemoveAll(at.scratch))
	}()
	if s.threads > 0 {
		if err := at.duckDB.runAll(fmt.Sprint("SET threads = ", s.threads)); err != nil {
			return r, err
		}
	}
	if contenders[0].Version, err = prepare(at.duckDB, s.data, at.data, duckDBView); err != nil {
		return r, err
	}
	if s.deltaRS {
		if at.rival, err = startDeltaRS(at.python); err != nil {
			return r, err
		}
		c := &contender{at.rival, figures{Engine: deltaRSName, Runs: b.runs}}
		contenders = append(contenders, c)
		if c.Version, err = at.rival.version(call("version")); err != nil {
			return r, err
		}
	}
	rivalAt := len(contenders) - 1
	var t *tenon
	for _, setup := range s.setups {
		if t, err = b.newTenon(s, setup, at); err != nil {
			return r, err
		}
		contenders = append(contenders, &contender{t, figures{Engine: setup.name, Baseline: setup.baseline, Runs: b.runs}})
	}
	if s.spark && b.python != "" {
		spark, err := startSpark(b.python, b.workFolder)
		if err != nil {
			return r, err
		}
		c := &contender{spark, figures{Engine: sparkName, Runs: b.sparkRuns}}
		contenders = append(contenders, c)
		if c.Version, err = prepare(spark, s.data, at.data, sparkView); err != nil {
			return r, err
		}
	}
	var queries []query
	if s.staged != nil {
		queries, err = s.staged(at, t)
	} else {
		queries, err = s.loadQueries(at.duckDB)
	}
	if err != nil {
		return r, err
	}
	r.Machine = describeMachine()
	for _, q := range queries {
		if err := race(q, contenders[rivalAt:], at.duckDB); err != nil {
			return r, fmt.Errorf("%s %s: %w", s.name, q.name, err)
		}
		r.Queries = append(r.Queries, q.name)
	}
	return r, nil
}

// newTenon shows a setup its tables, and has them made if they are of the suite's format.
func (b *bench) newTenon(s suite, setup setup, at place) (t *tenon, err error) {
	tables := at.data
	if setup.described {
		tables = filepath.Join(at.scratch, "described")
		if _, err = os.Stat(tables); errors.Is(err, os.ErrNotExist) {
			err = s.format.makeTables(at.python, "describe", at.data, tables)
		}
	}
	t = &tenon{binary: b.binary, flags: slices.Concat(setup.flags, []string{"--data", tables})}
	if s.staged != nil {
		t.flags = append(t.flags, "--warehouse", at.warehouse)
	}
	if s.threads > 0 {
		t.flags = append(t.flags, "--threads", strconv.Itoa(s.threads))
	}
	return t, err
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
	return p.version("SELECT version()")
}

// race adds each contender's best time for a query. The first is the rival, whose rows the others must match.
func race(q query, contenders []*contender, duckDB *peer) error {
	var want [][]string
	var progress strings.Builder
	for i, c := range contenders {
		best := math.Inf(1)
		for run := range c.Runs {
			r, err := q.runOn(c, duckDB, i == 0, run == 0)
			switch {
			case err != nil:
				return err
			case run > 0:
			case i == 0:
				want = r.Rows
			default:
				if err := agree(r.Rows, want); err != nil {
					return fmt.Errorf("%s disagrees with %s: %w", c.Engine, contenders[0].Engine, err)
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
func (q query) runOn(e engine, duckDB *peer, isRival, fetch bool) (reply, error) {
	sql := q.sparkSQL()
	if isRival {
		sql = q.sql
	}
	if q.written != nil {
		if err := q.written.reset(); err != nil {
			return reply{}, err
		}
		settleDisk()
	}
	r, err := e.run(sql, fetch && q.written == nil)
	switch {
	case err != nil || !fetch:
		return r, err
	case q.written != nil:
		if sql, err = q.written.summary(isRival); err != nil {
			return r, err
		}
		e = duckDB
	case isRival && q.rowsSQL != "":
		sql = q.rowsSQL
	default:
		return r, nil
	}
	found, err := e.run(sql, true)
	return reply{Seconds: r.Seconds, Rows: found.Rows}, err
}
