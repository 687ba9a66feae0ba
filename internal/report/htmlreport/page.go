// Package htmlreport draws plans and advice as one HTML page that loads nothing and runs no script.
package htmlreport

import (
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

type section struct {
	Query
	Diagram *diagram
	Cards   []card
}

// Write writes the page. The template escapes every name and value.
func Write(w io.Writer, queries []Query) error {
	sections := make([]section, len(queries))
	for i, q := range queries {
		anchor := func(join int) string { return fmt.Sprintf("query-%d-join-%d", i+1, join+1) }
		sections[i] = section{Query: q, Diagram: newDiagram(q, anchor), Cards: newCards(q, anchor)}
	}
	page, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	return page.Execute(w, sections)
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

func (q Query) findingsOn(join int) (findings []finding.Finding) {
	if q.Advice == nil {
		return nil
	}
	for _, f := range q.Advice.Findings {
		if f.Join != nil && *f.Join == join {
			findings = append(findings, f)
		}
	}
	return findings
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

func clipped(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
