package eventlog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// examine hands each join of an execution to the advisor, with its findings.
func (a *application) examine(e *execution) {
	runs := e.runs()
	sharing := map[*stage]int{}
	for _, r := range runs {
		for _, s := range r.stages {
			sharing[s]++
		}
	}
	where := &finding.Execution{Application: a.name, ApplicationID: a.id, ID: e.id, Description: e.description}
	failed := refused(e, runs)
	for _, r := range runs {
		var j *observed.Join
		var findings []finding.Finding
		if r.final != nil && r.operator().known {
			j, findings = r.record(a.advisor.floors)
		}
		row := r.row(j, a.now)
		row.File, row.Execution = a.log, where
		for _, s := range r.stages {
			row.Tasks.Joins = max(row.Tasks.Joins, sharing[s])
		}
		switch {
		case r == failed:
			row.State, findings = finding.Failed, []finding.Finding{r.refusedBroadcast(j)}
		case j != nil && row.State != finding.NotRun:
			findings = append(findings, r.worthTelling(check.Join(j, r.floorsFor(j, row, a.advisor.floors)), row)...)
		}
		if len(findings) == 0 {
			findings = r.straggler(row)
		}
		if len(findings) == 0 {
			findings = r.unchecked(j, row)
		}
		for i := range findings {
			a.place(&findings[i], r, row)
		}
		a.advisor.add(row, findings)
	}
}

// runs leaves out a join that the plan merely shows: one in a cache that was full, or in a command that another execution ran.
func (e *execution) runs() (runs []*run) {
	for _, h := range match(e.first, slices.Concat(e.retired, e.last)) {
		if r := newRun(e, h); len(r.stages) > 0 || !r.cached && (len(e.stages) > 0 || e.replanned && r.final == nil || !e.ended) {
			runs = append(runs, r)
		}
	}
	return runs
}

// slowTask is the milliseconds from which a task that did not finish is taken to have been stuck.
const slowTask = 5000

// floorsFor waives the floor for a nested loop that was stuck, or has a large side, as its pairs were not counted to the end.
func (r *run) floorsFor(j *observed.Join, row *finding.Run, floors check.Floors) check.Floors {
	left, right := j.Sides[0].Rows, j.Sides[1].Rows
	large := max(left.N, right.N) >= math.Sqrt(floors.Pairs) && !left.Times(right).IsKnown() && r.operator().isBroadcast()
	if !j.HasKeys && row.State != finding.Finished && (row.Tasks.Longest >= slowTask || large) {
		floors.Pairs = 0
	}
	return floors
}

// straggler finds a task that never finished and ran far longer than any that did, as on a key that both sides repeat.
func (r *run) straggler(row *finding.Run) []finding.Finding {
	const farLonger = 10
	done := merged(r.counted, func(s *stage) *tally { return &s.times })
	if row.State == finding.Finished || !r.operator().isPartitioned() || 2*done.tasks < row.Tasks.Count || row.Tasks.Longest < max(slowTask, farLonger*done.most) {
		return nil
	}
	return []finding.Finding{{
		Code: finding.Skew, Level: finding.Warning,
		Message:  fmt.Sprintf("a task had not finished after %s, and none that did took over %s", finding.Duration(row.Tasks.Longest), finding.Duration(done.most)),
		Evidence: []string{fmt.Sprintf("%d of %d tasks finished", done.tasks, row.Tasks.Count)},
		Fix:      "look for a key that both sides repeat, and join it apart or aggregate one side first",
	}}
}

// worthTelling drops what the counts suggest but the job did not pay for.
func (r *run) worthTelling(findings []finding.Finding, row *finding.Run) []finding.Finding {
	const quick, largeShuffle = 1000, 1 << 30 // milliseconds, and bytes
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		switch f.Code {
		case finding.NestedLoop: // a scan counts a whole batch, and a LIMIT or a first match ends the loop
			return (r.limited || !observed.YieldsPairs(r.operator().joinType)) && row.Tasks.Milliseconds < quick && row.State == finding.Finished
		case finding.BroadcastUnderestimated: // the size of a small one is mostly that of the page that it lies in
			return f.Level == finding.Info
		case finding.BroadcastMissed: // many a healthy job has a broadcast that comes late
			return r.operator().isBroadcast() && *cmp.Or(row.Left.Bytes, new(int64))+*cmp.Or(row.Right.Bytes, new(int64)) < largeShuffle
		}
		return false
	})
}

// unchecked says why a join that has no finding might have had one.
func (r *run) unchecked(j *observed.Join, row *finding.Run) []finding.Finding {
	f := finding.Finding{Code: finding.Unchecked, Level: finding.Warning, Fix: "look at the join in Spark's own UI"}
	switch {
	case r.final == nil, row.State == finding.NotRun && r.in.ended:
		return nil
	case j == nil:
		f.Message = fmt.Sprintf("Tenon cannot read this %s", r.operator().name)
	case row.State != finding.Finished && r.in.abandoned:
		f.Message = "the join was given up before its end, as the running executions took too much memory"
	case row.State == finding.Failed:
		f.Message = "the execution failed or was killed in this join's stage, and the tasks that finished show no fault of the join"
	case row.State != finding.Finished:
		f.Level, f.Message, f.Fix = finding.Info, "the log ends before this join does", "read the log again once the application has ended"
	case !j.HasKeys && !j.Sides[0].Rows.Plus(j.Sides[1].Rows).IsKnown() && !hasFewRows(j):
		f.Message = fmt.Sprintf("the log does not count the rows that this %s compares", r.operator().name)
	default:
		return nil
	}
	return []finding.Finding{f}
}

func hasFewRows(j *observed.Join) bool {
	return slices.ContainsFunc(j.Sides[:], func(s observed.Side) bool { return s.Rows.IsKnown() && s.Rows.N <= 1 })
}

var (
	// varying is a date or a serial number in a name.
	varying = lazyregexp.New(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d[\d_:.T-]{3,}`)
	number  = lazyregexp.New(`\b\d[\d.]*`)
)

// place gives a finding what tells its join from others, now and in the job's next run.
func (a *application) place(f *finding.Finding, r *run, row *finding.Run) {
	on := strings.Join(row.Keys, ", ")
	if on == "" {
		on = row.Condition
	}
	join := fmt.Sprintf("%s with %s", strings.Join(row.Left.Tables, ", "), strings.Join(row.Right.Tables, ", "))
	if on != "" {
		join += " on " + shortened(on, mostNameBytes)
	}
	f.File, f.Remedy = a.log, finding.Remedy{}
	f.Subject = varying().ReplaceAllString(a.name+": "+number().ReplaceAllString(join, "N"), "N")
	f.Evidence = append(f.Evidence, fmt.Sprintf("the %s joins %s", r.operator().name, join))
	if row.State != finding.Finished && f.Code != finding.Unchecked && len(r.stages) > 0 {
		f.Evidence = append(f.Evidence, "the join did not finish, so the counts are those so far")
	}
	if row.Tasks.Count > 0 {
		f.Evidence = append(f.Evidence, row.Tasks.String())
	}
	if f.Figures == nil {
		f.Figures = map[string]float64{}
	}
	f.Figures["task_time_ms"] = float64(row.Tasks.Milliseconds)
}
