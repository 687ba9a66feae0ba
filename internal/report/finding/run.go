package finding

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// Execution is one action or statement in an event log.
type Execution struct {
	Application   string `json:"application"`
	ApplicationID string `json:"application_id"`
	ID            int64  `json:"id"`
	// Description is the job's own, or its call site.
	Description string `json:"description"`
}

func (e *Execution) String() string {
	text := fmt.Sprint("execution ", e.ID)
	if e.Application != "" {
		text += " of " + e.Application
	}
	if e.Description != "" {
		text += " (" + e.Description + ")"
	}
	return text
}

// RunState says how far a join got.
type RunState string

// The states.
const (
	Finished RunState = "finished"
	// Failed is a join whose execution failed or was killed before the join's end.
	Failed RunState = "failed"
	// Unfinished is one whose end is not in the log.
	Unfinished RunState = "unfinished"
	NotRun     RunState = "not run"
)

// Run is a join as an event log shows it. A number that the log lacks is nil.
type Run struct {
	File      string             `json:"file"`
	Execution *Execution         `json:"execution"`
	State     RunState           `json:"state"`
	First     *explain.Selection `json:"first"`
	// Final is nil if adaptive execution took the join out of the plan.
	Final     *explain.Selection `json:"final"`
	Keys      []string           `json:"keys"`
	Condition string             `json:"condition,omitempty"`
	Left      RunSide            `json:"left"`
	Right     RunSide            `json:"right"`
	Rows      *int64             `json:"rows"`
	Tasks     RunTasks           `json:"tasks"`
	// Settings has those that were set, of the few that bear on joins.
	Settings map[string]string `json:"settings,omitempty"`
}

// RunSide is one input of a Run.
type RunSide struct {
	Tables []string `json:"tables"`
	Rows   *int64   `json:"rows"`
	// Bytes is the size in memory of a side that is shuffled or broadcast, and FileBytes that of the files that it is scanned from.
	Bytes     *int64 `json:"bytes"`
	FileBytes *int64 `json:"file_bytes,omitempty"`
	// These are of the tasks that got any of its rows, in a join that is partitioned. A median leaves out the largest.
	LargestTaskRows int64 `json:"largest_task_rows,omitempty"`
	MedianTaskRows  int64 `json:"median_task_rows,omitempty"`
}

// RunTasks sums up the stages that ran a join.
type RunTasks struct {
	Stages []int64 `json:"stages"`
	Count  int64   `json:"count"`
	// MergedFrom counts the partitions if adaptive execution merged them all into one task, and that hides how rows fall to them.
	MergedFrom int64 `json:"merged_from,omitempty"`
	// Milliseconds is the time of all attempts, which Joins joins share.
	Milliseconds int64 `json:"time_ms"`
	Joins        int   `json:"joins"`
	Longest      int64 `json:"longest_ms"`
	Median       int64 `json:"median_ms"`
	// SpilledBytes are those on disk.
	SpilledBytes int64 `json:"spilled_bytes"`
}

// Duration spells milliseconds.
func Duration(ms int64) string {
	switch d := time.Duration(min(ms, 1<<42)) * time.Millisecond; {
	case d < time.Second:
		return fmt.Sprint(ms, " ms")
	case d < 2*time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.1f min", d.Minutes())
	default:
		return fmt.Sprintf("%.1f h", d.Hours())
	}
}

func (t RunTasks) String() string {
	text := fmt.Sprintf("%s of task time in %s", Duration(t.Milliseconds), counted(int(t.Count), "task"))
	if t.Joins > 1 {
		text += ", shared with " + counted(t.Joins-1, "other join")
	}
	if t.Count > 1 {
		text += "; the longest took " + Duration(t.Longest)
	}
	if t.Median > 0 {
		text += ", and the median " + Duration(t.Median)
	}
	if t.SpilledBytes > 0 {
		return text + "; " + bytesize.Format(t.SpilledBytes) + " spilled to disk"
	}
	return text + "; no spill"
}

func (s RunSide) String() string {
	text := strings.Join(s.Tables, ", ")
	if s.Rows != nil {
		text += ": " + rowsText(*s.Rows)
	}
	if s.Bytes != nil {
		text += ", " + bytesize.Format(*s.Bytes)
	} else if s.FileBytes != nil {
		text += ", from " + bytesize.Format(*s.FileBytes) + " of files"
	}
	if s.LargestTaskRows > 0 && s.MedianTaskRows == 0 {
		text += fmt.Sprintf("; %s in one task, none in the others", rowsText(s.LargestTaskRows))
	} else if s.LargestTaskRows > 0 {
		text += fmt.Sprintf("; %s in the fullest task, %s in the median", rowsText(s.LargestTaskRows), observed.Spell(s.MedianTaskRows))
	}
	return text
}

func rowsText(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return observed.Spell(n) + " rows"
}

func strategyText(s *explain.Selection) string {
	if s == nil {
		return "no join"
	}
	text := strings.TrimSpace(s.Strategy + " " + s.Type)
	if s.Build != "" {
		text += ", builds " + s.Build
	}
	return text
}

// writeRuns lists the first joins in full. JSON has more.
func (r *Report) writeRuns(text *strings.Builder) {
	const mostShown = 100
	if len(r.Runs) == 0 {
		return
	}
	text.WriteString("Joins, by the task time at stake:\n\n")
	shown := r.Runs[:min(len(r.Runs), mostShown)]
	for i, run := range shown {
		fmt.Fprintf(text, "%d. %s\n", i+1, Place{File: run.File, Execution: run.Execution})
		run.writeTo(text)
	}
	if more := r.Checked.Of - len(shown); more > 0 {
		fmt.Fprintf(text, "note: left out of this list: %s with less task time\n", counted(more, "join"))
	}
}

func (r *Run) writeTo(text *strings.Builder) {
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(text, "   %-9s %s\n", name, value)
		}
	}
	line("first", strategyText(r.First))
	line("final", strategyText(r.Final))
	line("keys", strings.Join(r.Keys, ", "))
	line("condition", r.Condition)
	line("left", r.Left.String())
	line("right", r.Right.String())
	if r.Rows != nil {
		line("output", rowsText(*r.Rows))
	}
	if r.Tasks.Count > 0 {
		line("tasks", r.Tasks.String())
	}
	if r.Tasks.MergedFrom > 0 {
		line("merged", fmt.Sprintf("%s partitions ran as one task, which may hide skew; spark.sql.adaptive.coalescePartitions.enabled=false shows it", observed.Spell(r.Tasks.MergedFrom)))
	}
	if r.State != Finished {
		line("state", string(r.State))
	}
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(r.Settings)) {
		settings = append(settings, key+"="+r.Settings[key])
	}
	line("settings", strings.Join(settings, ", "))
	text.WriteString("\n")
}
