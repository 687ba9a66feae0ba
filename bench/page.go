package main

import (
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
	fmt.Fprintf(&p, "\n## Time\n\n![Each query's time in Tenon over its time in DuckDB](%s)\n", chartFile)
	p.times(all)
	p.memory(all)
	p.scaling(all)
	p.queries(all)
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
	p.header(2, "Suite", "Setup", "Tenon", duckDBName, "Ratio", "Queries lost", "Worst ratio", sparkName, "Ratio")
	for _, s := range all.measured() {
		r := all[s.name]
		for _, f := range r.tenons() {
			ratios, lost := f.over(r.duckDB()), 0
			for _, ratio := range ratios {
				if ratio > 1 {
					lost++
				}
			}
			worst := slices.Index(ratios, slices.Max(ratios))
			sparkTime, sparkRatio := "", ""
			if spark, ok := r.engine(sparkName); ok {
				sparkTime, sparkRatio = seconds(spark.total()), ratio(f.total()/spark.total())
			}
			p.row(s.title, strings.TrimPrefix(f.Engine, "Tenon, "), seconds(f.total()), seconds(r.duckDB().total()),
				ratio(f.total()/r.duckDB().total()), fmt.Sprintf("%d of %d", lost, len(ratios)),
				fmt.Sprintf("%s (%s)", ratio(ratios[worst]), r.Queries[worst]), sparkTime, sparkRatio)
		}
	}
}

func (p *page) memory(all results) {
	engines := []string{autoRules.name, sparkRules.name, duckDBName, sparkName}
	p.WriteString("\n## Peak memory\n\nThe most resident memory at any time in the suite, with no limit set.\n")
	p.header(1, append([]string{"Suite"}, engines...)...)
	for _, s := range all.measured() {
		cells := []string{s.title}
		for _, name := range engines {
			if f, _ := all[s.name].engine(name); f.PeakBytes > 0 {
				cells = append(cells, fmt.Sprintf("%d MiB", f.PeakBytes>>20))
			} else {
				cells = append(cells, "")
			}
		}
		p.row(cells...)
	}
}

func (p *page) scaling(all results) {
	var rows [][]string
	for _, step := range []struct{ title, slow string }{{"One thread over all", oneThreadSuite}, {"SF10 over SF1", tenfoldSuite}} {
		cells := []string{step.title}
		for _, name := range []string{autoRules.name, duckDBName} {
			slow, hasSlow := all[step.slow].engine(name)
			if base, hasBase := all[baseSuite].engine(name); hasSlow && hasBase && all[step.slow].Machine == all[baseSuite].Machine {
				cells = append(cells, fmt.Sprintf("%.2f", slow.total()/base.total()))
			}
		}
		if len(cells) > 1 {
			rows = append(rows, cells)
		}
	}
	if len(rows) == 0 {
		return
	}
	p.WriteString("\n## Scaling\n")
	p.header(1, "TPC-H time", autoRules.name, duckDBName)
	for _, cells := range rows {
		p.row(cells...)
	}
}

func (p *page) queries(all results) {
	p.WriteString("\n## Each query\n\nMilliseconds, with the ratio to DuckDB in brackets.\n")
	for _, s := range all.measured() {
		r := all[s.name]
		fmt.Fprintf(p, "\n<details><summary>%s: <code>go run . -suites %s</code> on %s</summary>\n", s.title, s.name, r.Machine)
		titles := []string{"Query"}
		for _, f := range r.Engines {
			titles = append(titles, fmt.Sprintf("%s, best of %d", strings.TrimSpace(f.Engine+" "+f.Version), f.Runs))
		}
		p.header(1, titles...)
		for i, name := range r.Queries {
			cells := []string{name}
			for _, f := range r.Engines {
				text := fmt.Sprintf("%.0f", 1000*f.Seconds[i])
				if f.Engine != duckDBName && f.Engine != sparkName {
					text += " (" + ratio(f.Seconds[i]/r.duckDB().Seconds[i]) + ")"
				}
				cells = append(cells, text)
			}
			p.row(cells...)
		}
		p.WriteString("\n</details>\n")
	}
}
