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

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (v *adviser) examineScripts(ctx context.Context, args []string) error {
	scripts, err := v.scripts(ctx, &v.flags, args)
	if err != nil {
		return err
	}
	return v.examine(ctx, scripts...)
}

// examineJobs takes each of the files, and each .sql file under the folders, as a job of its own.
func (v *adviser) examineJobs(ctx context.Context, roots []string) error {
	paths, err := scriptsIn(roots)
	if err != nil {
		return err
	}
	for _, path := range paths {
		text, err := v.readScript(ctx, path)
		if err != nil {
			return err
		}
		if err := v.examine(ctx, script{path, text}); err != nil && !errors.Is(err, session.ErrNoQuery) {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	// A hook is given whichever files have changed, and those may hold no query.
	if !v.examined && slices.ContainsFunc(roots, isFolder) {
		return fmt.Errorf("no .sql file under %s holds a query", strings.Join(roots, ", "))
	}
	return nil
}

// scriptsIn lists each script once, however many of the files and folders hold it.
func scriptsIn(roots []string) (paths []string, err error) {
	listed := map[string]bool{}
	list := func(path string) {
		if whole := storage.Resolved(path); !listed[whole] {
			paths, listed[whole] = append(paths, path), true
		}
	}
	for _, root := range roots {
		if !isFolder(root) {
			list(root)
			continue
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".sql") {
				list(path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// examine takes scripts as the steps of one job.
func (v *adviser) examine(ctx context.Context, scripts ...script) error {
	defer v.console.StopProgress()
	var name string
	v.options.Sift = func(advice *finding.Advice) { v.report.Sift(name, advice) }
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
		return nil
	}
	return v.withDryRun(ctx, v.command, &v.flags.sessionFlags, func(d *session.DryRun) error {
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
}
