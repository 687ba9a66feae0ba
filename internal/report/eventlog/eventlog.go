// Package eventlog gives advice on the joins of jobs that have run, from Spark's event logs.
//
// It follows each execution's plans and sums up its tasks in bounded space, then fills a record of each join for package check.
package eventlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/eventlog/logfile"
	"github.com/tenon-sql/tenon/internal/report/finding"
)

// Advisor gathers the advice on any number of logs.
type Advisor struct {
	report *finding.Report
	floors check.Floors
	ranking
}

// New returns an advisor that fills the report when it is closed.
func New(report *finding.Report, floors check.Floors) *Advisor {
	report.Checked.Logs, report.Runs = true, []*finding.Run{}
	return &Advisor{report: report, floors: floors}
}

// Read examines what a log has, and tells of what it lacks. After an error, which is that of reading it, the advice so far stands.
func (v *Advisor) Read(ctx context.Context, log logfile.Log) error {
	a := newApplication(v, log.Name)
	damage, err := log.Events(ctx, func(event string) bool { return handlerOf(event) != nil }, a.visit)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	a.finish()
	v.report.Checked.Files++
	switch {
	case err != nil:
		v.lacks(a, finding.Warning, "the log could not be read: "+err.Error())
	case damage != nil && !log.InProgress:
		v.lacks(a, finding.Warning, damage.Error())
	case damage != nil:
		v.lacks(a, finding.Info, "the log is still in progress, or its application was killed; "+damage.Error())
	case log.InProgress:
		v.lacks(a, finding.Info, "the log is still in progress, or its application was killed")
	}
	if log.Compacted {
		v.lacks(a, finding.Info, "the history server has compacted the log, and dropped its older executions")
	}
	if a.unreadable > 0 {
		v.lacks(a, finding.Warning, fmt.Sprintf("events that are damaged were passed over: %d", a.unreadable))
	}
	if a.tooLarge > 0 {
		v.lacks(a, finding.Warning, fmt.Sprintf("plans that are too large or too deep to hold were passed over: %d", a.tooLarge))
	}
	return err
}

func (v *Advisor) lacks(a *application, level finding.Level, message string) {
	v.add(nil, []finding.Finding{{
		Code: finding.Unchecked, Level: level, Place: finding.Place{File: a.log}, Subject: "the log of " + varying().ReplaceAllString(a.name, "N"),
		Message: message, Evidence: []string{"the joins that it does show were examined"}, Fix: "give the whole log of an application that has ended",
	}})
}

// add takes a join with its findings, or with no join those on a log.
func (v *Advisor) add(run *finding.Run, findings []finding.Finding) {
	if run != nil {
		if v.report.Checked.Of++; !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == finding.Unchecked }) {
			v.report.Checked.Joins++
		}
		v.addRun(run)
	}
	// What a baseline accepts must go first, so that it crowds nothing out.
	advice := &finding.Advice{Findings: findings}
	if v.report.Sift != nil && len(findings) > 0 {
		v.report.Sift(findings[0].File, advice)
	}
	for _, f := range advice.Findings {
		v.addFinding(ranked{f, run})
	}
}

// Close puts the joins and the findings in the report, those with the most task time first.
func (v *Advisor) Close() {
	findings, runs := v.best()
	index := map[*finding.Run]int{}
	for i, run := range runs {
		index[run] = i
	}
	for _, f := range findings {
		if f.run != nil {
			f.Join, f.Execution = new(index[f.run]), f.run.Execution
		}
		v.report.Findings = append(v.report.Findings, f.Finding)
	}
	v.report.Runs = append(v.report.Runs, runs...)
	if v.leftOut > 0 {
		v.report.Findings = append(v.report.Findings, finding.Finding{
			Code: finding.Unchecked, Level: cmp.Or(v.worstLeftOut, finding.Info), Place: findings[0].Place, Evidence: []string{},
			Message: fmt.Sprintf("findings that are left out, of this level or below: %d", v.leftOut), Fix: "give fewer logs at a time",
		})
	}
}
