package finding

import (
	"cmp"
	"slices"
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

// AddEditsOf takes the edits of an earlier statement, which has had none so far.
func (a *Advice) AddEditsOf(file string, edits []Edit) {
	if a.earlier == nil {
		a.earlier = map[string][]Edit{}
	}
	if len(edits) > 0 {
		a.earlier[file] = append(a.earlier[file], edits...)
	}
}

func (r *Report) addEarlierEdits(advice *Advice) {
	for file, edits := range advice.earlier {
		r.Edits[file] = append(r.Edits[file], edits...)
		slices.SortStableFunc(r.Edits[file], func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	}
}
