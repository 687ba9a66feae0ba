package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// texts knows where a review's views and functions are written, and what each mark of a position stands for.
type texts struct {
	// written goes by the text, which a view keeps when it is renamed or stored.
	written map[string][]*writtenText
	sites   []site
	marks   map[site]int
}

type writtenText struct {
	name  string
	in    *Statement
	start diag.Pos
}

// site is a place in a view or a function.
type site struct {
	// what is as a sentence has it, such as "the view v".
	what string
	// text is nil if no script of the review holds it.
	text *writtenText
	// offset counts from the text's start.
	offset diag.Pos
	// namedAt is the mark of the position that names the text.
	namedAt int
}

func newTexts() texts { return texts{written: map[string][]*writtenText{}, marks: map[site]int{}} }

// remember takes a statement that has been carried out.
func (t *texts) remember(st *Statement) {
	add := func(name *syntax.Name, text string, start diag.Pos) {
		t.written[text] = append(t.written[text], &writtenText{name.Last(), st, start})
	}
	switch tree := st.Tree().(type) {
	case *syntax.AlterView:
		if tree.Query != nil {
			add(tree.Name, tree.Text, tree.Query.Pos())
		}
	case *syntax.CreateFunction:
		if tree.Body != nil && strings.Contains(st.Source.Text, tree.Body.Text) {
			add(tree.Name, tree.Body.Text, diag.Pos(st.Source.Offset+strings.LastIndex(st.Source.Text, tree.Body.Text)+1))
		}
	default:
		if view := viewIn(tree); view != nil {
			add(view.Name, view.Text, view.Query.Pos())
		}
	}
}

func (t *texts) find(name catalog.Identifier, text string) (found *writtenText) {
	for _, written := range slices.Backward(t.written[text]) {
		if found = cmp.Or(found, written); strings.EqualFold(written.name, name.Last()) {
			return written
		}
	}
	return found
}

// inside takes the position at which the text starts in its own tree.
func (t *texts) inside(in site, start, use diag.Pos) bind.Inside {
	in.namedAt = use.Mark()
	return func(pos diag.Pos) diag.Pos {
		if pos == 0 || pos.Mark() != 0 {
			return cmp.Or(pos, use)
		}
		at := in
		if at.offset = pos - start; t.marks[at] == 0 {
			t.sites = append(t.sites, at)
			t.marks[at] = len(t.sites)
		}
		return use.Marked(t.marks[at])
	}
}

// InView implements bind.Review.
func (r *Review) InView(view *catalog.Table, use diag.Pos) bind.Inside {
	return r.texts.inside(site{what: "the view " + view.Name.String(), text: r.texts.find(view.Name, view.View.Text)}, view.View.Query.Pos(), use)
}

// InFunction implements bind.Review.
func (r *Review) InFunction(f *catalog.Function, use diag.Pos) bind.Inside {
	return r.texts.inside(site{what: "the function " + f.Name.String(), text: r.texts.find(f.Name, f.Body)}, 1, use)
}

// spotOf finds a position of the statement's plan, or with zero its start.
func (st *Statement) spotOf(pos diag.Pos) finding.Spot {
	if pos.Mark() == 0 {
		return st.asTyped(cmp.Or(pos, diag.Pos(st.Source.Offset+1)))
	}
	in := st.review.texts.sites[pos.Mark()-1]
	if in.text == nil {
		spot := st.spotOf(pos.Marked(in.namedAt))
		spot.Within, spot.Recurs, spot.Rest = fmt.Sprintf("it is inside %s, whose text is in no script of this run", in.what), false, ""
		return spot
	}
	spot := in.text.in.asTyped(in.text.start + in.offset)
	spot.Within, spot.Recurs = fmt.Sprintf("it is in %s, as used at %s", in.what, st.asTyped(pos.Marked(0)).Place), true
	return spot
}

// asTyped gives the line and the column that a position has in the file, unless it is in text that was computed.
func (st *Statement) asTyped(pos diag.Pos) finding.Spot {
	script, offset := st.Script, min(int(pos)-1, len(st.Script))
	spot := finding.Spot{Before: script[:offset], Rest: script[offset:]}
	if span, typed := st.typedSpan(syntax.Span{Start: offset, End: offset}); typed {
		script, pos = st.typedScript, diag.Pos(span.Start+1)
	}
	spot.File, spot.Excerpt = st.File(), pos.Excerpt(script)
	spot.Line, spot.Column = pos.LineColumn(script)
	return spot
}
