package finding

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// Report is the advice on all the queries of one or more scripts.
type Report struct {
	Findings []Finding `json:"findings"`
	Notes    []string  `json:"notes,omitempty"`
	Queries  []Query   `json:"queries"`
	Checked  Checked   `json:"checked"`
	Accepted Accepted  `json:"accepted"`
	FixedSQL string    `json:"fixed_sql,omitempty"`
	// Runs are the joins of event logs, which have no Queries. Findings count into this list.
	Runs []*Run `json:"joins,omitzero"`
	// Diff stands in for FixedSQL where there may be several files.
	Diff *string `json:"diff,omitempty"`
	// Edits has those of each file.
	Edits map[string][]Edit `json:"-"`
	// Sift, unless it is nil, may take findings out of the advice that is added.
	Sift func(file string, advice *Advice) `json:"-"`

	// said has the index of each finding, and failed the statements that have been counted as unplanned.
	said   map[sameness]int
	failed map[Place]bool
}

// Advice is all that was found out about one query.
type Advice struct {
	Query
	Findings []Finding
	// Unsifted has the findings as they were found, with those that the user has accepted.
	Unsifted []Finding
	// Notes say what could not be measured.
	Notes []string
	// Edits fix what hints can fix. They are in order and do not overlap.
	Edits []Edit
	// earlier has those of the views that the statement reads, by their files.
	earlier map[string][]Edit
	// Failed says that there is no query to list, but only a finding on why.
	Failed bool
	// Unplanned counts the joins that the text has and no plan does.
	Unplanned int
}

// Query is where a statement starts, with an entry for each of its joins in the order of explain's list.
type Query struct {
	Place
	Joins []Join `json:"joins"`
}

// Join is what is known of one join, with or without a finding.
type Join struct {
	Place
	Planned explain.Selection `json:"planned"`
	// AfterFix is how Spark plans the join once the edits are made.
	AfterFix explain.Selection `json:"after_fix"`
	// Left and Right are nil if the join could not be measured.
	Left  *Side `json:"left"`
	Right *Side `json:"right"`
	// Unchecked says that the join could not be examined in full.
	Unchecked bool `json:"unchecked,omitempty"`
}

// Side is the true size of a join's input.
type Side struct {
	Rows int64 `json:"rows"`
	// Bytes is the size of the rows in Spark's memory, before any compression.
	Bytes   int64             `json:"bytes"`
	HotKeys []observed.HotKey `json:"hot_keys,omitempty"`
}

// NewSide returns nil for a side that was not measured.
func NewSide(side *observed.Side) *Side {
	if !side.Rows.IsMeasured() {
		return nil
	}
	return &Side{Rows: side.Rows.Int(), Bytes: side.Bytes.Int(), HotKeys: side.HotKeys}
}

// NewReport returns a report whose lists are empty, and not null, in JSON.
func NewReport() *Report {
	return &Report{Findings: []Finding{}, Queries: []Query{}, Edits: map[string][]Edit{}}
}

// Add takes the advice on a query of a file, whose name may be empty.
func (r *Report) Add(file string, advice *Advice) {
	if r.Sift != nil {
		r.Sift(file, advice)
	}
	if r.addOnce(file, advice.Findings); advice.Failed {
		r.countFailed(advice)
		return
	}
	for _, note := range advice.Notes {
		if file != "" {
			note = file + ": " + note
		}
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	r.Checked.Of += advice.Unplanned
	for _, join := range advice.Joins {
		if r.Checked.Of++; !join.Unchecked {
			r.Checked.Joins++
		}
	}
	r.Edits[file] = append(r.Edits[file], advice.Edits...)
	r.addEarlierEdits(advice)
	query := advice.Query
	query.File = file
	r.Queries = append(r.Queries, query)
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

// WriteJSON prints the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
