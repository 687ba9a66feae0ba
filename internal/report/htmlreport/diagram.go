package htmlreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/explain"
)

const (
	widestEdge = 12.0
	// shownCharacters of a box's detail are shown until it is opened.
	shownCharacters = 140
)

// chain is a run of operators, each over its largest input. The other inputs branch off as chains of their own, so a plan
// is tall and not wide: a branch is at most half of what it leaves. The browser lays it out, and so it fits any window.
type chain []step

type step struct {
	box
	Branches []branch
	// Down leads to the next step, unless this is the last.
	Down *edge
}

type branch struct {
	*edge
	Chain chain
}

// Beside reports whether the step has only a table for a branch, which a wide window shows next to it.
func (s step) Beside() bool {
	return len(s.Branches) == 1 && len(s.Branches[0].Chain) == 1 && len(s.Branches[0].Chain[0].Branches) == 0
}

type box struct {
	Title, Class string
	// More is the rest of a long detail.
	Detail, More string
	Anchor       string
	Findings     []*note
}

type edge struct {
	Label, Role string
	Width       float64
	rows        float64
}

type diagram struct {
	section *section
	edges   []*edge
	sizes   map[*explain.Node]int
}

func newDiagram(s *section) chain {
	d := &diagram{section: s, sizes: map[*explain.Node]int{}}
	top := d.chainFrom(s.Plan.Plan)
	most := 1.0
	for _, e := range d.edges {
		most = max(most, e.rows)
	}
	for _, e := range d.edges {
		e.Width = math.Round(1 + (widestEdge-1)*math.Sqrt(e.rows/most))
	}
	return top
}

// core returns the operator that a box is named after, and the projections and filters over it that share the box.
func core(n *explain.Node) (_ *explain.Node, filters []string) {
	for (n.Operator == "Project" || n.Operator == "Filter") && len(n.Subqueries) == 0 {
		if n.Operator == "Filter" {
			filters = append(filters, n.Detail)
		}
		n = n.Inputs[0]
	}
	return n, filters
}

// size counts the boxes from n down.
func (d *diagram) size(n *explain.Node) int {
	if n, _ = core(n); d.sizes[n] == 0 {
		count := 1
		for _, child := range slices.Concat(n.Inputs, n.Subqueries) {
			count += d.size(child)
		}
		d.sizes[n] = count
	}
	return d.sizes[n]
}

func (d *diagram) chainFrom(next *explain.Node) (steps chain) {
	for next != nil {
		n, filters := core(next)
		s, children := step{box: d.newBox(n, filters)}, slices.Concat(n.Inputs, n.Subqueries)
		trunk := 0
		for i, child := range children {
			if d.size(child) > d.size(children[trunk]) {
				trunk = i
			}
		}
		next = nil
		for i, child := range children {
			if e := d.newEdge(n, i, child); i == trunk {
				s.Down, next = e, child
			} else {
				s.Branches = append(s.Branches, branch{e, d.chainFrom(child)})
			}
		}
		steps = append(steps, s)
	}
	return steps
}

func (d *diagram) newBox(n *explain.Node, filters []string) box {
	b := box{Title: n.Operator, Detail: n.Detail}
	if n.Operator == "Scan" {
		b.Title, b.Detail, b.Class = n.Detail, "", "table"
	}
	if n.Join != nil {
		join := d.section.Plan.Joins[*n.Join]
		b.Title, b.Detail = fmt.Sprintf("%d. %s", *n.Join+1, join.Strategy), strings.TrimSpace(join.Type+" "+join.Condition)
		b.Class, b.Anchor, b.Findings = join.Strategy, d.section.joinAnchor(*n.Join), d.section.findings[*n.Join]
	}
	if len(filters) > 0 {
		b.Detail = strings.TrimSpace(b.Detail + " where " + strings.Join(filters, " AND "))
	}
	b.Detail, b.More = folded(b.Detail)
	return b
}

// folded parts a long text at a space, if it has one near the limit.
func folded(text string) (shown, more string) {
	runes := []rune(text)
	if len(runes) <= shownCharacters*3/2 {
		return text, ""
	}
	shown = string(runes[:shownCharacters])
	if space := strings.LastIndex(shown, " "); space > len(shown)/2 {
		shown = shown[:space]
	}
	return shown, text[len(shown):]
}

// newEdge describes a parent's input number i, which is past its inputs for a subquery.
func (d *diagram) newEdge(parent *explain.Node, i int, child *explain.Node) *edge {
	e := new(edge)
	if d.edges = append(d.edges, e); i >= len(parent.Inputs) {
		*e = edge{Label: "1 value", Role: "subquery", rows: 1}
		return e
	}
	if actual := d.section.measured(parent, i); actual != nil {
		e.rows, e.Label = float64(actual.Rows), rowCount(float64(actual.Rows))
	} else if child.EstimatedRows != nil {
		e.rows, e.Label = *child.EstimatedRows, "~"+rowCount(*child.EstimatedRows)
	}
	if parent.Join != nil {
		e.Role = sideNames[i]
		if d.section.Plan.Joins[*parent.Join].Build == e.Role {
			e.Role += ", built"
		}
	}
	return e
}
