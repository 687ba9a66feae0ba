// Package finding holds what advice says, whether it comes from SQL and its rows or from a job's event log.
package finding

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	// Info is a cost that is small or that Spark absorbs, or something that may be meant.
	Info Level = "info"
	// Warning is a job that runs slower than it need, or not as it was told to.
	Warning Level = "warning"
	// Error is a job that is likely to fail, or to return rows that were not meant.
	Error Level = "error"
)

// AtLeast reports whether l matters as much as other.
func (l Level) AtLeast(other Level) bool {
	order := []Level{Info, Warning, Error}
	return slices.Index(order, l) >= slices.Index(order, other)
}

// Finding is one thing that goes wrong.
type Finding struct {
	Code  Code  `json:"code"`
	Level Level `json:"level"`
	Place
	// Join is the index of the join in its query's list, unless the finding is about a hint or a whole statement.
	Join     *int     `json:"join,omitempty"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence"`
	// Figures holds the evidence's numbers for programs.
	Figures map[string]float64 `json:"figures,omitempty"`
	HotKeys []observed.HotKey  `json:"hot_keys,omitempty"`
	Fix     string             `json:"fix"`
	// Fixed says that --fix deals with it, and Promise how Spark then plans the join.
	Fixed   bool               `json:"fixed"`
	Promise *explain.Selection `json:"promise,omitempty"`
	// Under --rewrite, Rewrite is another form of the statement, or NoRewrite says why there is none.
	Rewrite   *Rewrite `json:"rewrite,omitempty"`
	NoRewrite string   `json:"no_rewrite,omitempty"`
	// Subject says what the finding is about, in words that stay the same from run to run and hold no value from the rows.
	// A finding in a script takes it from the SQL. One from an event log must bring it: say the job's name, its join's tables and the keys.
	Subject string `json:"-"`
	// Fingerprint stands for the code and the subject, in a baseline and in SARIF.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Mended is the hint that --fix puts in the place of an ignored one.
	Mended string `json:"mended,omitempty"`
	// Excerpt is the line of SQL, with a caret under it.
	Excerpt string `json:"-"`
	// Recurs says that the place is in a text which several statements or jobs may use, such as a view's.
	Recurs bool `json:"-"`

	// Pos is the position in the script, or zero for the join's own.
	Pos diag.Pos `json:"-"`
	// Side is the input that the finding is about, if it is about one.
	Side   joinselect.Side `json:"-"`
	Remedy Remedy          `json:"-"`
}

// Remedy is what hints could do about a finding: lose one, gain one on a side of the join, or both.
type Remedy struct {
	Drop diag.Pos
	Add  joinselect.Hint
	Side joinselect.Side
}

// Place is a position in a file, counted from 1.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Execution stands in for the line in an event log.
	Execution *Execution `json:"execution,omitempty"`
}

func (p Place) String() string {
	switch {
	case p.Execution != nil:
		return fmt.Sprintf("%s: %s", p.File, p.Execution)
	case p.File == "":
		return fmt.Sprintf("line %d, column %d", p.Line, p.Column)
	case p.Line == 0:
		return p.File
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
	case f.Fixed && f.Rewrite != nil:
		return "--fix --rewrite applies the rewrite"
	case f.Mended != "":
		return "--fix mends it"
	case f.Fixed:
		return "--fix removes it"
	}
	return ""
}
