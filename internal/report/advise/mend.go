package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// fate is what --fix does with an ignored hint.
type fate uint8

const (
	// leftAsTyped is for a hint whose author has to decide.
	leftAsTyped fate = iota
	removed
	mended
)

// mending is a way to deal with an ignored hint.
type mending struct {
	fate    fate
	changes changes
	// text is the mended hint, and joins are those that obey it.
	text  string
	joins []int
	// astray says that the mended hint reaches no join either.
	astray bool
	advice string
}

// hintSite is where a hint is written. If arg is not nil, just that one of its names is meant.
type hintSite struct {
	sel  *syntax.SelectText
	hint syntax.Hint
	arg  *syntax.HintArg
}

// locate reports false for a hint that is not in the statement's own text.
func (f *fixer) locate(pos diag.Pos) (hintSite, bool) {
	for _, sel := range f.q.Parsed.Selects {
		for _, comment := range sel.Hints {
			for _, hint := range comment.Hints {
				if hint.Pos() == pos {
					return hintSite{sel, hint, nil}, true
				}
				if i := slices.IndexFunc(hint.Args, func(arg syntax.HintArg) bool { return arg.Expr.Pos() == pos }); i >= 0 {
					return hintSite{sel, hint, &hint.Args[i]}, true
				}
			}
		}
	}
	return hintSite{}, false
}

// mendSpelling gives a hint the name that was meant, and then mends each of the relations that it names.
func (f *fixer) mendSpelling(site hintSite, meant string) mending {
	hint := site.hint
	name, _, _ := strings.Cut(f.q.Script[hint.Span.Start:hint.Span.End], "(")
	name = strings.TrimSpace(name)
	spelt := meant
	if name == strings.ToLower(name) {
		spelt = strings.ToLower(meant)
	}
	all := mending{fate: removed, changes: f.accepted.respelling(syntax.Span{Start: hint.Span.Start, End: hint.Span.Start + len(name)}, spelt)}
	if _, err := joinselect.ParseHint(meant); err != nil || len(hint.Args) == 0 {
		return f.judge(f.accepted.dropping(hint.Pos()), all.changes, meant+f.q.Script[hint.Span.Start+len(name):hint.Span.End])
	}
	for _, arg := range hint.Args {
		all.changes = all.changes.dropping(arg.Expr.Pos())
	}
	var texts, advice []string
	for i, arg := range hint.Args {
		site.arg = &hint.Args[i]
		m := f.judge(all.changes, all.changes.keeping(arg.Expr.Pos()), meant+"("+f.q.Script[arg.Span.Start:arg.Span.End]+")")
		if m.astray {
			m = f.mendRelation(all.changes.keeping(arg.Expr.Pos()), site, meant)
		}
		switch m.fate {
		case leftAsTyped:
			return m
		case mended:
			all.fate, texts = mended, append(texts, m.text)
		}
		all.changes, all.joins, advice = m.changes, append(all.joins, m.joins...), append(advice, m.advice)
	}
	all.text, all.advice = strings.Join(texts, ", "), strings.Join(advice, "; ")
	return all
}

// mendRelation makes one name in a hint that of the relation which was meant, on top of some changes.
func (f *fixer) mendRelation(base changes, site hintSite, hintName string) mending {
	without := base.dropping(site.arg.Expr.Pos())
	for candidates := range f.meantRelations(site) {
		texts := make([]string, len(candidates))
		for i, r := range candidates {
			texts[i] = hintName + "(" + asName(r.name) + ")"
		}
		if len(candidates) > 1 {
			return mending{advice: "name the one that you mean, in the SELECT that joins it: " + strings.Join(slices.Compact(texts), " or ")}
		}
		r, with, where := candidates[0], base.respelling(site.arg.Span, asName(candidates[0].name)), ""
		if r.sel != site.sel {
			with, where = without.adding(addedHint{r.sel, texts[0]}), fmt.Sprintf(" in the SELECT at %s", f.q.place(diag.Pos(r.sel.Keyword.Start+1)))
		}
		if m := f.judge(without, with, texts[0]); !m.astray {
			if m.fate == mended {
				m.advice += where
			}
			return m
		}
	}
	return mending{fate: removed, changes: without, advice: "remove " + f.q.Script[site.arg.Span.Start:site.arg.Span.End] + " from the hint, or name a relation of a join in its place"}
}

// judge plans the statement without a hint and with its mended text, and says which to take.
func (f *fixer) judge(without, with changes, text string) mending {
	before, after := f.replan(without), f.replan(with)
	if before == nil || after == nil {
		return mending{advice: text + " seems to be meant, but check the plan with it: it is in a variable's value, or would fail or change the order of the joins"}
	}
	remove := func(why string) mending { return mending{fate: removed, changes: without, advice: "remove it: " + why} }
	if hint, ok := f.newlyIgnored(before, after); ok && hint.Cause == logical.HintIdle {
		return mending{advice: fmt.Sprintf("%s seems to be meant, but Spark would ignore %s here: %s", text, hint.Text, hint.Reason)}
	} else if ok {
		m := remove(fmt.Sprintf("Spark would ignore %s, as %s", hint.Text, hint.Reason))
		m.astray = hint.Cause == logical.HintAstray
		return m
	}
	m, was := mending{fate: mended, changes: with, text: text, advice: "write " + text}, joinsOf(before)
	for i, join := range joinsOf(after) {
		side := sideThatGained(was[i], join)
		switch {
		case side == joinselect.NoSide && strategyOf(join) != strategyOf(was[i]):
			return mending{advice: text + " seems to be meant, but check the plan with it, as it changes the strategy of another join"}
		case side == joinselect.NoSide:
			continue
		case len(hintsOn(was[i], side)) > 0:
			return remove(hintsOn(was[i], side)[0].Text + " is there already")
		}
		if harm := f.harm(i, join.Decision); harm != "" {
			return remove(text + " would " + harm)
		}
		m.joins = append(m.joins, i)
	}
	return m
}

// newlyIgnored goes by the hints' texts, since an edit moves their places.
func (f *fixer) newlyIgnored(before, after *physical.Plan) (logical.IgnoredHint, bool) {
	known := map[string]int{}
	for _, hint := range ignoredHints(before, f.q.Settings) {
		known[hint.Text]++
	}
	for _, hint := range ignoredHints(after, f.q.Settings) {
		if known[hint.Text]--; known[hint.Text] < 0 {
			return hint, true
		}
	}
	return logical.IgnoredHint{}, false
}

func sideThatGained(before, after *physical.Join) joinselect.Side {
	for _, side := range bothSides {
		if len(hintsOn(after, side)) > len(hintsOn(before, side)) {
			return side
		}
	}
	return joinselect.NoSide
}
