package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/patch"
)

func (v *adviser) print() error {
	if v.fix {
		v.applyEdits()
	}
	switch {
	case v.format == "html":
		return v.printPage(v.queries)
	case !v.fix || v.format == "json":
		return v.printReport(v.report, v.format)
	}
	for _, f := range v.report.Findings {
		if !f.Fixed && !v.flags.silent {
			v.console.Note(fmt.Sprintf("%s: no hint mends [%s] %s", f.Place, f.Code, f.Message))
		}
	}
	if v.report.Diff != nil {
		return v.printExactly(*v.report.Diff)
	}
	text := v.report.FixedSQL
	if len(v.flags.files) == 0 && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return v.printExactly(text)
}

// takesOneScript goes by the command line, so that what is printed does not depend on how many files a folder holds.
func (v *adviser) takesOneScript() bool {
	return !v.each && len(v.flags.files) <= 1 && !slices.ContainsFunc(v.flags.files, isFolder)
}

// applyEdits gives the report the one script as it would be, or a diff of them all.
func (v *adviser) applyEdits() {
	var diff strings.Builder
	for _, file := range slices.Sorted(maps.Keys(v.report.Edits)) {
		typed := v.typed[file]
		text := withoutByteOrderMark([]byte(typed))
		edited := finding.Apply(text, 0, v.report.Edits[file])
		if v.takesOneScript() {
			v.report.FixedSQL = edited
			return
		}
		diff.WriteString(patch.File(file, typed, strings.TrimSuffix(typed, text)+edited))
	}
	v.report.Diff = new(diff.String())
}
