package finding

import (
	"fmt"
	"io"
	"strings"
)

// WriteText prints the report for people.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for i, f := range r.Findings {
		f.writeTo(&text)
		text.WriteString(r.RewriteText(i) + "\n")
	}
	r.writeRuns(&text)
	for _, note := range r.Notes {
		fmt.Fprintf(&text, "note: %s\n", note)
	}
	if len(r.Findings) == 0 {
		text.WriteString("No findings.\n")
	} else {
		text.WriteString(counted(len(r.Findings), "finding") + ".\n")
	}
	if r.Accepted != (Accepted{}) {
		fmt.Fprintln(&text, r.Accepted)
	}
	fmt.Fprintln(&text, r.Checked)
	_, err := io.WriteString(w, text.String())
	return err
}

func (f Finding) writeTo(text *strings.Builder) {
	fmt.Fprintf(text, "%s: %s [%s] %s\n", f.Place, f.Level, f.Code, f.Message)
	if f.Excerpt != "" {
		fmt.Fprintln(text, f.Excerpt)
	}
	for _, fact := range f.Evidence {
		fmt.Fprintf(text, "  - %s\n", fact)
	}
	fmt.Fprintf(text, "  fix: %s\n", f.Fix)
	if outcome := f.Outcome(); outcome != "" {
		fmt.Fprintf(text, "       %s\n", outcome)
	}
}
