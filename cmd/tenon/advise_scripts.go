package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/htmlreport"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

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
		v.report.FixedSQL = finding.Apply(scripts[0].text, 0, edits)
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
func (v *adviser) examine(ctx context.Context, scripts ...script) (edits []finding.Edit, err error) {
	defer v.console.StopProgress()
	var name string
	visit := func(st *session.Statement) error {
		v.console.StartProgress()
		advice, plan, err := st.Advise(ctx, v.options)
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
			if one.path != "" {
				v.report.Checked.Files++
			}
			return d.EachQuery(ctx, one.text, last, visit)
		})
	})
	return edits, err
}
