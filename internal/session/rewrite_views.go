package session

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// offers is what --rewrite has made of a statement so far. A view's may be asked for at each use.
type offers struct {
	findings []finding.Finding
	edited   bool
}

func (o *offers) at(pos diag.Pos, code finding.Code) *finding.Finding {
	if i := slices.IndexFunc(o.findings, func(f finding.Finding) bool { return f.Pos == pos && f.Code == code }); i >= 0 {
		return &o.findings[i]
	}
	return nil
}

// definitionOf returns the statement that made the view which a position is in, and the position there. That may be nil.
func (st *Statement) definitionOf(pos diag.Pos) (*Statement, diag.Pos) {
	if pos.Mark() == 0 {
		return nil, 0
	}
	in := st.review.texts.sites[pos.Mark()-1]
	if in.text == nil || syntax.QueryIn(in.text.in.Tree()) == nil {
		return nil, 0
	}
	return in.text.in, in.text.start + in.offset
}

// rewriteViews gives a finding in a view the rewrite of the statement that made the view.
func (st *Statement) rewriteViews(ctx context.Context, options advise.Options, advice *finding.Advice) error {
	wanted := map[*Statement][]diag.Pos{}
	for _, f := range advice.Findings {
		if view, pos := st.definitionOf(f.Pos); view != nil && f.NoRewrite != "" && view.offers.at(pos, f.Code) == nil {
			wanted[view] = append(wanted[view], pos)
		}
	}
	for i := range advice.Findings {
		f := &advice.Findings[i]
		view, pos := st.definitionOf(f.Pos)
		if view == nil || f.NoRewrite == "" {
			continue
		}
		if places := wanted[view]; places != nil {
			delete(wanted, view)
			if err := view.rewriteAt(ctx, options, places, advice); err != nil {
				return err
			}
		}
		if own := view.offers.at(pos, f.Code); own != nil && (own.Rewrite != nil || own.NoRewrite != "") {
			f.Rewrite, f.NoRewrite, f.Fixed = own.Rewrite, own.NoRewrite, own.Fixed && own.Rewrite != nil && own.Rewrite.Withheld == ""
		} else {
			f.NoRewrite = "its view, examined by itself, does not have this finding"
		}
	}
	return nil
}

// rewriteAt examines a view by itself, for the joins at some places, and adds its edits to the advice on a statement that reads it.
func (st *Statement) rewriteAt(ctx context.Context, options advise.Options, places []diag.Pos, reader *finding.Advice) error {
	options.Sift = func(advice *finding.Advice) {
		advice.Findings = slices.DeleteFunc(advice.Findings, func(f finding.Finding) bool { return !slices.Contains(places, f.Pos) })
		for i := range advice.Findings {
			advice.Findings[i].Remedy = finding.Remedy{} // a hint that suits one reader may not suit another
		}
	}
	before := st.offers
	advice, _, err := st.Advise(ctx, options)
	if err != nil { // such as a table of the view's that a later statement has altered; the reader has been examined all the same
		return ctx.Err()
	}
	var withheld string
	switch {
	case st.from.Prepares:
		withheld = "the view is made in a script of -i"
	case before.edited:
		withheld = "the view has another change; run advise again on the result"
	default:
		reader.AddEditsOf(st.File(), advice.Edits)
		return nil
	}
	for i := range st.offers.findings[len(before.findings):] {
		if f := &st.offers.findings[len(before.findings)+i]; f.Fixed && f.Rewrite != nil {
			f.Fixed, f.Rewrite.Withheld = false, withheld
		}
	}
	return nil
}
