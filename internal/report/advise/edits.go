package advise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// changes are hints to remove, by position, to add, and to spell otherwise.
type changes struct {
	dropped []diag.Pos
	added   []addedHint
	respelt []finding.Edit
}

type addedHint struct {
	to   *syntax.SelectText
	text string
}

func (c changes) dropping(pos diag.Pos) changes {
	c.dropped = append(slices.Clip(c.dropped), pos)
	return c
}

func (c changes) keeping(pos diag.Pos) changes {
	c.dropped = slices.DeleteFunc(slices.Clone(c.dropped), func(dropped diag.Pos) bool { return dropped == pos })
	return c
}

func (c changes) respelling(span syntax.Span, text string) changes {
	c.respelt = append(slices.Clip(c.respelt), finding.Edit{Span: span, Text: text})
	return c
}

func (c changes) adding(hint addedHint) changes {
	c.added = append(slices.Clip(c.added), hint)
	return c
}

// edits spells changes so that nothing else in the text moves.
func (f *fixer) edits(c changes) []finding.Edit {
	var edits []finding.Edit
	for _, sel := range f.q.Parsed.Selects {
		var added []string
		for _, hint := range c.added {
			if hint.to == sel {
				added = append(added, hint.text)
			}
		}
		if len(added) > 0 {
			edits = append(edits, additions(sel, " /*+ "+strings.Join(added, ", ")+" */")...)
		}
		for _, comment := range sel.Hints {
			edits = append(edits, f.removals(comment, c.dropped)...)
		}
	}
	for _, word := range c.respelt {
		if !slices.ContainsFunc(edits, func(removal finding.Edit) bool { return removal.Start <= word.Start && word.End <= removal.End }) {
			edits = append(edits, word)
		}
	}
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return cmp.Compare(a.Start, b.Start) })
	return edits
}

// additions puts a comment after a SELECT, and first writes that if it is not there.
func additions(sel *syntax.SelectText, comment string) []finding.Edit {
	at := func(offset int) syntax.Span { return syntax.Span{Start: offset, End: offset} }
	table := sel.Around
	if table == nil {
		return []finding.Edit{{Span: at(sel.Keyword.End), Text: comment}}
	}
	closing := ")"
	if table.AliasAt != 0 {
		closing += " AS " + asName(table.Name.Last())
	}
	return []finding.Edit{{Span: at(table.Span.Start), Text: "(SELECT" + comment + " * FROM "}, {Span: at(table.Span.End), Text: closing}}
}

// removals takes dropped names out of their hints, hints out of their comment, and an empty comment out of the text.
func (f *fixer) removals(comment syntax.HintComment, dropped []diag.Pos) []finding.Edit {
	var edits []finding.Edit
	hints := make([]listItem, len(comment.Hints))
	for i, hint := range comment.Hints {
		args := make([]listItem, len(hint.Args))
		for k, arg := range hint.Args {
			args[k] = listItem{arg.Span, slices.Contains(dropped, arg.Expr.Pos())}
		}
		hints[i] = listItem{hint.Span, slices.Contains(dropped, hint.Pos()) || allGone(args)}
		if !hints[i].gone {
			edits = append(edits, removeFromList(args)...)
		}
	}
	if !allGone(hints) {
		return append(edits, removeFromList(hints)...)
	}
	span, script := comment.Span, f.q.Script
	if spaceFollows := span.End < len(script) && strings.ContainsRune(" \t\r\n", rune(script[span.End])); !spaceFollows {
		return []finding.Edit{{Span: span, Text: " "}}
	} else if script[span.Start-1] == ' ' {
		span.Start--
	}
	return []finding.Edit{{Span: span}}
}

type listItem struct {
	syntax.Span
	gone bool
}

func allGone(list []listItem) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(item listItem) bool { return !item.gone })
}

// removeFromList takes each item out with the separator before it or, at the head of the list, after it.
func removeFromList(list []listItem) []finding.Edit {
	var edits []finding.Edit
	atHead := true
	for i, item := range list {
		switch {
		case !item.gone:
			atHead = false
		case atHead:
			edits = append(edits, finding.Edit{Span: syntax.Span{Start: item.Start, End: list[i+1].Start}})
		default:
			edits = append(edits, finding.Edit{Span: syntax.Span{Start: list[i-1].End, End: item.End}})
		}
	}
	return edits
}

// beforeEdits returns where a position of the edited text was, or zero for one in what they added or in a view.
func beforeEdits(pos diag.Pos, edits []finding.Edit) diag.Pos {
	if pos.Mark() != 0 {
		return 0
	}
	offset := int(pos) - 1
	for _, edit := range edits {
		switch {
		case offset < edit.Start:
			return diag.Pos(offset + 1)
		case offset < edit.Start+len(edit.Text):
			return 0
		}
		offset += edit.End - edit.Start - len(edit.Text)
	}
	return diag.Pos(offset + 1)
}
