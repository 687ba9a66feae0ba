// Package htmlreport draws plans and advice as one HTML page that loads nothing and runs no script.
package htmlreport

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/finding"
)

// Query is one section of the page.
type Query struct {
	// File is empty unless the SQL came from one.
	File, SQL string
	Plan      *explain.Report
	// Advice is nil on a page of plans alone.
	Advice *finding.Advice
}

//go:embed page.html
var layout string

type page struct {
	// Report is nil on a page of plans alone.
	Report   *finding.Report
	Tallies  []tally
	Findings []*note
	Sections []*section
}

type section struct {
	Query
	Title, Anchor string
	Diagram       chain
	Cards         []card
	// findings has those of each join.
	findings map[int][]*note
}

func (s *section) joinAnchor(join int) string { return fmt.Sprintf("%s-join-%d", s.Anchor, join+1) }

// Write writes the page, which starts with the report's findings unless that is nil. The template escapes every name and value.
func Write(w io.Writer, report *finding.Report, queries []Query) error {
	p := page{Report: report}
	for i, q := range queries {
		s := &section{Query: q, Title: cmp.Or(q.File, "Query"), Anchor: fmt.Sprintf("query-%d", i+1), findings: map[int][]*note{}}
		if len(queries) > 1 && q.Advice != nil {
			s.Title += fmt.Sprintf(", line %d", q.Advice.Line)
		} else if len(queries) > 1 {
			s.Title += fmt.Sprint(" ", i+1)
		}
		p.Sections = append(p.Sections, s)
	}
	if report != nil {
		p.Tallies, p.Findings = tallies(report.Findings), linkFindings(report, p.Sections)
	}
	for _, s := range p.Sections {
		s.Diagram, s.Cards = newDiagram(s), newCards(s)
	}
	parsed, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	return parsed.Execute(w, p)
}

// Tallies counts the query's findings.
func (s *section) Tallies() []tally {
	if s.Advice == nil {
		return nil
	}
	return tallies(s.Advice.Findings)
}

// measured returns the true size of one of a join's inputs, from advice or from a run, or nil.
func (q Query) measured(join *explain.Node, input int) *finding.Side {
	if q.Advice != nil && join.Join != nil {
		entry := q.Advice.Joins[*join.Join]
		return []*finding.Side{entry.Left, entry.Right}[input]
	}
	if actual := join.Inputs[input].Actual; actual != nil {
		return &finding.Side{Rows: actual.Rows, Bytes: actual.Bytes}
	}
	return nil
}

var sideNames = []string{"left", "right"}

// brief spells a count in a few characters, such as 1.5M.
func brief(n float64) string {
	for _, unit := range []string{"", "K", "M", "G", "T"} {
		if n < 999.5 {
			return fmt.Sprintf("%.3g%s", n, unit)
		}
		n /= 1000
	}
	return fmt.Sprintf("%.1e", n*1e15)
}

func rowCount(n float64) string {
	if n == 1 {
		return "1 row"
	}
	return brief(n) + " rows"
}
