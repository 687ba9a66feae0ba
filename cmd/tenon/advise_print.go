package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/patch"
	"github.com/tenon-sql/tenon/internal/report/sarif"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func (v *adviser) print() error {
	if v.fix {
		v.applyEdits()
	}
	switch {
	case v.format == "html":
		return v.printPage(v.report, v.queries)
	case v.format == "sarif":
		return v.printSARIF()
	case v.printsSQL():
		return v.printSQL()
	}
	return v.printReport(v.report, v.format)
}

func (v *adviser) note(text string) {
	if !v.flags.silent {
		v.console.Note(text)
	}
}

func (v *adviser) printSARIF() error {
	options := sarif.Options{Version: version(), Folder: ".", Unnamed: "command-line"}
	if slices.Contains(v.flags.files, storage.Stdin) {
		options.Unnamed = "standard-input"
	}
	return sarif.Write(v.console.Beside(v.stdout), v.report, options)
}

// printsSQL reports whether the output is a script or a diff, and not the findings.
func (v *adviser) printsSQL() bool { return v.fix && v.format == "text" }

func (v *adviser) printSQL() error {
	for i, f := range v.report.Findings {
		if !f.Fixed {
			v.note(fmt.Sprintf("%s: no hint mends [%s] %s", f.Place, f.Code, f.Message) + strings.TrimRight("\n"+v.report.RewriteText(i), "\n"))
		}
	}
	for _, note := range v.report.Notes {
		v.note(note)
	}
	if v.report.Diff != nil {
		return v.printExactly(*v.report.Diff)
	}
	text := v.report.FixedSQL
	if len(v.flags.files) == 0 && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	mark, _ := v.typedScript(v.onlyScript())
	return v.printExactly(mark + text)
}

// takesOneScript goes by the command line, so that what is printed does not depend on how many files a folder holds.
func (v *adviser) takesOneScript() bool {
	return !v.each && len(v.flags.files) <= 1 && !slices.ContainsFunc(v.flags.files, isFolder)
}

func (v *adviser) onlyScript() string {
	if len(v.flags.files) == 0 || v.flags.files[0] == storage.Stdin {
		return ""
	}
	return v.flags.files[0]
}

// typedScript parts a script's byte order mark from the text that edits count into.
func (v *adviser) typedScript(file string) (mark, text string) {
	text = withoutByteOrderMark([]byte(v.typed[file]))
	return strings.TrimSuffix(v.typed[file], text), text
}

// checkDiffable refuses steps of a job that no diff could name, or that it would change twice.
func (v *adviser) checkDiffable() error {
	if !v.fix || v.takesOneScript() {
		return nil
	}
	named := map[string]bool{}
	for _, file := range v.flags.files {
		path := storage.Resolved(file)
		if file == storage.Stdin || named[path] && !isFolder(file) {
			return usagef("several scripts give a diff, so each must be a file, and be named once")
		}
		named[path] = true
	}
	return nil
}

// applyEdits gives the report the one script as it would be, or a diff of them all.
func (v *adviser) applyEdits() {
	if v.takesOneScript() {
		_, text := v.typedScript(v.onlyScript())
		v.report.FixedSQL = finding.Apply(text, 0, v.report.Edits[v.onlyScript()])
		return
	}
	var changes []patch.Change
	for file, edits := range v.report.Edits {
		mark, text := v.typedScript(file)
		changes = append(changes, patch.Change{Path: file, Before: mark + text, After: mark + finding.Apply(text, 0, edits)})
	}
	diff, folder := patch.Of(changes)
	if v.report.Diff = &diff; folder != "." {
		v.report.Notes = append(v.report.Notes, "the diff's paths start in "+folder+", so apply it there")
	}
}
