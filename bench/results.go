package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// results has the latest measurement of each suite, by name. The page and the chart are drawn from it alone.
type results map[string]result

// result is one suite, measured in one run.
type result struct {
	Machine string    `json:"machine"`
	Queries []string  `json:"queries"`
	Engines []figures `json:"engines"`
}

type figures struct {
	Engine  string `json:"engine"`
	Version string `json:"version,omitempty"`
	Runs    int    `json:"runs"`
	// Baseline is the setup's, if it has one.
	Baseline string `json:"baseline,omitempty"`
	// Seconds has the best time of each query.
	Seconds   []float64 `json:"seconds"`
	PeakBytes int64     `json:"peak_bytes"`
}

func (r result) engine(name string) (f figures, found bool) {
	at := slices.IndexFunc(r.Engines, func(f figures) bool { return f.Engine == name })
	if at < 0 {
		return f, false
	}
	return r.Engines[at], true
}

func (r result) duckDB() figures { return r.Engines[0] }

// baseline returns the figures that an engine's are compared with: those that it names, or else the rival's.
func (r result) baseline(f figures) figures {
	if named, ok := r.engine(f.Baseline); ok {
		return named
	}
	return r.Engines[0]
}

func (r result) tenons() []figures {
	return slices.DeleteFunc(slices.Clone(r.Engines), func(f figures) bool { return !strings.HasPrefix(f.Engine, "Tenon") })
}

func (f figures) total() (seconds float64) {
	for _, s := range f.Seconds {
		seconds += s
	}
	return seconds
}

// over returns each query's time as a share of another engine's.
func (f figures) over(other figures) []float64 {
	ratios := make([]float64, len(f.Seconds))
	for i, s := range f.Seconds {
		ratios[i] = s / other.Seconds[i]
	}
	return ratios
}

// measured lists the suites that have figures, in their usual order.
func (all results) measured() []suite {
	return slices.DeleteFunc(slices.Clone(suites), func(s suite) bool { return len(all[s.name].Engines) == 0 })
}

// besideDuckDB lists the measured suites whose baseline is DuckDB.
func (all results) besideDuckDB() []suite {
	return slices.DeleteFunc(all.measured(), func(s suite) bool { return s.format != nil })
}

func describeMachine() string {
	return fmt.Sprintf("%d cores of %s, %s/%s, %s",
		runtime.NumCPU(), strings.TrimSpace(cpuid.CPU.BrandName), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

func loadResults(path string) (results, error) {
	all := results{}
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return all, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return all, nil
}

func (all results) save(path string) error {
	text, err := json.MarshalIndent(all, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}
