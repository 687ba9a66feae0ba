package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// text is SQL in pieces. Those that are the user's stay spans of the script, so that they can be printed with their variables.
type text []piece

// piece is new words, or else a span.
type piece struct {
	words string
	syntax.Span
}

func words(format string, args ...any) text { return text{{words: fmt.Sprintf(format, args...)}} }

func copied(span syntax.Span) text { return text{{Span: span}} }

// fill puts the next part in place of each # in pattern.
func fill(pattern string, parts ...text) (filled text) {
	for i, between := range strings.Split(pattern, "#") {
		if i > 0 {
			filled = append(filled, parts[i-1]...)
		}
		filled = append(filled, piece{words: between})
	}
	return filled
}

func separated(parts []text, by string) (all text) {
	for i, part := range parts {
		if i > 0 {
			all = append(all, piece{words: by})
		}
		all = append(all, part...)
	}
	return all
}

func (t text) in(script string) string {
	var out strings.Builder
	for _, p := range t {
		out.WriteString(p.words + script[p.Start:p.End])
	}
	return out.String()
}

func (t text) copies(span syntax.Span) bool {
	return slices.ContainsFunc(t, func(p piece) bool { return p.Holds(span) })
}

// origin returns the position that a byte of the text was copied from, or zero if it is new.
func (t text) origin(offset int) diag.Pos {
	for _, p := range t {
		if offset -= len(p.words); offset < 0 {
			break
		}
		if offset < p.End-p.Start {
			return diag.Pos(p.Start + offset + 1)
		}
		offset -= p.End - p.Start
	}
	return 0
}

// edit replaces a span of the script.
type edit struct {
	syntax.Span
	with text
}

func insertion(at int, with text) edit { return edit{syntax.Span{Start: at, End: at}, with} }

// inOrder sorts edits and takes equal ones as one. It reports false if any overlap.
func inOrder(edits []edit) ([]edit, bool) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	edits = slices.CompactFunc(edits, func(a, b edit) bool { return a.Span == b.Span && slices.Equal(a.with, b.with) })
	for i := 1; i < len(edits); i++ {
		if edits[i].Start < edits[i-1].End {
			return nil, false
		}
	}
	return edits, true
}

// edited copies a span, with edits that are in order.
func edited(span syntax.Span, edits ...edit) (out text) {
	for _, e := range edits {
		out = append(append(out, piece{Span: syntax.Span{Start: span.Start, End: e.Start}}), e.with...)
		span.Start = e.End
	}
	return append(out, piece{Span: span})
}
