package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/rewrite"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// finishEdits adds any rewrites to the advice, and makes its edits count into the script as it was typed.
func (st *Statement) finishEdits(ctx context.Context, options advise.Options, plan *physical.Plan, advice *finding.Advice) error {
	if !options.Rewrite {
		rewrite.Mention(plan, advice)
		for i, edit := range advice.Edits {
			advice.Edits[i].Span, _ = st.typedSpan(edit.Span)
		}
		return nil
	}
	if err := st.offerRewrites(ctx, options, plan, advice); err != nil {
		return err
	}
	st.offers = offers{append(st.offers.findings, advice.Findings...), st.offers.edited || len(advice.Edits) > 0}
	return st.rewriteViews(ctx, options, advice)
}

func (st *Statement) offerRewrites(ctx context.Context, options advise.Options, plan *physical.Plan, advice *finding.Advice) (err error) {
	options.Rewrite, options.Sift = false, nil
	advice.Edits, err = rewrite.Offer(&rewrite.Query{
		Context: ctx, Script: st.Script, Typed: st.typedScript, Source: st.Source, Settings: st.Settings(), Plan: plan,
		TypedAt: func(offset int) (int, bool) {
			span, typed := st.typedSpan(syntax.Span{Start: offset, End: offset})
			return span.Start, typed
		},
		Bind: func(tree syntax.Statement, trace *bind.Trace) (*logical.Query, error) {
			traced := *st
			traced.trace = trace
			return traced.bind(ctx, tree)
		},
		Examine: func(sql string) (*finding.Advice, error) {
			other, err := st.WithText(sql)
			if err != nil {
				return nil, err
			}
			advice, _, err := other.Advise(ctx, options)
			return advice, err
		},
		Run: func(ctx context.Context, root logical.Node, emit func(*vector.Batch) error) error {
			return st.RunBound(ctx, &logical.Query{Root: root}, emit)
		},
		RunAsIs: func(root logical.Node, emit func(*vector.Batch) error) error { return st.executeAsIs(ctx, root, emit) },
	}, advice)
	return err
}
