package finding

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/observed"
)

// Rewrite is a statement in a form that lacks a finding. Both forms have been run.
type Rewrite struct {
	Kind string `json:"kind"`
	// Summary says what was done, as a noun phrase.
	Summary string `json:"summary"`
	// SQL is the whole statement, with no semicolon.
	SQL string `json:"sql"`
	// SameRows is false for a rewrite that means something else, even if the rows at hand do not show it.
	SameRows bool `json:"same_rows"`
	// Rows are those that the FROM and WHERE of the rewritten SELECT yield.
	Rows       int64       `json:"rows"`
	Difference *Difference `json:"difference,omitempty"`
	// Withheld says why --fix does not apply it, or is empty.
	Withheld string `json:"withheld,omitempty"`
}

// Difference compares the rows of two forms, as multisets.
type Difference struct {
	Before     int64 `json:"rows_before"`
	After      int64 `json:"rows_after"`
	OnlyBefore int64 `json:"only_before"`
	OnlyAfter  int64 `json:"only_after"`
	// Columns names the values of each example.
	Columns        []string `json:"columns"`
	ExamplesBefore []string `json:"examples_before,omitempty"`
	ExamplesAfter  []string `json:"examples_after,omitempty"`
}

func (d *Difference) String() string {
	text := fmt.Sprintf("%s rows before and %s after", observed.Spell(d.Before), observed.Spell(d.After))
	only := func(rows int64, when string, examples []string) string {
		if rows == 0 {
			return ""
		}
		return fmt.Sprintf("; %s only %s, such as (%s) = %s", observed.Spell(rows), when, strings.Join(d.Columns, ", "), strings.Join(examples, ", "))
	}
	if d.OnlyBefore+d.OnlyAfter == 0 {
		return text + ", which are the same here"
	}
	return text + only(d.OnlyBefore, "before", d.ExamplesBefore) + only(d.OnlyAfter, "after", d.ExamplesAfter)
}

// Verdict says in a line what the rewrite is, and what running it showed.
func (r *Rewrite) Verdict() string {
	if !r.SameRows {
		return fmt.Sprintf("%s, which changes the rows and is never applied: %s", r.Summary, r.Difference)
	}
	verdict := fmt.Sprintf("%s; both forms give the same %s rows", r.Summary, observed.Spell(r.Rows))
	if r.Withheld != "" {
		verdict += "; --fix does not apply it, as " + r.Withheld
	}
	return verdict
}

// RewriteText is what --rewrite adds to one of the findings, in lines, or is empty.
func (r *Report) RewriteText(i int) string {
	switch f := r.Findings[i]; {
	case f.Rewrite != nil && i > 0 && r.Findings[i-1].Rewrite == f.Rewrite:
		return "  rewrite: the one above\n"
	case f.Rewrite != nil:
		// The SQL is not indented, as a string in it may span lines.
		return fmt.Sprintf("  rewrite: %s\n\n%s;\n", f.Rewrite.Verdict(), strings.ReplaceAll(f.Rewrite.SQL, "\r\n", "\n"))
	case f.NoRewrite != "":
		return fmt.Sprintf("  no rewrite: %s\n", f.NoRewrite)
	}
	return ""
}
