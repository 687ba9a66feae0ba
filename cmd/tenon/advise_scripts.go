package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/htmlreport"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

var scriptEndings = []string{".sql", ".hql"}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (v *adviser) examineScripts(ctx context.Context, args []string) error {
	scripts, err := v.scriptsAsTheyAre(ctx, &v.flags, args)
	if err != nil {
		return err
	} else if v.fix && v.takesOneScript() && scripts[0].fault != nil { // there is no SQL to print
		return scripts[0].fault
	}
	first, err := v.initScripts(ctx)
	if err != nil {
		return err
	}
	if err = v.examine(ctx, first, scripts); v.failOn == "never" {
		v.ifNoQuery = session.ErrNoQuery
	}
	return err
}

// examineJobs takes each of the files, and each script under the folders, as a job of its own.
func (v *adviser) examineJobs(ctx context.Context, roots []string) error {
	first, err := v.initScripts(ctx)
	if err != nil {
		return err
	}
	for _, job := range scriptsIn(roots) {
		if job.fault == nil {
			job.text, job.fault = v.readScript(ctx, job.path)
		}
		if errors.As(job.fault, new(usageError)) && slices.Contains(roots, job.path) {
			return job.fault
		}
		if err := v.examine(ctx, first, []script{job}); err != nil {
			return err
		}
	}
	// A hook is given whichever files have changed, and those may hold no query.
	if slices.ContainsFunc(roots, isFolder) {
		v.ifNoQuery = fmt.Errorf("no .sql or .hql file under %s holds a query", strings.Join(roots, ", "))
	}
	return nil
}

// scriptsIn lists each script once, however many of the files and folders hold it, and each folder that cannot be read. It reads none.
func scriptsIn(roots []string) (scripts []script) {
	listed := map[string]bool{}
	list := func(path string, fault error) {
		if whole := storage.Resolved(path); !listed[whole] {
			scripts, listed[whole] = append(scripts, script{path: path, fault: fault}), true
		}
	}
	for _, root := range roots {
		if !isFolder(root) {
			list(root, nil)
			continue
		}
		// The separator makes the walk enter a folder that is a link.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				list(path, err)
			} else if slices.Contains(scriptEndings, strings.ToLower(filepath.Ext(path))) && !isFolder(path) {
				list(path, checkRegular(path))
			}
			return nil
		})
	}
	return scripts
}

// checkRegular refuses what might never end, such as a pipe.
func checkRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	return err
}

func (v *adviser) initScripts(ctx context.Context) ([]script, error) {
	return v.readScripts(ctx, v.flags.initFiles)
}

// examine takes scripts as the steps of one job, after those that only prepare for it.
func (v *adviser) examine(ctx context.Context, first, scripts []script) error {
	return v.withNewSession(ctx, v.command, &v.flags.sessionFlags, func(s *session.Session) error {
		return s.DryRun(ctx, func(d *session.DryRun) error { return v.review(ctx, d, first, scripts) })
	})
}

func (v *adviser) review(ctx context.Context, d *session.DryRun, first, scripts []script) error {
	defer v.console.StopProgress()
	review := d.Review(session.Reviewer{Examine: func(st *session.Statement) error { return v.examineStatement(ctx, st) }, Unchecked: v.addFailed})
	for i, one := range slices.Concat(first, scripts) {
		step := session.Script{Name: one.name(), Text: one.text, Prepares: i < len(first), Last: i == len(first)+len(scripts)-1}
		if one.path != "" && !step.Prepares {
			v.report.Checked.Files++
		}
		if one.fault != nil {
			v.addFailed(unreadable(one))
		}
		if err := review.Take(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (v *adviser) examineStatement(ctx context.Context, st *session.Statement) error {
	v.console.StartProgress()
	v.options.Sift = func(advice *finding.Advice) { v.report.Sift(st.File(), advice) }
	advice, plan, err := st.Advise(ctx, v.options)
	if err != nil {
		return err
	}
	if v.metQuery = true; st.Prepares() && len(advice.Joins)+len(advice.Findings)+advice.Unplanned == 0 {
		return nil
	}
	v.examined = true
	v.report.Add(st.File(), advice)
	v.queries = append(v.queries, htmlreport.Query{File: st.File(), SQL: st.Source.Text, Plan: plan, Advice: advice})
	return nil
}

func (v *adviser) addFailed(advice *finding.Advice) {
	v.metQuery = true
	v.report.Add(advice.File, advice)
}

func unreadable(s script) *finding.Advice {
	f := finding.Finding{
		Code: finding.Unchecked, Level: finding.Warning, Place: finding.Place{File: s.name(), Line: 1, Column: 1}, Recurs: true,
		Message: "the file could not be read: " + s.fault.Error(), Evidence: []string{"none of its joins is checked or counted"}, Fix: "make it a file that can be read, or move it",
	}
	if unfit, ok := errors.AsType[unfitScript](s.fault); ok {
		f.Line, f.Column, f.Fix = unfit.line, unfit.column, unfit.remedy
	}
	return &finding.Advice{Query: finding.Query{Place: f.Place}, Findings: []finding.Finding{f}, Failed: true}
}

// nothingExamined fails a run that has looked at no query, whatever --fail-on says, unless the user has accepted each reason.
func (v *adviser) nothingExamined() error {
	switch {
	case !v.metQuery:
		return v.ifNoQuery
	case v.examined || v.files.newBaseline != "":
		return nil
	}
	if i := slices.IndexFunc(v.report.Findings, func(f finding.Finding) bool { return f.Code == finding.Unchecked }); i >= 0 {
		return fmt.Errorf("no query could be examined: %s: %s", v.report.Findings[i].Place, v.report.Findings[i].Message)
	}
	return nil
}
