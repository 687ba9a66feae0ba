package htmlreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/explain"
)

const (
	boxWidth, boxHeight = 250, 46
	columnStep, rowStep = boxWidth + 130, boxHeight + 34
	margin              = 4
	boxCharacters       = 35
	widestEdge          = 14.0
)

// diagram draws a plan on a grid. An operator's largest input lies under it and the others to its right,
// so that the long chains of joins in real queries make a tall picture and not a wide one.
type diagram struct {
	Width, Height       int
	BoxWidth, BoxHeight int
	Boxes               []box
	Edges               []edge

	query  Query
	anchor func(join int) string
}

type box struct {
	X, Y                      int
	Title, Detail, Whole      string
	Class, Anchor, FindingTag string
}

type edge struct {
	Path, Label, Role string
	X, Y              int
	// RoleX and RoleY place the line of text that says which input it is.
	RoleX, RoleY int
	Width        float64
	rows         float64
}

func newDiagram(q Query, anchor func(int) string) *diagram {
	d := &diagram{BoxWidth: boxWidth, BoxHeight: boxHeight, query: q, anchor: anchor}
	d.place(q.Plan.Plan, 0, 0)
	most := 1.0
	for _, e := range d.Edges {
		most = max(most, e.rows)
	}
	for i, e := range d.Edges {
		d.Edges[i].Width = math.Round(10*(1+(widestEdge-1)*math.Sqrt(e.rows/most))) / 10
	}
	return d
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

func operatorCount(n *explain.Node) int {
	n, _ = core(n)
	count := 1
	for _, child := range slices.Concat(n.Inputs, n.Subqueries) {
		count += operatorCount(child)
	}
	return count
}

func corner(column, row int) (x, y int) { return margin + column*columnStep, margin + row*rowStep }

// place draws n and all under it, and returns the first row that it leaves free.
func (d *diagram) place(n *explain.Node, column, row int) int {
	n, filters := core(n)
	x, y := corner(column, row)
	d.Boxes = append(d.Boxes, d.newBox(n, filters, x, y))
	d.Width, d.Height = max(d.Width, x+boxWidth+margin), max(d.Height, y+boxHeight+margin)
	if len(n.Inputs) == 0 {
		return row + 1
	}
	trunk := slices.Index(n.Inputs, slices.MaxFunc(n.Inputs, func(a, b *explain.Node) int { return operatorCount(a) - operatorCount(b) }))
	next := row
	for i, child := range slices.Concat(n.Inputs, n.Subqueries) {
		if i != trunk {
			childX, childY := corner(column+1, next)
			e := d.newEdge(n, i, child)
			e.Path = fmt.Sprintf("M%d %dH%dV%dH%d", x+boxWidth, y+boxHeight/2, x+boxWidth+16, childY+boxHeight/2, childX)
			e.X, e.Y, e.RoleX, e.RoleY = x+boxWidth+28, childY+boxHeight/2-10, x+boxWidth+28, childY+boxHeight/2+19
			d.Edges = append(d.Edges, e)
			next = d.place(child, column+1, next)
		}
	}
	next = max(next, row+1)
	_, trunkY := corner(column, next)
	e := d.newEdge(n, trunk, n.Inputs[trunk])
	e.Path = fmt.Sprintf("M%d %dV%d", x+boxWidth/2, y+boxHeight, trunkY)
	e.X, e.Y, e.RoleX, e.RoleY = x+boxWidth/2+14, trunkY-12, x+boxWidth/2-84, trunkY-12
	d.Edges = append(d.Edges, e)
	return d.place(n.Inputs[trunk], column, next)
}

func (d *diagram) newBox(n *explain.Node, filters []string, x, y int) box {
	b := box{X: x, Y: y, Title: n.Operator, Detail: n.Detail}
	if n.Operator == "Scan" {
		b.Title, b.Detail, b.Class = n.Detail, "", "table"
	}
	if n.Join != nil {
		join := d.query.Plan.Joins[*n.Join]
		b.Title, b.Detail = fmt.Sprintf("%d. %s", *n.Join+1, join.Strategy), strings.TrimSpace(join.Type+" "+join.Condition)
		b.Class, b.Anchor = join.Strategy, d.anchor(*n.Join)
		if findings := d.query.findingsOn(*n.Join); len(findings) > 0 {
			b.FindingTag = string(findings[0].Level)
		}
	}
	if len(filters) > 0 {
		b.Detail = strings.TrimSpace(b.Detail + " where " + strings.Join(filters, " AND "))
	}
	b.Whole = b.Title + "\n" + b.Detail
	b.Title, b.Detail = clipped(b.Title, boxCharacters-7), clipped(b.Detail, boxCharacters)
	return b
}

// newEdge describes a parent's input number i, which is past its inputs for a subquery.
func (d *diagram) newEdge(parent *explain.Node, i int, child *explain.Node) edge {
	if i >= len(parent.Inputs) {
		return edge{Label: "1 value", Role: "subquery", rows: 1}
	}
	var e edge
	if actual := d.query.measured(parent, i); actual != nil {
		e.rows, e.Label = float64(actual.Rows), rowCount(float64(actual.Rows))
	} else if child.EstimatedRows != nil {
		e.rows, e.Label = *child.EstimatedRows, "~"+rowCount(*child.EstimatedRows)
	}
	if parent.Join != nil {
		e.Role = sideNames[i]
		if d.query.Plan.Joins[*parent.Join].Build == e.Role {
			e.Role += ", built"
		}
	}
	return e
}
