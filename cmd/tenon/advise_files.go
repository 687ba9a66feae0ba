package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/report/baseline"
	"github.com/tenon-sql/tenon/internal/report/gate"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// adviceFiles names the files that advise writes, and the baseline that it reads.
type adviceFiles struct{ output, baseline, newBaseline string }

func (f *adviceFiles) register(command *cobra.Command) {
	flags := command.Flags()
	flags.VarP(into(&f.output, "FILE", nonEmpty), "output", "o", "write to `FILE`, in the format that its extension names (default: standard output)")
	flags.Var(into(&f.baseline, "FILE", localFile), "baseline", "leave out the findings that `FILE` holds")
	flags.Var(into(&f.newBaseline, "FILE", localFile), "write-baseline", "accept all of this run's findings, and write them to `FILE` for --baseline")
}

func (f *adviceFiles) savesOutput() bool { return f.output != "" && f.output != "-" }

func localFile(path string) (string, error) {
	if path == "-" || storage.IsRemote(path) {
		return "", errors.New("name a local file, as its paths start in its folder")
	}
	return nonEmpty(path)
}

// throughGate prints what examine finds, less what is accepted. Files are started first, so that one that cannot be written wastes no work.
func (v *adviser) throughGate(ctx context.Context, args []string, examine func() error) error {
	if err := cmp.Or(v.checkDiffable(), v.checkTargets(args)); err != nil {
		return err
	}
	known, err := v.files.openBaseline()
	if err != nil {
		return err
	}
	store := &storage.Store{TempDir: v.flags.tempDir}
	defer func() { _ = store.Close() }()
	var output, newBaseline *storage.Writer
	if v.files.savesOutput() {
		if output, err = store.Create(ctx, v.files.output); err != nil {
			return err
		}
		defer output.Abort()
		v.stdout = output
	}
	if v.files.newBaseline != "" {
		if newBaseline, err = store.Create(ctx, v.files.newBaseline); err != nil {
			return err
		}
		defer newBaseline.Abort()
	}
	v.typed = map[string]string{}
	g := gate.New(v.typed, known)
	v.report.Sift = g.Sift
	if err := examine(); err != nil {
		return err
	}
	var usedInPart []string
	if v.each { // a hook's few files need not read every view
		usedInPart = v.flags.initFiles
	}
	g.Close(v.report, usedInPart...)
	if newBaseline != nil {
		if err := v.saveBaseline(known, newBaseline); err != nil {
			return err
		}
	}
	if err := v.print(); err != nil || output == nil {
		return err
	}
	return output.Commit()
}

// openBaseline returns an empty one for --write-baseline, and nil if there is neither flag.
func (f *adviceFiles) openBaseline() (*baseline.Baseline, error) {
	switch {
	case f.baseline != "" && f.newBaseline != "":
		return nil, usagef("--write-baseline writes all the findings anew, so leave out --baseline")
	case f.newBaseline != "":
		return baseline.New(f.newBaseline), nil
	case f.baseline == "":
		return nil, nil
	}
	known, err := baseline.Open(f.baseline)
	if err != nil {
		return nil, usagef("--baseline %s: %w; --write-baseline writes one", f.baseline, err)
	}
	return known, nil
}

func (v *adviser) saveBaseline(found *baseline.Baseline, file *storage.Writer) error {
	n, err := found.Write(file)
	if err != nil {
		return err
	}
	if err := file.Commit(); err != nil {
		return err
	}
	v.note(fmt.Sprintf("findings written to %s: %d", v.files.newBaseline, n))
	return nil
}

// checkTargets refuses to write over what the run reads. Only a script may be replaced, by its own mended text.
func (v *adviser) checkTargets(args []string) error {
	f, scripts := v.files, v.flags.files
	if v.each {
		scripts = args
	}
	others := slices.Concat(v.flags.initFiles, v.flags.catalogs, v.flags.propertiesFiles)
	data := slices.Concat(v.flags.folders, v.eventLogs)
	for _, table := range v.flags.tables {
		data = append(data, table.files.Path)
	}
	check := func(flag, target string, scripts []string) error {
		if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		ending := strings.ToLower(filepath.Ext(target))
		isScript, isReport := slices.Contains(scriptEndings, ending), slices.Contains(reportEndings, ending)
		if slices.ContainsFunc(slices.Concat(scripts, others, data), func(path string) bool { return sameFile(path, target) }) ||
			isScript && inAny(scripts, target) || !isReport && inAny(data, target) {
			return usagef("%s would replace %s, which this run reads", flag, target)
		}
		return nil
	}
	if err := check("--write-baseline", f.newBaseline, scripts); err != nil || !f.savesOutput() {
		return err
	}
	if baseline.IsAt(f.output) || f.newBaseline != "" && storage.Resolved(f.output) == storage.Resolved(f.newBaseline) {
		return usagef("-o would replace the baseline %s", f.output)
	}
	if v.printsSQL() && v.takesOneScript() {
		scripts = nil
	}
	return check("-o", f.output, scripts)
}

// reportEndings are those of files that an earlier run may have left in a folder of data.
var reportEndings = []string{".txt", ".json", ".sarif", ".html", ".sql", ".hql", ".diff", ".patch"}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

func inAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		relative, err := filepath.Rel(storage.Resolved(folder), storage.Resolved(path))
		return err == nil && filepath.IsLocal(relative)
	})
}
