package rewrite

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// apply adds each rewrite to the hints' edits, if the statement with all of them still passes what it passed alone.
func (r *rewriter) apply(offered []*draft) ([]finding.Edit, error) {
	var edits []edit
	for _, hint := range r.advice.Edits {
		edits = append(edits, edit{hint.Span, words("%s", hint.Text)})
	}
	var applied []*draft
	for _, d := range offered {
		together, apart := inOrder(slices.Concat(edits, d.edits))
		var err error
		if slices.ContainsFunc(d.findings, func(f *finding.Finding) bool { return f.Fixed }) {
			err = refusal("a hint mends the join")
		} else if d.fromSample {
			err = refusal("it was measured on a sample")
		} else if !apart {
			err = refusal("it overlaps another change; run advise again on the result")
		} else if len(edits) > 0 {
			_, err = r.verify(together, append(slices.Clip(applied), d)...)
			if _, isOwn := reasonOf(err); isOwn {
				err = refusal("it does not go with another change; run advise again on the result")
			}
		}
		if reason, isOwn := reasonOf(err); isOwn {
			d.findings[0].Rewrite.Withheld = reason
			continue
		} else if err != nil {
			return nil, err
		}
		edits, applied = together, append(applied, d)
		for _, f := range d.findings {
			f.Fixed = true
		}
	}
	typed := make([]finding.Edit, len(edits))
	for i, e := range edits {
		typed[i].Span, _ = r.typedSpan(e.Span)
		typed[i].Text, _ = r.typed(e.with)
	}
	return typed, nil
}

// typed spells a text with the user's variables. It reports false if a piece starts or ends within the value of one.
func (r *rewriter) typed(t text) (string, bool) {
	var out strings.Builder
	for _, p := range t {
		if out.WriteString(p.words); p.End == 0 {
			continue
		}
		span, ok := r.typedSpan(p.Span)
		if !ok {
			return "", false
		}
		out.WriteString(r.q.Typed[span.Start:span.End])
	}
	return out.String(), true
}

func (r *rewriter) typedSpan(span syntax.Span) (syntax.Span, bool) {
	start, startOK := r.q.TypedAt(span.Start)
	end, endOK := r.q.TypedAt(span.End)
	return syntax.Span{Start: start, End: end}, startOK && endOK
}
