package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart's layout, in pixels.
const (
	chartWidth = 860
	plotLeft   = 300
	plotRight  = 790
	plotTop    = 64
	rowHeight  = 26
)

const (
	winColour  = "#0072b2"
	lossColour = "#d55e00"
)

// chartRow is one of Tenon's setups in one suite.
type chartRow struct {
	label   string
	queries []string
	ratios  []float64
	total   float64
}

// chart draws each query's time over DuckDB's on a logarithmic axis, so that a loss is as far from the line as a win of its size.
func (all results) chart() string {
	var rows []chartRow
	doublings := 2.0
	for _, s := range all.besideDuckDB() {
		r := all[s.name]
		for _, f := range r.tenons() {
			row := chartRow{s.title + ": " + strings.TrimPrefix(f.Engine, "Tenon, "), r.Queries, f.over(r.duckDB()), f.total() / r.duckDB().total()}
			rows = append(rows, row)
			doublings = math.Ceil(max(doublings, math.Log2(slices.Max(row.ratios)), -math.Log2(slices.Min(row.ratios))))
		}
	}
	x := func(ratio float64) float64 { return plotLeft + (plotRight-plotLeft)*(math.Log2(ratio)/doublings+1)/2 }
	bottom := plotTop + rowHeight*len(rows)
	var svg strings.Builder
	text := func(x float64, y int, anchor, colour, content string) {
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, html.EscapeString(content))
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13">`+"\n", chartWidth, bottom+32)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	text(12, 22, "start", "black", "Tenon's time over DuckDB's. A dot is a query, and the bar is the suite's total.")
	text(x(1)-10, plotTop-10, "end", winColour, "← Tenon is faster")
	text(x(1)+10, plotTop-10, "start", lossColour, "Tenon is slower →")
	text(chartWidth-12, plotTop-10, "end", "black", "Total")
	for power := -doublings; power <= doublings; power++ {
		colour, label := "#ddd", fmt.Sprint(math.Exp2(power))
		if power == 0 {
			colour = "black"
		} else if power < 0 {
			label = fmt.Sprint("1/", math.Exp2(-power))
		}
		fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="%s"/>`+"\n", x(math.Exp2(power)), plotTop, bottom, colour)
		text(x(math.Exp2(power)), bottom+18, "middle", "black", label)
	}
	for i, row := range rows {
		y := plotTop + rowHeight*i + rowHeight/2
		text(12, y+4, "start", "black", row.label)
		fmt.Fprintf(&svg, `<path d="M%.1f %dH%.1f" stroke="%s" stroke-width="16" opacity="0.3"/>`+"\n", x(1), y, x(row.total), colourOf(row.total))
		for q, ratio := range row.ratios {
			fmt.Fprintf(&svg, `<circle cx="%.1f" cy="%d" r="3" fill="%s" opacity="0.7"><title>%s</title></circle>`+"\n",
				x(ratio), y, colourOf(ratio), html.EscapeString(row.queries[q]))
		}
		text(chartWidth-12, y+4, "end", colourOf(row.total), fmt.Sprintf("%.2f", row.total))
	}
	return svg.String() + "</svg>\n"
}

func colourOf(ratio float64) string {
	if ratio > 1 {
		return lossColour
	}
	return winColour
}
