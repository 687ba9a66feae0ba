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

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/htmlreport"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// adviser is one run of tenon advise.
type adviser struct {
	*app
	command        *cobra.Command
	flags          scriptFlags
	format, failOn string
	fix            bool

	report   *advise.Report
	queries  []htmlreport.Query
	examined bool
}

func (a *app) adviseCommand() *cobra.Command {
	v := &adviser{app: a, report: advise.NewReport()}
	v.command = &cobra.Command{
		Use:   "advise [SQL | -f FILE | -f FOLDER | -f -]",
		Short: "Say what will go wrong with these joins in Spark, and how to fix it",
		Example: `  tenon advise -f examples/advice/skew.sql
  tenon advise -f examples/advice/broadcast-missed.sql --fix
  tenon advise --catalog tables.json -f jobs/ --fail-on warning
  tenon advise --data examples/shop -f examples/tour.sql --format html > advice.html`,
		RunE: a.work(v.run, os.Interrupt),
	}
	v.flags.register(v.command)
	choiceFlag(v.command, &v.format, "format", "how to print", "text", "json", "html")
	choiceFlag(v.command, &v.failOn, "fail-on", "exit with 1 on a finding of this level or above",
		"never", string(advise.Info), string(advise.Warning), string(advise.Error))
	v.command.Flags().BoolVar(&v.fix, "fix", false, "print the SQL with its hints put right, and not the findings")
	return v.command
}

func (v *adviser) run(ctx context.Context, args []string) error {
	if v.fix && v.format == "html" {
		return usagef("--fix prints SQL, or with --format json adds it to the findings")
	}
	examine := v.examineScripts
	if slices.ContainsFunc(v.flags.files, isFolder) {
		examine = v.examineFolder
	}
	if err := examine(ctx, args); err != nil {
		return err
	}
	if err := v.print(); err != nil || v.failOn == "never" {
		return err
	}
	if n := v.report.CountFrom(advise.Level(v.failOn)); n > 0 {
		return fmt.Errorf("findings of the level %s or above: %d", v.failOn, n)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (v *adviser) examineScripts(ctx context.Context, args []string) error {
	if v.fix && len(v.flags.files) > 1 {
		return usagef("--fix prints one script, so give -f once")
	}
	scripts, err := v.scripts(ctx, &v.flags, args)
	if err != nil {
		return err
	}
	edits, err := v.examine(ctx, scripts...)
	if v.fix {
		v.report.FixedSQL = advise.Apply(scripts[0].text, 0, edits)
	}
	return err
}

// examineFolder takes each .sql file under a folder as a job of its own.
func (v *adviser) examineFolder(ctx context.Context, args []string) error {
	if v.fix || len(args)+len(v.flags.inline)+len(v.flags.files) > 1 {
		return usagef("a folder of SQL goes with neither --fix nor other SQL")
	}
	err := filepath.WalkDir(v.flags.files[0], func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.EqualFold(filepath.Ext(path), ".sql") {
			return err
		}
		text, err := v.readScript(ctx, path)
		if err != nil {
			return err
		}
		if _, err := v.examine(ctx, script{path, text}); err != nil && !errors.Is(err, session.ErrNoQuery) {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	if err == nil && !v.examined {
		return fmt.Errorf("no .sql file under %s holds a query", v.flags.files[0])
	}
	return err
}

// examine takes scripts as the steps of one job.
func (v *adviser) examine(ctx context.Context, scripts ...script) (edits []advise.Edit, err error) {
	defer v.console.StopProgress()
	var name string
	visit := func(st *session.Statement) error {
		v.console.StartProgress()
		advice, plan, err := st.Advise(ctx)
		if err != nil {
			return err
		}
		if v.examined = true; st.Prepares() && len(advice.Joins)+len(advice.Findings) == 0 {
			return nil
		}
		v.report.Add(name, advice)
		v.queries = append(v.queries, htmlreport.Query{File: name, SQL: st.Source.Text, Plan: plan, Advice: advice})
		edits = append(edits, advice.Edits...)
		return nil
	}
	err = v.withDryRun(ctx, v.command, &v.flags.sessionFlags, func(d *session.DryRun) error {
		return eachScript(scripts, func(one script, last bool) error {
			if name = one.path; name == storage.Stdin {
				name = ""
			}
			return d.EachQuery(ctx, one.text, last, visit)
		})
	})
	return edits, err
}

func (v *adviser) print() error {
	switch {
	case v.format == "html":
		return v.printPage(v.queries)
	case !v.fix || v.format == "json":
		return v.printReport(v.report, v.format)
	}
	for _, finding := range v.report.Findings {
		if !finding.Fixed && !v.flags.silent {
			v.console.Note(fmt.Sprintf("%s: no hint mends [%s] %s", finding.Place, finding.Code, finding.Message))
		}
	}
	text := v.report.FixedSQL
	if len(v.flags.files) == 0 && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return v.printExactly(text)
}
