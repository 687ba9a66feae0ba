package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The page's text between these lines is generated.
const (
	figuresStart = "<!-- bench writes from here -->\n"
	figuresEnd   = "<!-- to here -->\n"
)

const (
	pageFile  = "performance.md"
	chartFile = "performance.svg"
)

// publish rewrites the chart, and the figures in the page.
func (all results) publish(docs string) error {
	path := filepath.Join(docs, pageFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), figuresStart)
	_, after, found := strings.Cut(rest, figuresEnd)
	if !found {
		return fmt.Errorf("%s lacks the lines %q and %q", path, figuresStart, figuresEnd)
	}
	if err := os.WriteFile(filepath.Join(docs, chartFile), []byte(all.chart()), 0o666); err != nil {
		return err
	}
	var p page
	p.WriteString(before + figuresStart)
	fmt.Fprintf(&p.Builder, "\n## Time\n\n![Each query's time in Tenon over its time in DuckDB](%s)\n", chartFile)
	p.times(all)
	p.conditions(all, all.besideDuckDB())
	p.losses(all)
	p.formats(all)
	p.WriteString("\n" + figuresEnd + after)
	return os.WriteFile(path, []byte(p.String()), 0o666)
}

type page struct{ strings.Builder }

func (p *page) row(cells ...string) { p.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

// header starts a table whose columns after the first labels hold numbers.
func (p *page) header(labels int, cells ...string) {
	p.WriteString("\n")
	p.row(cells...)
	p.WriteString("|" + strings.Repeat("---|", labels) + strings.Repeat("---:|", len(cells)-labels) + "\n")
}

func seconds(s float64) string { return fmt.Sprintf("%.2f s", s) }

// ratio spells Tenon's time over another engine's, in bold if Tenon is slower.
func ratio(r float64) string {
	if r > 1 {
		return fmt.Sprintf("**%.2f**", r)
	}
	return fmt.Sprintf("%.2f", r)
}

func (p *page) times(all results) {
	p.header(2, "Suite", "Setup", "Tenon", duckDBName, "Ratio", sparkName, "Ratio")
	for _, s := range all.besideDuckDB() {
		r := all[s.name]
		for _, f := range r.tenons() {
			sparkTime, sparkRatio := "", ""
			if spark, ok := r.engine(sparkName); ok {
				sparkTime, sparkRatio = seconds(spark.total()), ratio(f.total()/spark.total())
			}
			p.row(s.title, setupOf(f), seconds(f.total()), seconds(r.duckDB().total()),
				ratio(f.total()/r.duckDB().total()), sparkTime, sparkRatio)
		}
	}
}

// formats shows the suites about Delta and Iceberg, each beside its own baseline.
func (p *page) formats(all results) {
	shown := slices.DeleteFunc(all.measured(), func(s suite) bool { return s.format == nil })
	if len(shown) == 0 {
		return
	}
	p.WriteString("\n## Delta and Iceberg\n")
	p.header(3, "Suite", "Setup", "Baseline", "Tenon's time", "Baseline's time", "Ratio")
	for _, s := range shown {
		r := all[s.name]
		for _, f := range r.Engines {
			if baseline, ok := r.engine(f.Baseline); ok {
				p.row(s.title, setupOf(f), baseline.Engine, seconds(f.total()), seconds(baseline.total()), ratio(f.total()/baseline.total()))
			}
		}
	}
	p.conditions(all, shown)
}

// conditions says on what machines, and beside which versions, the figures were measured.
func (p *page) conditions(all results, shown []suite) {
	var machines, peers []string
	for _, s := range shown {
		machines = append(machines, all[s.name].Machine)
		for _, f := range all[s.name].Engines {
			if f.Version != "" {
				peers = append(peers, fmt.Sprintf("%s %s (best of %d runs)", f.Engine, f.Version, f.Runs))
			}
		}
	}
	distinct := func(list []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(list))), " and ")
	}
	fmt.Fprintf(&p.Builder, "\nMeasured on %s, beside %s.\n", distinct(machines), distinct(peers))
}

func setupOf(f figures) string { return strings.TrimPrefix(f.Engine, "Tenon, ") }

func (p *page) losses(all results) {
	p.WriteString("\n## Losses\n\nEvery query that took Tenon longer than DuckDB, the worst first.\n\n")
	p.row("Suite", "Setup", "Lost", "Queries and their ratios")
	p.WriteString("|---|---|---|---|\n")
	for _, s := range all.besideDuckDB() {
		r := all[s.name]
		for _, f := range r.tenons() {
			if lost := lostQueries(r.Queries, f.over(r.duckDB())); len(lost) > 0 {
				p.row(s.title, setupOf(f), fmt.Sprintf("%d of %d", len(lost), len(r.Queries)), strings.Join(lost, ", "))
			}
		}
	}
}

// lostQueries names the queries whose ratio is above 1, each with that ratio, the highest first.
func lostQueries(names []string, ratios []float64) (lost []string) {
	var order []int
	for i, ratio := range ratios {
		if ratio > 1 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ratios[b], ratios[a]) })
	for _, i := range order {
		lost = append(lost, fmt.Sprintf("%s (%.2f)", names[i], ratios[i]))
	}
	return lost
}
