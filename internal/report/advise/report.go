package advise

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Report is the advice on all the queries of one or more scripts.
type Report struct {
	Findings []Finding `json:"findings"`
	Notes    []string  `json:"notes,omitempty"`
	Queries  []Summary `json:"queries"`
	FixedSQL string    `json:"fixed_sql,omitempty"`
}

// Summary is one query's joins as they are, and as Spark plans them after --fix.
type Summary struct {
	Place
	Joins []Join `json:"joins"`
}

// NewReport returns a report whose lists are empty, and not null, in JSON.
func NewReport() *Report { return &Report{Findings: []Finding{}, Queries: []Summary{}} }

// Add takes the advice on a query of a file, whose name may be empty.
func (r *Report) Add(file string, advice *Advice) {
	for _, finding := range advice.Findings {
		finding.File = file
		r.Findings = append(r.Findings, finding)
	}
	for _, note := range advice.Notes {
		if file != "" {
			note = file + ": " + note
		}
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	summary := Summary{Place: advice.Place, Joins: advice.Joins}
	summary.File = file
	r.Queries = append(r.Queries, summary)
}

// CountFrom counts the findings of a level or above.
func (r *Report) CountFrom(level Level) (n int) {
	for _, finding := range r.Findings {
		if finding.Level.AtLeast(level) {
			n++
		}
	}
	return n
}

func (p Place) String() string {
	if p.File == "" {
		return fmt.Sprintf("line %d, column %d", p.Line, p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Outcome says what --fix does about the finding, or returns "".
func (f Finding) Outcome() string {
	switch {
	case f.Promise != nil:
		text := "--fix changes the hints, and Spark then plans a " + f.Promise.Strategy
		if f.Promise.Build != "" {
			text += ", building its " + f.Promise.Build + " side"
		}
		return text
	case f.Fixed:
		return "--fix removes it"
	}
	return ""
}

// WriteText prints the report for people.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "%s: %s [%s] %s\n%s\n", f.Place, f.Level, f.Code, f.Message, f.Excerpt)
		for _, fact := range f.Evidence {
			fmt.Fprintf(&text, "  - %s\n", fact)
		}
		fmt.Fprintf(&text, "  fix: %s\n", f.Fix)
		if outcome := f.Outcome(); outcome != "" {
			fmt.Fprintf(&text, "       %s\n", outcome)
		}
		text.WriteString("\n")
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&text, "note: %s\n", note)
	}
	switch len(r.Findings) {
	case 0:
		text.WriteString("No findings.\n")
	case 1:
		text.WriteString("1 finding.\n")
	default:
		fmt.Fprintf(&text, "%d findings.\n", len(r.Findings))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// WriteJSON prints the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
