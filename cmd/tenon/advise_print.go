package main

import (
	"fmt"
	"strings"
)

func (v *adviser) print() error {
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
	text := v.report.FixedSQL
	if len(v.flags.files) == 0 && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return v.printExactly(text)
}
