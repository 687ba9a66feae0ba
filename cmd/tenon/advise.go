package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/htmlreport"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

var adviceFormats = []string{"text", "json", "sarif", "html"}

// adviser is one run of tenon advise.
type adviser struct {
	*app
	command        *cobra.Command
	flags          scriptFlags
	format, failOn string
	fix            bool
	each           bool
	options        advise.Options
	files          adviceFiles
	eventLogs      []string

	report  *finding.Report
	queries []htmlreport.Query
	// examined says that a query has been listed, and metQuery that one was at least found. Without one, ifNoQuery fails the run.
	examined, metQuery bool
	ifNoQuery          error
}

func (a *app) adviseCommand() *cobra.Command {
	v := &adviser{app: a, report: finding.NewReport()}
	v.command = &cobra.Command{
		Use:   "advise [SQL | -f FILE | -f FOLDER | -f - | --each FILE... | --event-log PATH]",
		Short: "Say what will go wrong with these joins in Spark, and how to fix it",
		Example: `  tenon advise -f examples/advice/skew.sql
  tenon advise -f examples/advice/broadcast-missed.sql --fix
  tenon advise --catalog tables.json -f jobs/ --fail-on warning
  tenon advise --catalog tables.json -f jobs/ --baseline baseline.json --format sarif -o tenon.sarif
  tenon advise --event-log s3://logs/spark-events/ --fail-on warning
  tenon advise --data examples/shop -f examples/tour.sql --format html > advice.html`,
		RunE: a.work(v.run, os.Interrupt),
	}
	v.flags.register(v.command)
	v.files.register(v.command)
	v.flags.samples = true
	v.command.Flags().BoolVar(&v.each, "each", false, "take the arguments as files or folders, and each file as a job of its own")
	choiceFlag(v.command, &v.format, "format", "how to print", adviceFormats...)
	v.command.Flags().Var(eachInto(&v.eventLogs, "PATH", nonEmpty), "event-log", "examine the jobs in Spark's event log at `PATH`, or in a folder of them; may be repeated")
	choiceFlag(v.command, &v.failOn, "fail-on", "exit with 1 on a finding of this level or above",
		"never", string(finding.Info), string(finding.Warning), string(finding.Error))
	v.command.Flags().BoolVar(&v.fix, "fix", false, "print the SQL with its hints put right, and not the findings")
	v.command.Flags().BoolVar(&v.options.Rewrite, "rewrite", false, "add SQL for what no hint mends, once both forms have been run; with --fix, apply it")
	return v.command
}

func (v *adviser) run(ctx context.Context, args []string) error {
	if named := strings.TrimPrefix(strings.ToLower(filepath.Ext(v.files.output)), "."); slices.Contains(adviceFormats, named) && !v.command.Flags().Changed("format") {
		v.format = named
	}
	if err := v.checkLogFlags(args); err != nil {
		return err
	}
	if v.fix && (v.format == "html" || v.format == "sarif") {
		return usagef("--fix prints SQL, or with --format json adds it to the findings")
	}
	if err := v.throughGate(ctx, args, func() error { return v.examineAll(ctx, args) }); err != nil {
		return err
	}
	return v.conclude(v.format == "text" && !v.fix && !v.files.savesOutput())
}

func (v *adviser) examineAll(ctx context.Context, args []string) error {
	files := v.flags.files
	switch {
	case len(v.eventLogs) > 0:
		return v.examineLogs(ctx)
	case v.each && (len(args) == 0 || len(files)+len(v.flags.inline) > 0 || slices.Contains(args, storage.Stdin)):
		return usagef("--each takes files and folders as its arguments, and no other SQL")
	case v.each:
		return v.examineJobs(ctx, args)
	case !slices.ContainsFunc(files, isFolder):
		return v.examineScripts(ctx, args)
	case len(args)+len(v.flags.inline) > 0 || slices.ContainsFunc(files, func(path string) bool { return !isFolder(path) }):
		return usagef("a folder of SQL goes only with other folders; --each takes files too, each as a job of its own")
	}
	return v.examineJobs(ctx, files)
}

// conclude ends a run with its count of joins, on standard error unless the report has shown it.
func (v *adviser) conclude(countShown bool) error {
	failure := v.failure()
	if failure != nil {
		v.console.Error(failure)
		failure = errReported
	}
	if !countShown {
		if v.report.Accepted != (finding.Accepted{}) {
			v.console.Say(v.report.Accepted.String())
		}
		v.console.Say(v.report.Checked.String())
	}
	return failure
}

func (v *adviser) failure() error {
	if n := v.report.CountFrom(finding.Level(v.failOn)); n > 0 && v.failOn != "never" && v.files.newBaseline == "" {
		return fmt.Errorf("findings of the level %s or above: %d", v.failOn, n)
	}
	return v.nothingExamined()
}
