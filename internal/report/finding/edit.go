package finding

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// Edit replaces a span of the script with Text.
type Edit struct {
	syntax.Span
	Text string
}

// Apply makes edits, which are in order, to a text that starts at offset in the script.
func Apply(text string, offset int, edits []Edit) string {
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		out.WriteString(text[done : edit.Start-offset])
		out.WriteString(edit.Text)
		done = edit.End - offset
	}
	return out.String() + text[done:]
}
